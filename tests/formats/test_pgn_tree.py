import copy
import io
import pickle
import random
import re

import chess.engine
import chess.pgn
import pytest
from oracle import translate
from support import SAMPLES, random_game, rounds

import chesscore
from chesscore import Move, engine, pgn

ANNOTATED = '[White "A"]\n\n{ s } 1. e4 $1 { c } ( { t } $2 1. d4 d5 ) 1... e5 1-0'


def read(text, library=pgn, **options):
    return library.read_game(io.StringIO(text), **options)


def test_random_edits_agree_with_python_chess():
    rng = random.Random(1)
    for _ in rounds(25):
        nodes = [(pgn.Game(), chess.pgn.Game())]
        for _ in range(40):
            ours, theirs = rng.choice(nodes)
            move = rng.choice([*ours.board().legal_moves, Move.null()])
            notes = {"comment": rng.choice(["", "a}b", ["x", "y"]]), "nags": [rng.randrange(9)]}
            add = rng.choice(["add_variation", "add_main_variation"])
            nodes.append(
                (
                    getattr(ours, add)(move, **notes),
                    getattr(theirs, add)(translate(move, chess), **notes),
                )
            )
            name, *arguments = rng.choice(
                [
                    (
                        rng.choice(["promote", "demote", "promote_to_main"]),
                        rng.randrange(len(ours.variations)),
                    ),
                    (rng.choice(["set_clock", "set_emt"]), rng.choice([None, 4000 * rng.random()])),
                    (
                        "set_arrows",
                        [(rng.randrange(3), rng.randrange(3)) for _ in range(rng.randrange(3))],
                    ),
                ]
            )
            centipawns = rng.randint(-300, 300)
            for node, scores in ((ours, engine), (theirs, chess.engine)):
                getattr(node, name)(*arguments)
                node.set_eval(scores.PovScore(scores.Cp(centipawns), False), centipawns % 3 or None)
        for ours, theirs in nodes:
            for name in """ply turn is_end is_mainline is_main_variation starts_variation clock emt
                    eval eval_depth arrows board mainline""".split():
                assert str(getattr(ours, name)()) == str(getattr(theirs, name)()), name
        ours, theirs = nodes[0]
        for options in ({}, {"columns": 30, "comments": False}, {"variations": False}):
            assert ours.accept(pgn.StringExporter(**options)) == theirs.accept(
                chess.pgn.StringExporter(**options)
            )


def test_visitors_hear_what_python_chess_tells_them():
    def calls(library):
        heard = []
        names = [
            name for name in vars(library.BaseVisitor) if name.startswith(("visit", "begin", "end"))
        ]
        methods = {n: lambda _, *given, n=n: heard.append((n, *map(str, given))) for n in names}
        visitor = type("Visitor", (library.BaseVisitor,), {**methods, "result": lambda _: None})
        read(ANNOTATED, library, Visitor=visitor)
        read(ANNOTATED, library).accept(visitor())
        return heard

    assert calls(pgn) == calls(chess.pgn)


def test_builders_take_a_tree_as_they_take_text():
    game = read(ANNOTATED)
    for built in (game.accept(pgn.BoardBuilder()), game.next().accept_subgame(pgn.BoardBuilder())):
        assert built == game.end().board() and built.move_stack == list(game.mainline_moves())
    assert game.accept(pgn.HeadersBuilder()) == game.headers


def test_nothing_recurses_on_a_long_game():
    game = read("Nh3 Nh6 Ng1 Ng8 " * 2_500)
    last = game.end()
    assert last.ply() == len(last.board().move_stack) == 10_000
    text = str(game)
    assert str(copy.deepcopy(game)) == text
    loaded_last, loaded = pickle.loads(pickle.dumps([last, game]))
    assert loaded.end() is loaded_last
    assert str(loaded) == text


def test_copies_keep_annotations_and_attributes():
    game = read(ANNOTATED)
    game[1].favourite = game[0]
    duplicate = copy.deepcopy(game[1])
    assert str(duplicate.game()) == str(game)
    assert duplicate.favourite is duplicate.parent[0] is not game[0]


def test_pickle_format_1_still_loads():
    game, score = pickle.loads((SAMPLES / "game-format-1.pickle").read_bytes())
    assert str(game) == str(read(ANNOTATED))
    assert score == engine.PovScore(engine.Mate(2), False)


def test_an_empty_variation_leaves_its_annotations_behind():
    assert str(read("1. e4 ( { x } $3 ) { y } e5").mainline()) == "1. e4 $3 { x } { y } 1... e5"


def test_python_chess_1s_comment():
    node = read("1. e4 { a } { b }").next()
    assert node.comment == "a b"
    node.comment += " c"
    assert str(node) == "1. e4 { a b c }"


def test_tags_and_comments_stay_text():
    game = pgn.Game({"Event": '"] [Site "x \\', "Result": "1. e4"})
    game.add_variation(Move.from_uci("d2d4"), comment='} d5 {\n\n[Event "forged"]\n\n1. e4')
    [again] = pgn.read_games(io.StringIO(str(game)))
    assert (again.headers["Event"], again.headers["Site"]) == (game.headers["Event"], "?")
    assert (
        str(again.mainline_moves().accept(pgn.StringExporter(comments=False))),
        again.errors,
    ) == ("1. d4", [])
    with pytest.raises(ValueError, match="line break"):
        game.headers["White"] = 'x"]\n[Black "y'


def test_from_board_and_file_export():
    board = chesscore.Board.from_chess960_pos(7)
    board.push_san("e4")
    file = io.StringIO()
    assert pgn.Game.from_board(board).accept(pgn.FileExporter(file)) == len(file.getvalue())
    assert file.getvalue().endswith("1. e4 *\n\n")
    again = read(file.getvalue(), Visitor=pgn.BoardBuilder)
    assert (again, again.chess960) == (board, True)


@pytest.mark.parametrize("text", ["-", "300", "40/7200:3600+30", "60+0.5d", "?", "60:60", "0/5"])
def test_time_controls(text):
    def parsed(library):
        try:
            return repr(control := library.TimeControl.from_pgn(text)), control.pgn()
        except ValueError:
            return None

    assert parsed(pgn) == parsed(chess.pgn)


def test_a_comment_is_split_from_its_commands():
    text = "a [%eval -0.50,9] [%clk\n0:01:23] b [%cal Rd1d4,Ga1a2] [%other]"
    ours, theirs = pgn.Comment.from_pgn(text), chess.pgn.Comment.from_pgn(text)
    assert (repr(ours), ours.pgn()) == (repr(theirs), theirs.pgn())


@pytest.mark.parametrize("columns", [None, 30])
@pytest.mark.parametrize(("comments", "variations"), [(True, True), (True, False), (False, True)])
def test_the_quick_export_equals_a_visit(columns, comments, variations):
    class Visiting(pgn.StringExporter):
        pass

    text = """{a} 1. e4 $1 {b} ({c} $2 1. d4 d5 (1... -- {d} 2. c4) (1... f5) 2. c4) (1. c4) e5
    2. Nf3 {e} {f} Nc6 $5 $3 3. Bc4 Bc5 4. O-O (4. c3) *"""
    game = pgn.read_game(io.StringIO(text))
    game.end().comment = "}\r\n[Event"
    options = {"columns": columns, "comments": comments, "variations": variations}
    assert not game.errors
    assert game.accept(pgn.StringExporter(**options)) == game.accept(Visiting(**options))


def test_a_node_follows_changes_to_its_tree_and_tags():
    game = pgn.read_game(io.StringIO("1. e4 e5 2. Nf3 *"))
    node = game.end()
    assert (node.ply(), node.board().ply()) == (3, 3)
    game.headers["FEN"] = game.board().fen().replace(" 0 1", " 0 9")
    game.next().move = game.board().parse_san("d4")
    assert (node.ply(), node.board().san_stack()) == (19, ["d4", "e5", "Nf3"])


def test_boards_of_nodes_in_any_order_equal_a_replay():
    rng = random.Random(9)
    games = [pgn.Game.from_board(list(random_game(rng, plies))[-1]) for plies in (9, 60, 60, 700)]
    games[1].variations[0].add_line([Move.null()] * 600)
    nodes = [
        node for game in games for first in game.next().variations for node in first.mainline()
    ]
    for node in [*nodes[:99], *rng.sample(nodes, 300)]:
        path = [node]
        while path[-1].parent.parent:
            path.append(path[-1].parent)
        expected = node.game().board()
        for step in reversed(path):
            expected.push(step.move)
        assert pickle.dumps(node.board()._state()) == pickle.dumps(expected._state())
        assert node.board().san_stack() == expected.san_stack()


def test_commands_that_python_chess_reads_are_read_alike():
    """Except for ChessBase's centipawns, which it takes for pawns."""
    rng = random.Random(10)
    parts = ["", "-", "+", "#", "0", "1", "07", "59", ".", ".5", ".25", ",", ":", "1:02:", "\u0663"]
    compared = 0
    for _ in rounds(4000):
        value = "".join(rng.choices(parts, k=rng.randrange(4)))
        text = f"[%{rng.choice(['clk', 'emt', 'eval'])}{rng.choice(' ' * 5 + chr(0xA0))}{value}]"
        ours, theirs = pgn.Game(), chess.pgn.Game()
        ours.comments, theirs.comments = [text], [text]
        for name in ("clock", "emt", "eval", "eval_depth"):
            found, expected = getattr(ours, name)(), getattr(theirs, name)()
            if expected is not None and not (name == "eval" and re.match(r"[-+]?\d+,", value)):
                assert repr(found) == repr(expected), text
                compared += 1
    assert compared > len(rounds(4000)) // 40


def test_a_patched_exporter_is_obeyed(monkeypatch):
    monkeypatch.setattr(pgn.StringExporter, "visit_move", lambda self, *_: self.write_token("x "))
    assert str(pgn.read_game(io.StringIO("1. e4 e5 *"))).endswith("x x *")
