"""Every column, against a loop over python-chess."""

import datetime
import io
import itertools
import random
import re

import chess
import chess.pgn
import pytest
from support import EFFORT, PGN_FILES, data_file, needs
from xopen import xopen

needs("pyarrow")

from chesscore import Board, pgn, tables  # noqa: E402
from chesscore.batch import Boards  # noqa: E402
from chesscore.tables import _batches  # noqa: E402

TAGS = "Event Site Date White Black WhiteElo WhiteRatingDiff UTCTime ECO TimeControl".split()
GAME_COLUMNS = ["game", *TAGS, "year", "result", "plies", "moves", "final_fen", "error"]


def rows(table, text, *columns, **options):
    source = io.BytesIO(text) if isinstance(text, bytes) else io.StringIO(text)
    found = table(source, columns=columns, **options).read_all()
    found.validate(full=True)
    return [tuple(row.values()) if len(row) > 1 else row[columns[0]] for row in found.to_pylist()]


def typed(name, value):
    if value in (None, "?") or (name not in TAGS[:2] + TAGS[3:5] + ["ECO"] and value in ("", "-")):
        return None
    if name == "Date":
        return None if "?" in value else datetime.date(*map(int, value.split(".")))
    if name == "UTCTime":
        return datetime.time.fromisoformat(value)
    if name == "TimeControl":
        moves, base, increment = re.match(r"(?:(\d+)/)?([\d.]+)(?:\+([\d.]+))?", value).groups()
        return {
            "base": float(base),
            "increment": float(increment or 0),
            "moves": moves and int(moves),
        }
    if name.endswith("Elo"):
        return int(value) or None
    return int(value) if name.endswith("Diff") else value


def material(board):
    def side(color):
        return "".join(" PNBRQK"[kind] * len(board.pieces(kind, color)) for kind in range(6, 0, -1))

    return f"{side(chess.WHITE)}v{side(chess.BLACK)}"


def move_rows(number, game):
    board = game.board()
    for node in game.mainline():
        move, score = node.move, node.eval()
        victim = chess.PAWN if board.is_en_passant(move) else board.piece_type_at(move.to_square)
        row = {
            "game": number,
            "uci": move.uci(),
            "san": board.san(move),
            "piece": " PNBRQK"[board.piece_type_at(move.from_square)] if move else None,
            "captured": " PNBRQK"[victim] if move and board.is_capture(move) else None,
        }
        board.push(move)
        yield row | {
            "ply": board.ply(),
            "check": board.is_check(),
            "clock": node.clock(),
            "eval": score and score.white().score(),
            "mate": score and score.white().mate(),
            "nags": sorted(node.nags),
            "comment": " ".join(node.comments) or None,
            "fen": board.fen(),
            "key": Board(board.fen(), chess960=board.chess960).key,
            "material": material(board),
        }


@pytest.mark.parametrize("name", ["cutechess-fischerrandom", "morphy-bom", "z0-null"])
def test_the_columns_about_the_position_before_a_move(name):
    path, columns = data_file(f"pgn/{name}.pgn"), ["fen_before", "key_before", "color", "action"]
    found, boards = tables.moves(path, columns=columns).read_all(), Boards.from_pgn(path)
    assert found["action"].to_pylist() == [None if n < 0 else n for n in boards.actions.tolist()]
    expected = []
    for game in itertools.islice(pgn.read_games(path), 10):
        board = game.board()
        for move in game.mainline_moves():
            expected.append((board.fen(), board.key, chess.COLOR_NAMES[board.turn]))
            board.push(move)
    assert [tuple(row.values())[:3] for row in found[: len(expected)].to_pylist()] == expected


@pytest.mark.parametrize(
    ("control", "clocks", "spent"),
    [
        ("60+5", "63 64 60.1 69 65 -", "- - 7.9 0 0.1 -"),
        ("60", "60 60 50 75 - 70 40", "- - 10 - - 5 -"),  # Black was given time
        ("?", "60 60 50 50", "- - - -"),
        ("60+5:x", "63 64 60 69", "- - - -"),
        ("60+2d", "60 60 55 60", "- - 7 -"),
        ("2/100:50+3", "90 90 130 80 123 70", "- - 10 - 10 13"),
        ("2/100", "90 90 180 170 170 160 260", "- - 10 20 10 10 10"),
        ("180+2", "90 180 85 175", "- - 5 7"),  # on Lichess, White went berserk
        ("60+2", "60 60 55 61", "- - - 1"),  # White may have
    ],
)
def test_the_time_that_a_move_took(control, clocks, spent):
    moves = zip("e4 e5 d4 d5 c4 c5 b4".split(), clocks.split(), strict=False)
    text = " ".join(move + f" {{[%clk 0:00:{clock}]}}" * (clock != "-") for move, clock in moves)
    expected = [None if one == "-" else float(one) for one in spent.split()]
    assert rows(tables.moves, f'[TimeControl "{control}"]\n\n{text} *', "spent") == expected


def test_a_stated_time_counts_and_lichess_gives_a_mate_no_increment():
    assert rows(tables.moves, "1. e4 {[%emt 0:00:03]} e5 {[%emt 1.5]} *", "spent") == [3, 1.5]
    text = "f3 {[%clk 0:03:00]} e5 {[%clk 0:03:00]} g4 {[%clk 0:03:01]} Qh4# {[%clk 0:02:59]}"
    assert rows(tables.moves, f'[TimeControl "180+2"]\n\n{text}', "spent") == [None, None, 1, 1]


@pytest.mark.parametrize("name", PGN_FILES)
def test_every_column_equals_python_chess(name):
    """With a CHESSCORE_TEST_EFFORT of 1000, this reads the whole of every file."""
    path, most = data_file(f"pgn/{name}.pgn"), round((1 if name == "longest" else 12) * EFFORT) or 1
    games = tables.games(path, columns=GAME_COLUMNS).read_all()
    moves, first = tables.moves(path).read_all(), 0
    with path.open(encoding="utf-8-sig") as file:
        theirs = list(itertools.islice(iter(lambda: chess.pgn.read_game(file), None), most))
    del theirs[1 if name == "z0-null" else most :]  # python-chess takes its lone result for a game
    assert len(theirs) == min(most, len(games))
    tags = list(itertools.islice(pgn.iter_headers(path), most))
    for number, (game, row) in enumerate(zip(theirs, games[:most].to_pylist(), strict=True)):
        expected = list(move_rows(number, game))
        assert moves[first : first + len(expected)].to_pylist() == expected
        first += len(expected)
        # python-chess leaves a value escaped, and fills in the tags that a game lacks.
        known = {
            n: game.headers[n]
            for n in tags[number]
            if "\\" not in tags[number][n] + game.headers[n]
        }
        values = {**tags[number], **known}
        assert row == {tag: typed(tag, values.get(tag)) for tag in TAGS} | {
            "game": number,
            "year": int(year) if (year := game.headers["Date"][:4]).isdigit() else None,
            "result": game.headers["Result"],
            "plies": len(expected),
            "moves": " ".join(move["uci"] for move in expected),
            "final_fen": game.end().board().fen(),
            "error": None,
        }


def test_columns_come_in_the_order_asked_and_moves_take_their_games_tags():
    text = '[White "A"]\n[WhiteElo "?"]\n\n1. e4 e5 1-0\n\n[WhiteElo "2000"]\n\n1. d4 *'
    assert rows(tables.moves, text, "uci", "WhiteElo", "result", "White", "game") == [
        ("e2e4", None, "1-0", "A", 0),
        ("e7e5", None, "1-0", "A", 0),
        ("d2d4", 2000, "*", None, 1),
    ]


def test_notes_belong_to_the_same_moves_as_in_a_tree():
    text = "{first} 1. e4 $5 $1 $5 {a} ({b} 1. d4 {c} $2) {} {d} e5 ({e} $3) 2. Nf3 {[%eval #-3]} *"
    [game] = pgn.read_games(io.StringIO(text))
    expected = [(sorted(node.nags), node.comment) for node in game.mainline()]
    assert rows(tables.moves, text, "nags", "comment") == expected
    assert expected[:2] == [([1, 5], "a d"), ([3], "e")]
    assert rows(tables.moves, text, "eval", "mate")[2] == (None, -3)


def test_bad_games_and_variants_keep_their_rows(caplog):
    text = '1. e4 Ke5 1-0\n\n[Variant "Atomic"]\n\n1. e4 0-1\n\n1. d4 (1. d5) *\n\n1. c4 *'
    games = rows(tables.games, text, "game", "result", "plies", "error")
    assert [game[:3] for game in games] == [
        (0, "1-0", None),
        (1, "0-1", None),
        (2, "*", None),
        (3, "*", 1),
    ]
    assert "game 0, line 1" in games[0][3] and "Atomic" in games[1][3] and games[3][3] is None
    assert rows(tables.moves, text, "game", "uci") == [(3, "c2c4")]
    assert "the moves of 3 games could not be read" in caplog.text


@pytest.mark.parametrize(
    ("tag", "value", "expected", "is_bad"),
    [
        ("WhiteElo", " 1500 ", 1500, False),
        ("WhiteElo", "-", None, False),
        ("WhiteElo", "15x0", None, True),
        ("WhiteElo", "9" * 30, None, True),
        ("Date", "2024-02-29", datetime.date(2024, 2, 29), False),
        ("Date", "1851.6.21", datetime.date(1851, 6, 21), False),
        ("Date", "1900.02.29", None, True),
        ("Date", "21.06.1851", None, True),
        ("Date", "1999.??.??", None, False),
        ("UTCTime", "24:00:00", None, True),
        ("TimeControl", "5+0.05", {"base": 5, "increment": 0.05, "moves": None}, False),
        ("TimeControl", "40/7200:900+30", {"base": 7200, "increment": 0, "moves": 40}, False),
        ("TimeControl", "blitz", None, True),
        ("Event", r"a \"b\" \\", 'a "b" \\', False),
    ],
)
def test_typed_tags(tag, value, expected, is_bad, caplog):
    assert rows(tables.games, f'[{tag} "{value}"]\n\n*', tag) == [expected]
    assert (f"null: 1 in {tag}" in caplog.text) == is_bad


def test_a_bad_clock_is_null_and_counted(caplog):
    text = "1. e4 {[%clk 1:x]} e5 {[%clk 0:00:01.5] [%eval 99999999.0]} 2. d4 *"
    assert rows(tables.moves, text, "clock", "eval") == [(None, None), (1.5, None), (None, None)]
    assert "1 in clock, 1 in eval" in caplog.text


def test_text_that_is_not_utf8_is_named_only_where_it_is_used():
    data = '1. e4 Ke5 *\n\n[White "Réti"]\n\n1. Nf3 {é} *'.encode("latin-1")
    assert rows(tables.moves, data, "uci") == ["g1f3"]
    assert rows(tables.games, data, "White", encoding="latin-1") == [None, "Réti"]
    for table, column, line in (tables.games, "White", 3), (tables.moves, "comment", 3):
        with pytest.raises(UnicodeError, match=f"game 2, line {line}"):
            rows(table, data, column)


def test_an_error_calls_its_game_by_the_number_in_its_row():
    sources = [io.StringIO("1. e4 *\n\n1. e5 *") for _ in range(2)]
    errors = tables.games(sources, columns=["error"]).read_all()["error"].to_pylist()
    assert [e and re.search(r"game \d+", e)[0] for e in errors] == [None, "game 1", None, "game 3"]


def test_a_long_tag_makes_batches_shorter_and_not_larger(monkeypatch):
    monkeypatch.setattr(_batches, "REPEATED_BYTES", 50_000)
    text = f'[White "{"x" * 10_000}"]\n\n{"Nf3 Nf6 Ng1 Ng8 " * 25}*\n\n[Round "1"]\n\n1. e4 *'
    columns = ["White", "ply", "TimeControl", "game"]
    batches = list(tables.moves(io.StringIO(text), columns=columns))
    assert max(batch.nbytes for batch in batches) < 65_000
    assert [tuple(row.values()) for batch in batches for row in batch.to_pylist()] == [
        *(("x" * 10_000, ply, None, 0) for ply in range(1, 101)),
        (None, 1, None, 1),
    ]


def test_a_tag_beyond_the_limit_is_null_and_counted(caplog):
    assert rows(tables.games, f'[White "{"x" * 5_000_000}"]\n\n1. e4 *', "White") == [None]
    assert "null: 1 in White" in caplog.text


def test_bad_arguments_are_refused_before_reading(tmp_path):
    unread = io.StringIO("1. e4 *")
    with pytest.raises(ValueError, match="no column 'clock'; choose from game, year, result"):
        tables.games(unread, columns=["clock"])
    with pytest.raises(ValueError, match="asked for twice"):
        tables.moves(unread, columns=["uci", "uci"])
    with pytest.raises(TypeError, match="list of names"):
        tables.moves(unread, columns="uci")
    with pytest.raises(ValueError, match=r"bad filter.*material=KRPvKR"):
        tables.games(unread, where="rating is high")
    with pytest.raises(FileNotFoundError):
        tables.games([unread, tmp_path / "absent.pgn"])
    assert unread.tell() == 0


@pytest.mark.parametrize(("suffix", "threads"), [("gz", 1), ("zst", 3)])
def test_numbers_run_on_through_files_and_a_cut_file_gives_its_whole_games(
    tmp_path, suffix, threads
):
    whole, cut = data_file("pgn/lichess-2025-05.pgn"), tmp_path / f"cut.pgn.{suffix}"
    count = len(list(pgn.iter_headers(whole)))
    with xopen(cut, "wb", compresslevel=1, threads=0) as file:
        file.write(whole.read_bytes() * 3)
        file.write(b'[Event "?"]\n\n{' + random.Random(0).randbytes(150_000).hex().encode())
    cut.write_bytes(cut.read_bytes()[:-50])
    numbers = []
    with pytest.raises(OSError, match=rf"cut\.pgn\.{suffix} cannot be read"):
        for batch in tables.games([whole, cut], columns=["game"], threads=threads):
            numbers += batch["game"].to_pylist()
    assert numbers == list(range(4 * count))
