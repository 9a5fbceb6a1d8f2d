"""`tables.positions` and `Boards.from_fens`, on columns of every kind."""

import csv
import random
import re

import chess
import numpy as np
import pytest
from support import KIWIPETE, arbitrary_position, data_file, needs, rounds

needs("pyarrow")

import pyarrow as pa  # noqa: E402
import pyarrow.parquet  # noqa: E402

from chesscore import STARTING_FEN, Board, Move, batch, tables  # noqa: E402
from chesscore._io import columns  # noqa: E402

OF_MOVE = ["legal", "uci", "san", "action", "fen_after"]
ALL = ["valid", "key", "material", "is_check", "legal_moves", "legal_uci", "outcome", *OF_MOVE]
BACK_RANK = "6k1/5ppp/8/8/8/8/8/R3K2R w KQ - 0 30"
CHESS960 = "1r2k1r1/6p1/8/8/8/8/8/1R3KR1 w KQkq - 0 1"


def rows_of(*given, **options):
    table = tables.positions(*given, **options).read_all()
    table.validate(full=True)
    return table.to_pylist()


def by_oracle(fen, text, chess960):
    """Keys and actions are chesscore's own, so they come from its calls for one board."""
    board, ours = chess.Board(fen, chess960=chess960), Board(fen, chess960=chess960)
    men, outcome = [man.symbol() for man in board.piece_map().values()], board.outcome()
    row = {
        "valid": board.is_valid(),
        "key": ours.key,
        "material": "".join(
            letter.upper() * men.count(letter) or "v" * (letter == "v")
            for letter in "KQRBNPvkqrbnp"
        ),
        "is_check": board.is_check(),
        "legal_moves": board.legal_moves.count(),
        "legal_uci": " ".join(move.uci() for move in board.legal_moves),
        "outcome": outcome and outcome.termination.name.lower(),
    }
    try:
        move = board.parse_san(text)
    except ValueError:
        return row | dict.fromkeys(OF_MOVE) | {"legal": False}
    action, san = batch.move_to_index(Move.from_uci(move.uci()), ours), board.san(move)
    board.push(move)
    return row | dict(zip(OF_MOVE, [True, move.uci(), san, action, board.fen()], strict=True))


def some_move(rng, fen, chess960):
    """In SAN or UCI. A third are from another board, or leave the king in check."""
    board = chess.Board(fen, chess960=chess960)
    legal, pseudo = list(board.legal_moves), list(board.pseudo_legal_moves)
    if legal and rng.random() < 0.67:
        return rng.choice([board.san, board.uci])(rng.choice(legal))
    square = rng.choice(chess.SQUARE_NAMES)
    return rng.choice(pseudo).uci() if pseudo and rng.random() < 0.5 else rng.choice("NRQ") + square


def assert_as_oracle(fens, moves, chess960=False):
    rows = rows_of(fens, moves, columns=[*ALL, "error"], chess960=chess960)
    for fen, move, row in zip(fens, moves, rows, strict=True):
        assert (row.pop("error") is None) == (row["valid"] and row["legal"]), (fen, move)
        assert row == by_oracle(fen, move, chess960), (fen, move)


def fens_in(name):
    lines = data_file(name).read_text("utf-8").splitlines()
    found = (re.match(r"(\S+/\S+ [wb] \S+ [-a-h][36]?( \d+ \d+)?)", line) for line in lines)
    return [match[0] for match in found if match]


@pytest.mark.parametrize("chess960", [False, True])
def test_positions_that_are_possible_or_not_against_python_chess(chess960):
    rng = random.Random(33)
    fens = [arbitrary_position(rng)[0] for _ in rounds(300)]
    rows = rows_of(fens, columns=["valid", "error"], chess960=chess960)
    for fen, row in zip(fens, rows, strict=True):
        assert row["valid"] == chess.Board(fen, chess960=chess960).is_valid(), fen
        assert row["valid"] or re.match(r"impossible position: \w", row["error"])
    fens = [fen for fen, row in zip(fens, rows, strict=True) if row["valid"]]
    fens += ["R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1", "7k/5Q2/8/8/8/8/8/K7 b - - 0 1"]
    fens += ["7k/8/8/8/8/8/8/KB6 w - - 0 1", "7k/8/8/8/8/8/8/KR6 w - - 150 99"]
    assert_as_oracle(fens, [some_move(rng, fen, chess960) for fen in fens], chess960)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    """openings/3moves_FRC-2000 perft/chess960 perft/double-checks perft/en-passant
    perft/perftsuite-pd tactics/mates2000 tactics/sts-v3 tactics/wac""".split(),
)
def test_real_suites_against_python_chess(name):
    rng, fens, chess960 = (
        random.Random(name),
        fens_in(f"{name}.epd"),
        bool(re.search("960|FRC", name)),
    )
    assert len(fens) > 100
    assert_as_oracle(fens, [some_move(rng, fen, chess960) for fen in fens], chess960)


@pytest.fixture(scope="module")
def played():
    """The positions of real games, each with the move that was made in it."""
    path = data_file("pgn/lichess-2025-05.pgn")
    return tables.moves(path, columns=["fen_before", "key_before", *OF_MOVE[1:4], "fen"]).read_all()


@pytest.mark.parametrize("notation", ["san", "uci"])
def test_the_answers_are_those_of_the_table_of_moves(played, notation):
    wanted = ["key", *OF_MOVE[1:]]
    answers = tables.positions(played["fen_before"], played[notation], columns=wanted, strict=True)
    assert answers.read_all().columns == played.columns[1:]
    made = batch.Boards.from_fens(played["fen_before"], threads=2)
    assert made.fens() == played["fen_before"].to_pylist()


@pytest.mark.slow
def test_real_games_against_python_chess(played):
    some = played.take(np.arange(0, len(played), 5))
    assert_as_oracle(some["fen_before"].to_pylist(), some["san"].to_pylist())


@pytest.mark.parametrize(
    ("fen", "cells", "san"),
    [
        (STARTING_FEN, "Nf3| Nf3\n|1. Nf3|1.Nf3|17. Nf3!?|nf3|♘f3|Ng1-f3|g1f3|G1F3|Nf3.", "Nf3"),
        (STARTING_FEN, "e4 {best by test}|e4 $1|e4 +=|e4 *|Pe4", "e4"),
        (BACK_RANK, "O-O|0-0|o-o|e1g1|e1h1|Kg1", "O-O"),
        (BACK_RANK, "Ra8|Ra8+|Ra8#|30. Ra8# 1-0", "Ra8#"),
        ("7k/P7/8/8/8/8/8/K7 w", "a8=Q|a8Q|a7a8q|a8=Q+", "a8=Q+"),
        ("7k/8/8/3pP3/8/8/8/K7 w - d6", "exd6|exd6 e.p.|e5d6", "exd6"),
    ],
)
@pytest.mark.parametrize("strict", [False, True])
def test_untidy_moves_are_legal(fen, cells, san, strict):
    cells = cells.split("|")
    rows = rows_of([fen] * len(cells), cells, columns=["legal", "san", "error"], strict=strict)
    assert rows == [{"legal": True, "san": san, "error": None}] * len(cells)


@pytest.mark.parametrize(
    ("cells", "error"),
    [
        ([None, "", " ", float("nan")], "the move is missing"),
        (["Nf6", "e5", "e2e5", "O-O", "0-0", "Ke2", "e2e4q"], "is not a legal move"),
        (["--", "0000", "Z0", "1. --"], "is a null move"),
        (["e4 e5", "e4 or d4", "e4 (d4)", "e4 {", "e4 --", "e4 1-0 e5"], "besides one move"),
        (["I play e4", "1-0", "{e4}", "1.", 7, '[FEN "8/8"] e4', "e" * 999], "is not a move in"),
    ],
)
@pytest.mark.parametrize("strict", [False, True])
def test_what_is_never_a_legal_move(cells, error, strict):
    for row in rows_of([STARTING_FEN] * len(cells), cells, strict=strict):
        assert error in row["error"] and len(row["error"]) < 200
        assert [row[name] for name in ["valid", *OF_MOVE]] == [True, False, *[None] * 4]


@pytest.mark.parametrize(
    ("cell", "error"),
    [
        ("Rxa7", "'Rxa7' is marked as a capture, but takes nothing"),
        ("Ra7+", "'Ra7+' is marked as a check, but gives none"),
        ("O-O+", "'O-O+' is marked as a check, but gives none"),
        ("Ra7#", "'Ra7#' is marked as mate, but is not"),
        ("Ra7 $1 #", "'Ra7 $1 #' is marked as mate, but is not"),
    ],
)
def test_a_false_mark_is_refused_only_when_strict_as_in_games(cell, error):
    game = pa.table({"start": [BACK_RANK], "text": [cell]})
    for strict in False, True:
        (row,) = rows_of([BACK_RANK], [cell], strict=strict)
        assert (row["legal"], row["error"]) == ((False, error) if strict else (True, None))
        games = tables.games(game, movetext="text", fen="start", columns=["error"], strict=strict)
        assert games.read_all()["error"].null_count == row["legal"]


def test_boards_and_moves_may_stand_for_their_texts():
    (row,) = rows_of([Board(BACK_RANK)], [Move.from_uci("a1a8")])
    assert row["valid"] and row["san"] == "Ra8#"


def test_an_ambiguous_move():
    (row,) = rows_of(["7k/8/8/8/8/8/K7/R6R w"], ["Rd1"])
    assert not row["legal"] and "'Rd1' is ambiguous" in row["error"]


def test_a_bad_fen_is_its_rows_error():
    fens = [None, "", "8/8", "8/8/8/8/8/8/8/K7 w - - 0 1", KIWIPETE.replace(" ", "\xa0")]
    missing, empty, short, kingless, pasted = rows_of(fens, ["Kb2"] * 4 + ["O-O"])
    assert missing["error"] == "the FEN is missing" and "it is empty" in empty["error"]
    assert short == dict.fromkeys(short) | {
        "valid": False,
        "legal": False,
        "error": "invalid fen: the placement must have 8 ranks: '8/8'",
    }
    assert kingless["error"] == "impossible position: Black has no king"
    assert (kingless["valid"], kingless["material"], kingless["san"]) == (False, "Kv", "Kb2")
    assert [pasted] == rows_of([KIWIPETE], ["O-O"]) and pasted["error"] is None


def test_chess960_is_declared_so_that_false_castling_rights_are_found():
    (row,) = rows_of([CHESS960], ["O-O"])
    assert not row["valid"] and not row["legal"] and "pass chess960=True" in row["error"]
    (row,) = rows_of([CHESS960], ["O-O"], chess960=True)
    assert (row["error"], row["uci"]) == (None, "f1g1")


FENS = [STARTING_FEN, KIWIPETE, None, BACK_RANK, "nonsense"]
MOVES = ["e4", None, "e4", "Ra8#", "e4"]


def duckdb_column(values):
    import duckdb

    return duckdb.from_arrow(pa.table({"cell": values}))


def column_of(kind, values):
    package, _, layout = kind.partition(" ")
    if package in ("pandas", "polars", "duckdb"):
        needs(package)
    return {
        "list": lambda: values,
        "iterator": lambda: iter(values),
        "numpy": lambda: np.array(values if layout else [v or "" for v in values], layout or None),
        "arrow": lambda: pa.array(["", *values], getattr(pa, layout)())[1:],
        "chunks": lambda: pa.chunked_array([values[:1], [], values[1:]]).dictionary_encode(),
        "reader": lambda: pa.table({"cell": values}).to_reader(2),
        "pandas": lambda: __import__("pandas").Series(values, range(len(values), 0, -1), layout),
        "polars": lambda: (
            (polars := __import__("polars")).Series(values).cast(vars(polars)[layout])
        ),
        "duckdb": lambda: duckdb_column(values),
    }[package]()


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "kind",
    """list, iterator, numpy, numpy object, arrow string, arrow large_string, arrow string_view,
    arrow binary, chunks, reader, pandas object, pandas string, pandas category, polars String,
    polars Categorical, duckdb""".replace("\n   ", "").split(", "),
)
def test_every_kind_of_column(kind, monkeypatch):
    monkeypatch.setattr(columns, "SLICE_BYTES", 100)
    names = ["valid", "key", "legal", "fen_after"]
    expected = [rows_of([f], [m], columns=names)[0] for f, m in zip(FENS, MOVES, strict=True)]
    assert [row["legal"] for row in expected] == [True, False, False, True, False]
    assert rows_of(column_of(kind, FENS), column_of(kind, MOVES), columns=names) == expected
    assert rows_of(column_of(kind, FENS), MOVES, columns=names, threads=2) == expected
    alone = rows_of(column_of(kind, FENS), columns=["key"])
    assert alone == [{"key": row["key"]} for row in expected]
    if kind != "arrow binary":
        assert batch.Boards.from_fens(column_of(kind, FENS[:2] * 3)).fens() == FENS[:2] * 3
    with pytest.raises(ValueError, match=r"fens\[2\]: .*(missing|empty)"):
        batch.Boards.from_fens(column_of(kind, FENS), threads=2)
    with pytest.raises(ValueError, match=r"fens\[6\]: .*8 ranks"):
        batch.Boards.from_fens(column_of(kind, [*FENS[:2] * 3, "8/8"]))


def test_from_fens_names_the_row_of_whatever_it_refuses():
    with pytest.raises(ValueError, match=r"fens\[7\]: the FEN is missing"):
        batch.Boards.from_fens([KIWIPETE] * 7 + [float("nan")])
    with pytest.raises(TypeError, match=r"fens\[300\]: expected str, not int"):
        batch.Boards.from_fens([KIWIPETE] * 300 + [5])
    with pytest.raises(ValueError, match="expected one column, not a table of a, b"):
        batch.Boards.from_fens(pa.table({"a": FENS, "b": MOVES}))
    pasted = pa.array([KIWIPETE.replace(" ", "\xa0"), CHESS960])
    assert batch.Boards.from_fens(pasted, chess960=True).fens() == [KIWIPETE, CHESS960]
    assert len(batch.Boards.from_fens(pasted[:0])) == 0


@pytest.mark.unsanitized
@pytest.mark.parametrize("kind", ["dict", "parquet", "csv", "pandas", "polars", "duckdb"])
def test_a_table_with_its_columns_named(kind, tmp_path):
    named = {"Id": list("abcde"), "FEN": FENS, "answer": MOVES}
    source = tmp_path / f"answers.{kind}"
    if kind == "parquet":
        pyarrow.parquet.write_table(pa.table(named), source)
    elif kind == "csv":
        with source.open("w", newline="") as file:
            csv.writer(file).writerows([named, *zip(*named.values(), strict=True)])
    elif kind == "dict":
        source = named
    else:
        needs(kind)
        package = __import__(kind)
        source = (
            package.from_arrow(pa.table(named)) if kind == "duckdb" else package.DataFrame(named)
        )
    assert rows_of(source, "answer", fen="FEN") == rows_of(FENS, MOVES)
    rows = rows_of(source, "answer", fen="FEN", columns=["Id", "legal"])
    assert [row["Id"] for row in rows if row["legal"]] == ["a", "d"]
    with pytest.raises(ValueError, match=r'with fen="FEN".*choose from Id, FEN, answer'):
        tables.positions(source)
    with pytest.raises(ValueError, match="no column 'reply'; choose from Id, FEN, answer"):
        tables.positions(source, "reply", fen="FEN")


def test_a_torn_line_of_a_csv_file_is_its_rows_error(tmp_path):
    (path := tmp_path / "torn.csv").write_text(f"fen,move\n{KIWIPETE},a3,a4\n{KIWIPETE},a3\n")
    torn, whole = rows_of(path, "move", fen="fen")
    assert "line 2" in torn["error"] and not torn["valid"] and whole["legal"]


@pytest.mark.unsanitized
def test_a_bad_row_does_not_make_pandas_round_the_keys():
    needs("pandas")
    frame = tables.positions(FENS, MOVES).read_pandas()
    assert list(frame["key"].dropna()) == [Board(FENS[row]).key for row in (0, 1, 3)]
    assert frame["action"].dtype.kind == "i" and frame["legal"].mean() == 0.4


@pytest.mark.parametrize(
    ("given", "options", "error", "message"),
    [
        ([FENS], {"columns": ["check"]}, ValueError, "no column 'check'; choose from valid, "),
        ([FENS], {"columns": ["san"]}, ValueError, "san needs moves"),
        ([FENS], {"columns": "key"}, TypeError, "list of names"),
        ([FENS], {"columns": ["key", "key"]}, ValueError, "twice"),
        ([FENS], {"strict": True}, ValueError, "pass moves="),
        ([FENS], {"threads": 0}, ValueError, "threads"),
        ([FENS, MOVES[1:]], {}, ValueError, "5 FENs, but 4 moves"),
        ([FENS, "e4"], {}, TypeError, "a column of moves"),
        ([pa.array(FENS), "e4"], {}, TypeError, "a column of moves"),
        ([KIWIPETE], {}, TypeError, "a column of FENs"),
        ([None], {}, TypeError, "a column of FENs"),
        ([{"f": FENS}, MOVES], {"fen": "f"}, TypeError, "the name of a column"),
        ([pa.array([{"a": 1, "b": 2}])], {}, ValueError, "one column"),
        (["absent.csv"], {"fen": "FEN"}, FileNotFoundError, "absent.csv"),
    ],
)
def test_what_is_refused_before_reading(given, options, error, message):
    with pytest.raises(error, match=message):
        tables.positions(*given, **options)


def test_no_rows():
    table = tables.positions([], []).read_all()
    assert (len(table), table.schema.names[-5:]) == (0, OF_MOVE)


def damaged(rng, cell):
    place = rng.randrange(len(cell) + 1)
    stray = rng.choice(["{", "(", "[", '"', ";", "\n", "\0", "é", "\udc80", "/", "9", " 1-0 ", "k"])
    return rng.choice(
        [
            *[cell[:place] + stray + cell[place + cut :] for cut in (0, 1)],
            *[cell[:place], cell * 2, stray * 3000, rng.randbytes(9)],
            *[None, float("nan"), rng.randrange(99), [cell]],
        ]
    )


def test_damaged_cells_change_no_other_row(played, monkeypatch):
    monkeypatch.setattr(columns, "SLICE_BYTES", 5000)
    rng = random.Random(33)
    for _ in rounds(15):
        some, strict = played.slice(rng.randrange(len(played) - 300), 300), rng.random() < 0.5
        cells = [some["fen_before"].to_pylist(), some["san"].to_pylist()]
        before, hit = rows_of(*cells, strict=strict), rng.sample(range(300), 60)
        for row in hit:
            column = rng.choice(cells)
            column[row] = damaged(rng, column[row])
        after = rows_of(*cells, strict=strict)
        changed = {row for row in range(300) if after[row] != before[row]}
        assert len(changed) > 30 and changed <= set(hit)
        assert all((row["error"] is None) == (row["valid"] and row["legal"]) for row in after)
