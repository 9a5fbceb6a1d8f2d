"""Lists of openings, and the names that they give to boards and games."""

import csv
import gzip
import io
import pickle
import re
import types
from pathlib import Path

import chess
import chess.pgn
import pytest
from support import data_file, missing

from chesscore import Board, pgn, variant
from chesscore.pgn import Opening, Openings

TSV = """\
eco\tname\tpgn
B00\tKing's Pawn Game\t1. e4
C44\tKing's Knight Opening: Normal Variation\t1. e4 e5 2. Nf3 Nc6
C60\tRuy Lopez\t1. e4 e5 2. Nf3 Nc6 3. Bb5
D80\tGrünfeld Defense: Main Line, Early\t1. d4 Nf6 2. c4 g6 3. Nc3 d5
"""
ECO_PGN = """\
{ Put together for this test. }

[ECO "B00"] [Opening "King's Pawn Game"]
1. e4 *

[ECO "C44"] [Opening "King's Knight Opening"] [Variation "Normal Variation"]
1. e4 e5 2. Nf3 Nc6 *

[Site "C60"] [White "Ruy Lopez"]
1. e4 e5 2. Nf3 Nc6 3. Bb5

[ECO "D80"] [Opening "Grünfeld Defense"] [Variation "Main Line"] [SubVariation "Early"]
1. d4 Nf6 2. c4 g6 3. Nc3 d5 *
"""
ROWS = [line.split("\t") for line in TSV.splitlines()]
PAWN, KNIGHT, LOPEZ, GRUENFELD = NAMES = [Opening(*row[:2]) for row in ROWS[1:]]


def after(moves, kind=Board):
    board = kind()
    for move in re.sub(r"\d+\.", "", moves).split():
        board.push_san(move)
    return board


def written(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def assert_whole(openings):
    assert list(openings) == NAMES
    assert [openings.at(after(row[2])) for row in ROWS[1:]] == NAMES


@pytest.fixture
def openings(tmp_path):
    return Openings.load(written(tmp_path, "list.tsv", TSV))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.tsv", TSV),
        ("windows.tsv", "\ufeff" + TSV.replace("\n", "\r\n\r\n")),
        ("joined.tsv", TSV.replace("C60", "eco\tname\tpgn\nC60")),
        ("capitals.tsv", TSV.replace("eco\tname\tpgn", "ECO\tOpening\tMoves").replace("C6", "c6")),
        ("commas.csv", as_csv([*ROWS, ["", "", ""]])),
        ("semicolons.csv", as_csv(ROWS, delimiter=";", quoting=csv.QUOTE_ALL)),
        ("reordered.tsv", as_csv([[row[2], "epd", *row[:2]] for row in ROWS], delimiter="\t")),
        ("uci.tsv", TSV.replace("1. e4\n", "e2e4\n")),
        ("eco.pgn", ECO_PGN),
        ("players.pgn", ECO_PGN.replace("[Site", '[Black "?"] [Result "*"] [ECO')),
        (
            "parts.tsv",
            TSV.replace("pgn", "pgn\tVariation")
            .replace(": Normal Variation", "")
            .replace("Nc6\n", "Nc6\tNormal Variation\n"),
        ),
        ("ECO.PGN", "\ufeff" + ECO_PGN.replace("\n", "\r\n")),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_every_form_of_a_list_reads_alike(tmp_path, name, text):
    assert_whole(Openings.load(written(tmp_path, name, text)))


def test_a_list_in_parts_compressed_or_in_another_encoding(tmp_path):
    parts = [
        written(tmp_path, f"{letter}.tsv", as_csv([ROWS[0], row], delimiter="\t"))
        for letter, row in zip("abcd", ROWS[1:], strict=True)
    ]
    written(tmp_path, "README.md", "These are openings.")
    assert_whole(Openings.load(parts))
    assert_whole(Openings.load(str(tmp_path)))
    (tmp_path / "eco.pgn.gz").write_bytes(gzip.compress(ECO_PGN.encode()))
    assert_whole(Openings.load(tmp_path / "eco.pgn.gz"))
    for name, text in ("old.tsv", TSV), ("old.pgn", ECO_PGN):
        path = written(tmp_path, name, text, "latin-1")
        assert_whole(Openings.load(path, encoding="latin-1"))
        with pytest.raises(UnicodeError, match=r"line \d+.*encoding="):
            Openings.load(path)


def test_the_first_line_to_reach_a_position_names_it(tmp_path):
    own = written(tmp_path, "own.tsv", "eco\tname\tpgn\nC60\tSpanish\t1. Nf3 Nc6 2. e4 e5 3. Bb5")
    openings = Openings.load([own, written(tmp_path, "list.tsv", TSV)])
    assert len(openings) == 4
    assert openings.at(after(ROWS[3][2])) == ("C60", "Spanish")


def test_a_board_has_the_last_name_on_its_way(openings):
    board = after("Nf3 Nc6 e4 e5 Bb5 a6 Ba4")
    assert (openings.name(board), openings.at(board)) == (LOPEZ, None)
    assert len(board.move_stack) == 7
    assert openings.name(after("e4 c5")) == PAWN
    assert openings.name(Board(after("c4 g6 Nc3 Nf6 d4 d5").fen())) == GRUENFELD
    assert openings.name(Board(board.fen())) is None
    assert openings.name(Board()) is None
    assert_whole(pickle.loads(pickle.dumps(openings)))


def test_the_same_men_are_not_always_the_same_position(openings):
    assert openings.name(after("e3 Nf6 e4 Ng8")) is None  # White is to move
    assert openings.at(after("e4 e5 Ke2 Ke7 Ke1 Ke8 Nf3 Nc6")) is None  # neither side can castle
    assert openings.name(after("e4", variant.AtomicBoard)) is None


def test_a_game_is_named_by_its_main_line_and_a_node_by_the_way_there(openings):
    game = pgn.read_game(io.StringIO("1. e4 (1. d4 Nf6 2. c4 g6 3. Nc3 d5) e5 2. Nf3 Nc6 3. a3"))
    assert openings.name(game) == KNIGHT
    assert openings.name(game[0]) == PAWN
    assert openings.name(game[1]) is None
    assert openings.name(game[1].end()) == GRUENFELD


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tsv", "", "a.tsv has no opening"),
        ("a.tsv", "eco\tname\tpgn\n", "a.tsv has no opening"),
        ("a.tsv", TSV.replace("pgn", "line"), "line 1: expected the headings eco, name and pgn"),
        ("a.txt", ECO_PGN, r"line 1: .* ends in \.pgn"),
        ("a.tsv", TSV.replace("Bb5", "Bb6"), r"a.tsv, line 4: .*Bb6"),
        ("a.tsv", TSV.replace("C60", "Z60"), "line 4: expected an ECO code .* not 'Z60'"),
        ("a.tsv", TSV.replace("Ruy Lopez", ""), "line 4: the opening has no name"),
        ("a.tsv", TSV.replace("Ruy Lopez\t", ""), "line 4: it has 2 cells, under 3 headings"),
        ("a.tsv", TSV.replace("Ruy", '"Ruy'), "line 4: a cell's quotes are wrong"),
        ("a.tsv", TSV.replace("1. e4\n", "*\n"), "line 2: .*moves"),
        ("a.tsv", TSV.replace("1. e4\n", "1. e4 1-0 1. d4 0-1\n"), "line 2: "),
        ("a.csv", TSV.replace("\t", ","), "line 5: it has 4 cells, under 3 headings"),
        ("a.pgn", ECO_PGN.replace("[Site", '[Result "1-0"] [ECO'), "game 3.* an Opening tag"),
        ("a.pgn", ECO_PGN.replace("Bb5", "Bb6"), "a.pgn, game 3, line 10: .*Bb6"),
        ("a.pgn", ECO_PGN.replace('[ECO "C44"]', ""), "game 2, line 6: .* needs an ECO tag"),
        ("a.pgn", ECO_PGN.replace("1. e4 *", "Nf3 Nf6 Ng1 Ng8 " * 26), "game 1.* is a game"),
        ("a.pgn", ECO_PGN.replace("[Site", '[Variant "Atomic"] [Site'), "game 3.* standard chess"),
    ],
    ids=lambda value: value if len(value) < 60 else "",
)
def test_a_bad_list_is_refused_with_the_place(tmp_path, name, text, message):
    with pytest.raises(ValueError, match=message):
        Openings.load(written(tmp_path, name, text))


def test_wrong_arguments(openings, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(ValueError, match=r"has no \.tsv file"):
        Openings.load(tmp_path / "empty")
    with pytest.raises(FileNotFoundError):
        Openings.load(tmp_path / "absent.tsv")
    with pytest.raises(TypeError, match=r"Openings\.load"):
        Openings("list.tsv")
    with pytest.raises(TypeError, match="save the table as CSV"):
        Openings.load(types.SimpleNamespace(columns=ROWS[0]))
    for method in openings.name, openings.at:
        with pytest.raises(TypeError, match="not str"):
            method("1. e4")


def games_by_oracle(path):
    with path.open(encoding="utf-8") as file:
        yield from iter(lambda: chess.pgn.read_game(file), None)


def lichess_list_by_oracle():
    path = data_file("openings/lichess-openings.tsv")
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]
    return path, [(after(moves, chess.Board).epd(), (eco, name)) for eco, name, moves in rows]


def eco_pgn_by_oracle():
    if not (path := Path("/usr/share/pgn-extract/eco.pgn")).exists():
        missing("pgn-extract's eco.pgn is not installed")
    entries = []
    for line in games_by_oracle(path):
        name = ": ".join(filter(None, map(line.headers.get, ["Opening", "Variation"]))).strip()
        if "ECO" in line.headers:
            entries.append((line.end().board().epd(), (line.headers["ECO"], name)))
    return path, entries


@pytest.mark.slow
@pytest.mark.parametrize("read", [lichess_list_by_oracle, eco_pgn_by_oracle])
def test_real_lists_against_python_chess(read):
    path, entries = read()
    openings, names = Openings.load(path), dict(reversed(entries))
    assert len(openings) == len(names) > 2000
    assert {epd: openings.at(Board(epd)) for epd in names} == names
    games = data_file("pgn/lichess-2025-05.pgn")
    for ours, theirs in zip(pgn.read_games(games), games_by_oracle(games), strict=True):
        board, expected = theirs.board(), None
        for move in theirs.mainline_moves():
            board.push(move)
            expected = names.get(board.epd(), expected)
        assert openings.name(ours) == expected
