"""Values as their writers mean them, and alike in trees, filters, tables and arrays."""

import datetime
import io
import struct
import sys

import pytest
from support import needs, run_command

needs("pyarrow")

from chesscore import Board, Move, batch, pgn, tables, variant  # noqa: E402


def tree(text):
    return pgn.read_game(io.StringIO(text))


def row(table, text, *columns):
    return tuple(table(io.StringIO(text), columns=columns).read_all().to_pylist()[0].values())


def passes(text, where):
    return bool(list(pgn.iter_headers(io.StringIO(text), where=where)))


@pytest.mark.parametrize(
    ("value", "centipawns", "mate", "depth"),
    [
        ("23,13", 23, None, 13),
        ("-7, 19", -7, None, 19),
        ("0,0", 0, None, 0),
        ("0.23,13", 23, None, 13),
        ("2.,13", 200, None, 13),
        ("2", 200, None, None),
        ("-0.29", -29, None, None),
        ("+1.237", 124, None, None),
        ("  0.5 ", 50, None, None),
        ("\xa00.5", 50, None, None),
        *((text, None, 3, None) for text in ["#3", "#+3", "+#3", "M3", "+M3"]),
        *((text, None, -3, None) for text in ["#-3", "-#3", "-M3"]),
        ("#-3,40", None, -3, 40),
        *((text, None, None, None) for text in ["32767,0", "-29995,9", "-#-3", "#1.5", "1,", "+"]),
    ],
)
def test_evaluations(value, centipawns, mate, depth, caplog):
    text = f"1. e4 {{a [%eval {value}] b}} *"
    node, is_read = tree(text).next(), (centipawns, mate) != (None, None)
    score = node.eval() and node.eval().white()
    assert (score and score.score(), score and score.mate()) == (centipawns, mate)
    assert row(tables.moves, text, "eval", "mate") == (centipawns, mate)
    assert node.eval_depth() == depth and ("1 in eval" in caplog.text) != is_read
    assert (pgn.Comment.from_pgn(node.comment).text == "a b") == is_read
    node.set_eval(None)
    assert node.comment == "a b"


@pytest.mark.parametrize(
    ("command", "seconds"),
    [
        ("[%clk  1:02:03]", 3723),
        ("[ %clk\t1:02:03.5 ]", 3723.5),
        ("[%clk\u20091:2:3]", 3723),
        ("[%clk 0:00:01] [%clk 0:00:02]", 2),
        ("[%clk 5:00]", None),
        ("[%clk 90]", None),
        ("[%clk -0:00:01]", None),
    ],
)
def test_clocks(command, seconds, caplog):
    text = f"1. e4 {{{command}}} *"
    node = tree(text).next()
    assert (node.clock(),) == row(tables.moves, text, "clock") == (seconds,)
    assert ("1 in clock" in caplog.text) == (seconds is None)
    node.set_clock(60)
    assert node.comment == "[%clk 0:01:00]"


def test_elapsed_seconds_and_spaced_arrows():
    node = tree("1. e4 {[%emt 1.5] [%cal  Ge2e4,\nRd2d4 ]} *").next()
    assert (node.emt(), [arrow.pgn() for arrow in node.arrows()]) == (1.5, ["Ge2e4", "Rd2d4"])


@pytest.mark.parametrize(
    ("value", "rating"),
    [(" 1500 ", 1500), ("1499.6", 1500), ("0", None), ("-1", None), ("", None), ("1.500", None)],
)
def test_ratings(value, rating):
    text = f'[WhiteElo "{value}"]\n[WhiteRatingDiff "0"]\n\n1. e4 *'
    assert row(tables.games, text, "WhiteElo", "WhiteRatingDiff") == (rating, 0)
    assert batch.Boards.from_pgn(io.StringIO(text)).ratings.tolist() == [[rating or 0, 0]]
    for where in "elo<1600", {"WhiteElo": range(1600)}:
        assert passes(text, where) == bool(rating)


@pytest.mark.parametrize(
    ("tag", "day"),
    [("", 9), ('[Date "????.??.??"]', 9), ('[Date ""]', 9), ('[Date "2014.06.08"]', 8)],
)
def test_the_utc_date_stands_in_for_an_unknown_date(tag, day):
    text = f'{tag}\n[UTCDate "2014.06.09"]\n\n1. e4 *'
    assert row(tables.games, text, "year", "Date") == (2014, datetime.date(2014, 6, day))
    assert passes(text, f"Date=2014.06.{day}") and passes(text, {"Date": 2014})


@pytest.mark.parametrize(
    ("value", "first"),
    [
        ("180 + 2", (180, 2, None)),
        ("60+5d", (60, 0, None)),
        ("40/7200:900+30", (7200, 0, 40)),
        ("0.5+.1", (0.5, 0.1, None)),
        *((text, None) for text in ["0/60", "60:", "60+", "5 min", "1 2"]),
    ],
)
def test_time_controls(value, first):
    text = f'[TimeControl "{value}"]\n\n*'
    [found] = row(tables.games, text, "TimeControl")
    assert (found and tuple(found.values())) == first
    assert passes(text, "TimeControl>0") == bool(first)
    if first:
        part = tree(text).time_control().parts[0]
        assert (part.time, part.increment, part.moves) == first
    else:
        with pytest.raises(ValueError, match="invalid time control"):
            tree(text).time_control()


@pytest.mark.parametrize("null", ["---", "\u2013\u2013\u2013", "--", "Z0"])
def test_null_moves(null):
    text = f"1. d4 {null} 2. c4 (2. {null} c5) *"
    assert row(tables.games, text, "moves") == ("d2d4 0000 c2c4",)
    for tag in "", '[Variant "Atomic"]\n':
        game = tree(tag + text)
        assert not game.errors and game.next().next()[1].move == Move.null()


@pytest.mark.parametrize(
    ("name", "kind", "chess960"),
    [
        *((name, Board, False) for name in ["Regular", "blitz", "?", " "]),
        ("Atomic960", variant.AtomicBoard, True),
        ("crazyhouse 960", variant.CrazyhouseBoard, True),
        ("Chess960 King-of-the-Hill", variant.KingOfTheHillBoard, True),
        ("three_check", variant.ThreeCheckBoard, False),
    ],
)
def test_variant_names(name, kind, chess960):
    text = f'[Variant "{name}"]\n\n1. e4 *'
    board = tree(text).end().board()
    assert (type(board), board.chess960, board.ply()) == (kind, chess960, 1)
    assert len(batch.read_moves(io.StringIO(text))) == (kind is Board)


def test_an_unknown_variant_of_chess960_is_refused():
    assert "unsupported variant: Duck960" in str(tree('[Variant "Duck960"]\n\n1. e4 *').errors[0])


@pytest.mark.parametrize(
    ("tag", "moves", "result", "error"),
    [
        ("1-0", "1. e4 0-1", None, "'0-1' after the moves contradicts the Result tag, 1-0"),
        ("1/2-1/2", "1. e4 1-0 {end}", None, "contradicts the Result tag, 1/2-1/2"),
        ("1-0", "1. f3 e5 2. g4 Qh4 1-0\n\n", "1-0", "the result 1-0 gives the game to"),
        ("*", "1. f3 e5 2. g4 Qh4# 1-0", "1-0", "the side that is mated"),
        ("0-1", "1. f3 e5 2. g4 Qh4# *", "0-1", None),
        ("*", "1. e4 0-1", "0-1", None),
        ("1-0", "1. e4 (1. d4 0-1) 1-0", "1-0", None),
    ],
)
def test_a_result_that_is_contradicted_is_an_error(tag, moves, result, error):
    text = f'[Result "{tag}"]\n\n{moves}'
    found, in_table = row(tables.games, text, "result", "error")
    assert (found,) == row(tables.games, text, "result") == (result,)
    assert passes(text, f"Result={result or tag}") == bool(result)
    games = batch.read_moves(io.StringIO(text))
    errors = [*map(str, tree(text).errors), *games.errors, *filter(None, [in_table])]
    assert [error in one for one in errors] == [True] * 3 * bool(error)
    assert len(games) == (error is None) and all("line 3" in one for one in errors)


def test_in_antichess_a_mate_is_no_ending():
    assert not tree('[Variant "Antichess"]\n[Result "1-0"]\n\n1. f3 e5 2. g4 Qh4 1-0').errors


def test_an_object_kept_as_a_comment_reads_back():
    node = tree("1. e4 *").next()
    for value in {"a": 1}, {}, 0, [1]:
        node.comment = node.starting_comment = value
        assert node.comment is node.starting_comment is value
    assert node.add_variation(Move.null(), comment={"a": 1}).comment == {"a": 1}
    with pytest.raises(TypeError, match="not a dict"):
        node.comments = {"a": 1}
    node.comment = {"a": 1}
    with pytest.raises(TypeError, match="comment must be text"):
        str(node)


def test_the_zstd_that_lichess_writes_on_a_pipe(tmp_path):
    zstd = pytest.importorskip(
        "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    )
    frame, path = zstd.compress(b"1. e4 e5 1-0\n\n"), tmp_path / "games"
    path.write_bytes((struct.pack("<III", 0x184D2A50, 4, len(frame)) + frame) * 2)
    with path.open("rb") as file:
        assert "2 games, 0 with errors" in run_command("pgn", "-", stdin=file).stdout
