"""What the page's server does to a game's tree, without a browser."""

import pytest

from chesscore.cli._site._games import edit_game, show_game, start_game

REPEATED = "Nf3 Nf6 Ng1 Ng8 " * 2


def opened(text, **more):
    return start_game({"from": "text", "text": text, **more})


def edited(view, kind, more=(), **fields):
    request = {"pgn": view["pgn"], "at": view["at"], "edit": {"kind": kind, **fields}}
    return edit_game(request | dict(more))


def played(view, texts):
    for text in texts.split():
        view = edited(view, "move", text=text)
    return view


def after(view, *steps):
    for step in steps:
        view = show_game({"pgn": view["pgn"], "at": view["steps"][step]})
    return view


def movetext(view):
    return " ".join(view["pgn"].partition("\n\n")[2].split())


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("f3 e5 g4 Qh4", "Black wins: checkmate (0-1)"),
        ('[FEN "k7/8/1Q6/8/8/8/8/K7 b - - 0 1"]', "Draw: stalemate (1/2-1/2)"),
        ('[FEN "k7/8/1N6/8/8/8/8/K7 b - - 0 1"]', "Draw: insufficient material (1/2-1/2)"),
        ('[FEN "k7/8/8/8/8/8/8/KR6 b - - 100 90"]', "Draw: fifty moves (1/2-1/2)"),
        ('[FEN "k7/8/8/8/8/8/8/KR6 b - - 150 90"]', "Draw: seventy-five moves (1/2-1/2)"),
        (REPEATED, "Draw: threefold repetition (1/2-1/2)"),
        (REPEATED * 2, "Draw: fivefold repetition (1/2-1/2)"),
        (f"{REPEATED} 0-1", "Black wins: as recorded (0-1)"),
        ('[Termination "Time forfeit"] e4 1-0', "White wins: Time forfeit (1-0)"),
    ],
)
def test_every_ending_has_its_reason(text, ending):
    assert opened(text, hasEngine=True)["ending"] == ending


def test_an_engine_claims_a_draw_and_people_need_not():
    view = opened(REPEATED.removesuffix("Ng8 "))
    assert movetext(edited(view, "move", {"hasEngine": True}, text="Ng8")).endswith("1/2-1/2")
    view = played(view, "Ng8")
    assert (view["ending"], view["claimable"]) == (None, "threefold repetition")
    assert movetext(edited(view, "claim")).endswith("Ng8 1/2-1/2")
    assert movetext(played(view, "e4")).endswith("Ng8 5. e4 *")


def test_the_games_own_move_steps_on_even_at_a_repetition():
    view = opened(f"{REPEATED} e4 1-0")
    again = played(after(view, "previous"), "e4")
    assert (again["pgn"], again["at"]) == (view["pgn"], view["end"])


def test_moves_after_the_end_leave_the_game_as_it_is():
    view = played(edited(opened("e4 e5"), "resign", color="black"), "Nf3 Nc6")
    view = played(after(view, "last"), "Bc4")
    assert movetext(view) == "1. e4 e5 ( 1... e5 2. Nf3 ( 2. Bc4 ) 2... Nc6 ) 1-0"
    assert view["ending"] == "White wins: Black resigned (1-0)"
    assert movetext(edited(view, "promote")) == "1. e4 e5 ( 1... e5 2. Bc4 ( 2. Nf3 Nc6 ) ) 1-0"
    assert movetext(edited(view, "promote", fully=True)).startswith("1. e4 e5 ( 1... e5 { White")


@pytest.mark.parametrize("termination", ["Normal", "Time forfeit"])
def test_a_result_goes_and_comes_back_with_its_line(termination):
    view = opened(f'[Termination "{termination}"] 1. e4 e5 (1... c5) 0-1')
    promoted = edited(after(view, "below"), "promote")
    assert promoted["ending"] is None and "Black wins" in movetext(promoted)
    assert edited(after(promoted, "below"), "promote")["pgn"] == view["pgn"]


def test_deleting_the_mate_reopens_the_game():
    view = edited(played(start_game({}), "f3 e5 g4 Qh4"), "delete")
    assert (movetext(view), view["ending"], view["move"]) == ("1. f3 e5 2. g4 *", None, "2. g4")


def test_a_positions_name_outlasts_changes_elsewhere():
    view = after(opened("1. e4 (1. d4) e5 (1... c5)"), "below")
    changed = edited(after(view, "previous", "below"), "promote")
    assert show_game({"pgn": changed["pgn"], "at": view["at"]})["move"] == "1… c5"


def test_a_comment_keeps_commands_and_another_tabs_words():
    view = opened("1. e4 {old [%clk 0:01:02]}")
    assert (view["comment"], view["clocks"]) == ("old", {"white": "01:02"})
    view = edited(view, "comment", text="new", seen="old")
    assert (view["comment"], view["clocks"]) == ("new", {"white": "01:02"})
    assert edited(view, "comment", text="mine", seen="old")["comment"] == "new mine"


def test_no_word_of_a_pasted_game_is_left_out():
    view = opened('\ufeffbefore\r\n[White "A"]\r\n\r\n1. e4 ; remark\r\ne5 *\r\nafter it\r\n')
    assert movetext(view) == "{ before } 1. e4 { remark } 1... e5 { after it } *"


def test_nesting_is_bounded():
    def nested(depth):
        moves = [REPEATED.split()[ply % 4] for ply in range(depth + 1)]
        return "Nf3 " + "".join(f"({moves[n]} {moves[n + 1]} " for n in range(depth)) + ")" * depth

    assert opened(nested(500))["list"][-1]["depth"] == 500
    with pytest.raises(ValueError, match="at most 500 deep"):
        opened(nested(501))


def test_a_dragged_move_is_only_its_two_squares():
    view = opened("d4 d5")
    assert edited(view, "move", uci="b1d2")["move"] == played(view, "nd2")["move"] == "2. Nd2"
    for move, reason in [
        ({"uci": "Nd2"}, "not a move in UCI"),
        ({"uci": "b1e3"}, "knight's move"),
        ({"text": "--"}, "cannot pass"),
    ]:
        with pytest.raises(ValueError, match=reason):
            edited(view, "move", **move)
