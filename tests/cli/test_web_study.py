"""Studying games on the page."""

import re
import subprocess

import pytest
from page import (
    choose,
    comment,
    downloaded,
    drag,
    expect,
    game_of,
    holds,
    load_fen,
    load_pgn,
    moves,
    movetext,
    new_tab,
    open_game,
    paste,
    play,
    play_on,
    reload,
    saved,
    shelf,
    side_moves,
    square,
    tab,
    two_people,
    type_move,
)
from support import data_file, interrupt, start_command

from chesscore import pgn

RUY_LOPEZ = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 *"
MATED = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 {<b>oops</b> [%clk 0:01:00]} 4. Qxf7# 1-0"


def copied(page, button):
    page.click(button)
    expect(page.locator("#notice")).to_contain_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def test_typed_moves_and_stale_messages(page):
    type_move(page, "Bb4")
    expect(page.locator("#message")).to_contain_text("bishop")
    page.click("#flip")
    expect(page.locator("#message")).to_be_hidden()
    open_game(page, RUY_LOPEZ, 8)
    for ply, text in enumerate(["bb3", "5... Bc5", "Nc3!", "d7 d6"], 9):
        type_move(page, text)
        expect(moves(page)).to_have_count(ply)
    assert moves(page).all_text_contents()[8:] == ["Bb3", "Bc5", "Nc3", "d6"]


def test_moves_from_the_b_file(page):
    choose(page, "black", player="human")
    play_on(page)
    for ply, move in enumerate(["d2d4", "d7d5", "b1d2", "b8d7", "e2e4", "e7e5"], 1):
        drag(page, move)
        expect(moves(page)).to_have_count(ply)
    drag(page, "b2d3")
    expect(page.locator("#message")).to_contain_text("b2d3 is not a pawn's move")
    for ply, text in enumerate(["4 bd3", "...Be7", "g1f3", "Ngf6", "Kg1"], 7):
        type_move(page, text)
        expect(moves(page)).to_have_count(ply)
    assert moves(page).all_text_contents() == "d4 d5 Nd2 Nd7 e4 e5 Bd3 Be7 Ngf3 Ngf6 O-O".split()


def test_a_mate_in_two_is_set_up_kept_and_solved(page):
    tab(page, "Editor")
    page.click("#clear")
    for piece, name in (("white king", "c6"), ("black king", "a8"), ("white rook", "h1")):
        page.get_by_role("button", name=piece).click()
        square(page, name).click()
    tab(page, "Players")
    holds(page, "e1", "K")
    tab(page, "Editor")
    page.reload()
    holds(page, "c6", "K")
    page.click("#analyse-position")
    expect(page.locator("#line p").first).to_have_text(re.compile(r"#\+2\s*1\. K"))
    expect(page.locator("#line p")).to_have_count(3)
    drag(page, "c6b6")
    expect(page.locator("#line p").first).to_contain_text("Kb8 2. Rh8#")
    expect(moves(page)).to_have_text(["Kb6"])


@pytest.mark.parametrize(
    "fen", ["4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", "r2k4/8/8/8/8/8/8/1K2R2R b Eq - 12 40"]
)
def test_the_editor_keeps_en_passant_chess960_castling_and_counters(page, fen):
    load_fen(page, fen)
    tab(page, "Editor")
    square(page, "a2").click()
    page.click("#use-position")
    expect(page.locator("#fen")).to_have_value(re.sub(r"/8/(\w+) ", r"/P7/\1 ", fen))
    expect(page.locator("#status")).to_have_text(re.compile(r"to move$"))


def test_players_are_described_and_apply_to_the_next_game(page):
    choose(page, "white", player="feaster")
    expect(page.locator("#white-player p")).to_contain_text("loose pieces")
    expect(page.locator("#black-player p")).to_contain_text("Level 1 is the weakest")
    page.click("#resign")
    choose(page, "black", player="human")
    expect(page.locator("#status")).to_contain_text("White resigned")
    expect(page.locator(".seat > b")).to_have_text(["chesscore level 5", "Player"])
    assert not moves(page).count()
    page.click("#new-game")
    expect(moves(page)).to_have_count(1)


def test_looking_back_concerns_the_position_shown(page):
    open_game(page, RUY_LOPEZ, 8)
    moves(page).first.click()
    expect(page.locator("#status")).to_have_text("After 1. e4: Black to move")
    expect(page.locator("#opening")).to_have_text("")
    type_move(page, "e5")
    expect(page.locator("#status")).to_have_text("After 1… e5: White to move")
    type_move(page, "f4")
    expect(side_moves(page)).to_have_text(["2. f4"])
    assert movetext(page) == RUY_LOPEZ.replace("Nf3", "Nf3 ( 2. f4 ) 2...")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#status")).to_have_text("After 2. Nf3: Black to move")


def test_pasting_loads_and_copying_gives_the_current_position(page):
    tab(page, "FEN, PGN")
    for field, text in ("#pgn", RUY_LOPEZ), ("#fen", "k7/8/8/8/8/8/7r/1K6 b - - 0 1"):
        paste(page, field, text)
        expect(moves(page)).to_have_count(8 if field == "#pgn" else 0)
    expect(page.locator("#status")).to_have_text("Black to move")
    choose(page, "black", player="minimax")
    play_on(page)
    tab(page, "FEN, PGN")
    page.focus("#fen")
    expect(page.locator("#fen")).to_have_value(re.compile(" w - - 1 2"))
    assert copied(page, "#copy-fen") == page.input_value("#fen")
    tab(page, "Bitboards")
    page.fill("#divide-depth", "1")
    page.click("text=Perft divide")
    rows, total = copied(page, "#copy-divide").split("\nNodes searched: ")
    assert re.fullmatch(rf"(b1\w\w: 1\n){{{int(total)}}}", rows)


def test_a_file_that_cannot_be_read_leaves_the_game(page, tmp_path):
    open_game(page, RUY_LOPEZ, 8)
    for data, cause in (b'[White "A\n\n1. d4 *', "tag"), (b'[White "R\xe9ti"]\n\n1. d4 *', "UTF-8"):
        (path := tmp_path / f"{cause}.pgn").write_bytes(data)
        page.set_input_files("#pgn-file", path)
        expect(page.locator("#message")).to_contain_text(cause)
        expect(moves(page)).to_have_count(8)
    tab(page, "FEN, PGN")
    page.select_option("#encoding", "windows-1252")
    page.set_input_files("#pgn-file", path)
    expect(page.locator("#near-seat > b")).to_have_text("Réti")


def test_a_lichess_export_offers_its_games_and_saves_them_whole(page):
    path = data_file("pgn/lichess-2025-05.pgn")
    games = list(pgn.read_games(path))
    number = next(n for n, game in enumerate(games) if game.next() and game.next().eval())
    tab(page, "FEN, PGN")
    page.set_input_files("#pgn-file", path)
    expect(page.locator("#game-choice option")).to_have_count(len(games) + 1)
    assert not moves(page).count()
    page.select_option("#game-choice", index=number + 1)
    expect(page.locator("#near-seat > b")).to_have_text(games[number].headers["White"])
    page.reload()
    assert saved(page) == f"{games[number]}\n"
    bare = "1. e4 $1 {good} (1. d4) e5 *"
    load_pgn(page, bare)
    expect(page.locator("#pgn")).to_have_value(f"{game_of(bare)}\n")


def test_minimax_out_of_time_and_an_unreached_opening(page):
    choose(page, "white", player="minimax", milliseconds=100, book=False)
    page.fill('#white-player [name="depth"]', "9")
    choose(page, "black", player="human")
    page.click("#new-game")
    expect(moves(page)).to_have_count(1)
    expect(page.locator("#depth")).to_have_text(re.compile(r"^[1-8]$"))
    page.click("#new-white")
    choose(page, "white", player="random", book=True)
    choose(page, "black", player="human")
    page.click("#new-game")
    expect(page.locator("#line")).to_have_text(re.compile(r"^1\. \w+, from the book$"))
    expect(page.locator("#opening")).to_have_text(re.compile("^(English Opening)?$"))


def test_a_slow_click_on_the_move_list_survives_the_engines_moves(page):
    for color in "white", "black":
        choose(page, color, player="random")
    page.click("#new-game")
    moves(page).first.hover()
    page.mouse.down()
    expect(moves(page).nth(moves(page).count() + 1)).to_be_attached()
    page.mouse.up()
    expect(page.locator("#status")).to_contain_text("After 1. ")


def test_the_move_list_follows_the_game_once_the_pointer_leaves(page):
    page.set_viewport_size({"width": 1280, "height": 520})
    for color in "white", "black":
        choose(page, color, player="hippie")
    page.click("#new-game")
    moves(page).first.hover()
    expect(moves(page).nth(15)).to_be_attached()
    expect(moves(page).first).to_be_in_viewport()
    page.mouse.move(0, 0)
    expect(page.locator("#history [aria-current]")).to_be_in_viewport()
    expect(moves(page).first).not_to_be_in_viewport()


def test_a_long_opening_name_does_not_shift_the_move_list(page):
    load_pgn(page, "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. c3 Nf6 5. d3 d6 *")
    tab(page, "Moves")
    page.click("#first")
    expect(page.locator("#status")).to_contain_text("At the start")
    before = moves(page).first.bounding_box()
    page.click("#last")
    expect(page.locator("#opening")).to_contain_text("Giuoco Pianissimo")
    assert moves(page).first.bounding_box()["y"] == before["y"]


def test_a_review_survives_a_side_line_a_reload_and_a_file(page, tmp_path):
    open_game(page, MATED, 7)
    page.click("#review")
    expect(moves(page).nth(5)).to_have_text("Nf6??")
    expect(page.locator("#history")).to_contain_text(re.compile(r"Blunder\..* <b>oops</b>"))
    reviewed = page.input_value("#pgn")
    page.click("#worst")
    expect(page.locator("#status")).to_have_text("After 3… Nf6??: White to move")
    page.click("#previous")
    play(page, re.search(r"Blunder\..*? (\S+) was best", page.inner_text("#history"))[1])
    page.click("#undo")
    expect(page.locator("#status")).to_have_text("After 3. Qh5: Black to move")
    expect(page.locator("#pgn")).to_have_value(reviewed)
    page.click("#undo")
    expect(page.locator("#review-result")).to_be_hidden()
    page.get_by_role("button", name="Redo").click()
    page.click("#worst")
    page.click("#better")
    page.click("#next")
    expect(page.locator("#status")).to_contain_text("After 4. ")
    expect(page.locator("#promote")).to_be_enabled()
    box = page.locator("#graph").bounding_box()
    page.locator("#graph").click(position={"x": box["width"] * 5 / 7, "y": 10})
    play(page, "Ke7 Qxe5")
    page.click("#undo")
    page.click("#undo")
    expect(page.locator("#pgn")).to_have_value(reviewed)
    play(page, "Ke7 Qxe5")
    comment(page, "worse {still}")
    shown = [page.inner_text(part) for part in ("#history", "#review-result")]

    reload(page)
    expect(page.locator("#status")).to_have_text("After 4. Qxe5+: Black to move, in check")
    (path := tmp_path / "kept.pgn").write_text(text := saved(page), "utf-8")
    page.click("#new-white")
    expect(moves(page)).to_have_count(0)
    page.set_input_files("#pgn-file", path)
    expect(moves(page)).to_have_count(7)
    assert [page.inner_text(part) for part in ("#history", "#review-result")] == shown
    assert saved(page) == text

    game = game_of(text)
    blunder = game.end().parent
    assert (game.headers["Result"], blunder.nags, blunder.clock()) == ("1-0", {4}, 60)
    assert blunder.eval() and "<b>oops</b>" in blunder.comment
    _, better, tried = blunder.parent.variations
    assert better.next() and tried.next().comment == "worse (still)"
    blunder.parent.remove_variation(tried)
    assert f"{game}\n" == reviewed


def test_a_review_lands_on_the_game_as_it_has_become(page):
    two_people(page)
    play(page, "f3 e5 g4 a6")
    held = []
    page.route("**/api/review", lambda route: held.append(route))
    page.click("#review")
    page.click("#undo")
    play(page, "Qh4")
    comment(page, "mine")
    held[0].continue_()
    expect(moves(page).nth(2)).to_have_text("g4??")
    assert movetext(page).endswith("2... Qh4# { mine } 0-1")
    page.click("#undo")
    assert movetext(page) == "1. f3 e5 2. g4 Qh4# { mine } 0-1"


def test_a_files_own_marks_variations_and_comments_show(page):
    open_game(page, "{First} 1. e4 $4 $18 ({or} 1. d4!? d5 (1... f5) 2. c4) e5?? {hm} 1-0", 2)
    expect(page.locator("#history .words")).to_have_text(["First", "or", "hm"])
    expect(moves(page)).to_have_text(["e4?? +-", "e5??"])
    expect(side_moves(page)).to_have_text(["1. d4!?", "d5", "1… f5", "2. c4"])
    expect(page.locator("#comment")).to_have_value("hm")


def test_undo_takes_back_each_kind_of_action(page):
    two_people(page)
    actions = [
        lambda: play(page, "e4"),
        lambda: play(page, "e5"),
        lambda: comment(page, "solid"),
        lambda: (page.click("#previous"), play(page, "c5")),
        lambda: page.click("#resign"),
        lambda: (side_moves(page).click(), page.click("#promote")),
        lambda: page.click("#delete"),
        lambda: load_pgn(page, RUY_LOPEZ),
        lambda: page.click("#new-white"),
    ]
    before = []
    for action in actions:
        before.append(movetext(page))
        action()
    assert len(set(before)) == len(before)
    reload(page)
    for text in reversed(before):
        page.click("#undo")
        assert movetext(page) == text
        if moves(page).count():
            page.click("#first")
    expect(shelf(page)).to_have_count(0)


def test_the_engine_replies_only_in_the_game_and_undo_keeps_its_reply(page):
    held = []
    page.route("**/api/think", lambda route: held.append(route), times=1)
    play(page, "e4")
    comment(page, "meanwhile")
    page.click("#previous")
    play(page, "d4")
    expect(page.locator("#notice")).to_contain_text("does not reply in a side line")
    held[0].continue_()
    expect(moves(page)).to_have_count(2)
    expect(page.locator("#status")).to_have_text("After 1. d4: Black to move")
    reply = moves(page).last.text_content()
    page.click("#offer")
    expect(moves(page).first).to_have_text("d4")
    expect(moves(page)).to_have_count(2)
    for _ in range(3):
        page.click("#undo")
    page.route("**/api/think", lambda route: held.append(route))
    assert movetext(page) == f"1. e4 {reply} *"


def test_a_note_typed_in_the_pgn_is_saved_or_asked_about(page):
    two_people(page)
    play(page, "e4 e5")
    tab(page, "FEN, PGN")

    def type_before(word, text):
        place = page.input_value("#pgn").rindex(word)
        page.focus("#pgn")
        page.locator("#pgn").evaluate("(box, at) => box.setSelectionRange(at, at)", place)
        page.keyboard.type(text)

    type_before("e5", "{ok} ")
    assert "1. e4 { ok } 1... e5 *" in saved(page)
    type_before("*", "oops ")
    page.click("#save-pgn")
    expect(page.locator("#message")).to_contain_text("not in the game")
    assert "oops" not in downloaded(page, "#offer")
    expect(shelf(page)).to_have_count(1)


def test_a_refused_paste_leaves_the_game_and_the_next_loads(page):
    fen = "k7/8/8/8/8/8/7r/1K6 b - - 0 1"
    for box in "#fen", "#pgn":
        open_game(page, RUY_LOPEZ, 8)
        tab(page, "FEN, PGN")
        for bad in "1. e4 e4", fen.replace("k7", "k8"), "nonsense":
            paste(page, box, bad)
            expect(page.locator("#message")).to_be_visible()
            expect(page.locator(box)).to_have_value(bad)
            expect(moves(page)).to_have_count(8)
        for good, plies in (f'[FEN "{fen}"]', 0), ("1. d4 *", 1), (fen, 0):
            paste(page, box, good)
            expect(moves(page)).to_have_count(plies)
        expect(page.locator("#fen")).to_have_value(fen)


def test_the_level_that_was_chosen_replies(page):
    choose(page, "black", level=1)
    with page.expect_request("**/api/think") as asked:
        type_move(page, "e4")
    assert asked.value.post_data_json["level"] == 1
    expect(page.locator("#pgn")).to_have_value(re.compile('Black "chesscore level 1"'))
    choose(page, "white", player="best", level=10)
    expect(page.locator("#notice")).to_contain_text("takes effect with New game")
    page.click("#new-white")
    expect(moves(page)).to_have_count(0)
    expect(page.locator(".seat > b")).to_have_text(["chesscore level 1", "Player"])


def test_analysis_tries_again_when_the_server_is_busy(page):
    other = new_tab(page)  # a browser logs the refusal as an error
    other.route("**/api/analyse", lambda route: route.fulfill(status=429, body="Busy."), times=1)
    other.check("#analysis")
    expect(other.locator("#message")).to_have_text("Busy. Trying again…")
    expect(other.locator("#line p")).to_have_count(3)
    expect(other.locator("#message")).to_be_hidden()


def test_stopping_the_server_during_a_review(page):
    other = page.context.new_page()
    with start_command("web", "--port", 0, "--no-browser", stdout=subprocess.PIPE) as server:
        try:
            other.goto(server.stdout.readline().split()[3].decode())
            open_game(other, RUY_LOPEZ, 8)
            with other.expect_response("**/api/review"):
                other.click("#review")
            interrupt(server)
            expect(other.locator("#message")).to_have_text("The server was stopped.")
        finally:
            server.kill()


@pytest.mark.parametrize("size", [(375, 667), (667, 375)])
def test_the_result_and_each_outcome_are_in_view(page, size):
    def in_view(*parts):
        for part in "#board", "#steps", "#status", *parts:
            expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)

    page.set_viewport_size({"width": size[0], "height": size[1]})
    two_people(page)
    play(page, "f3 e5 g4 Qh4")
    expect(page.locator("#status")).to_have_text("Black wins: checkmate (0-1)")
    in_view("nav")
    page.click("#review")
    expect(page.locator("#notice")).to_contain_text("Accuracy")
    in_view("nav", "#notice", "#offer", "#graph")
    page.click("#offer")
    expect(page.locator("#result")).to_have_text("0-1")
    in_view("#graph", "#history [aria-current]", "#better", "#delete")
    assert page.eval_on_selector("#branch", "one => one.scrollWidth <= one.clientWidth")
    type_move(page, "Ke3")
    in_view("nav", "#result", "#message")
    tab(page, "Editor")
    page.click("#analyse-position")
    in_view("nav", "#line.several p")
    page.uncheck("#analysis")
    page.set_viewport_size({"width": 1366, "height": 650})
    in_view("nav", "#move")


def test_a_comment_made_while_the_server_is_away_reaches_its_move(page):
    page = new_tab(page)  # whose failed requests are not counted as faults
    open_game(page, "1. e4 e5 *", 2)
    page.route("**/api/edit", lambda route: route.abort())
    comment(page, "Solid")
    expect(page.locator("#message")).to_contain_text("Trying again")
    page.click("#comment")
    page.click("#previous")
    expect(page.locator("#status")).to_contain_text("After 1. e4")
    page.unroute("**/api/edit")
    expect(page.locator("#comment")).to_have_value("")
    assert movetext(page) == "1. e4 e5 { Solid } *"


def test_a_file_opens_on_its_moves_and_is_saved_under_its_players(page, tmp_path):
    (path := tmp_path / "a.pgn").write_text(f'[White "../Réti, R."]\n\n{RUY_LOPEZ}', "utf-8")
    tab(page, "FEN, PGN")
    page.set_input_files("#pgn-file", path)
    expect(moves(page).last).to_be_visible()
    tab(page, "FEN, PGN")
    with page.expect_download() as download:
        page.click("#save-pgn")
    assert download.value.suggested_filename == "Réti R - Black.pgn"
    tab(page, "Editor")
    expect(page.locator("#opening")).to_be_empty()
