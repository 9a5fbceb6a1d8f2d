"""One game a row: tables as the source of games."""

import csv
import datetime
import gzip
import io
import itertools
import json
import random
import re
import zipfile

import pytest
from support import PGN_FILES, data_file, needs, rounds

needs("pyarrow")

import pyarrow as pa  # noqa: E402
import pyarrow.parquet as parquet  # noqa: E402

from chesscore import batch, pgn, tables  # noqa: E402
from chesscore._io import columns as slicing  # noqa: E402
from chesscore._io import table_files  # noqa: E402
from chesscore.pgn._door import read_blocks  # noqa: E402
from chesscore.tables._schema import MOVE_TYPES  # noqa: E402

TAGS = "Event Date White WhiteElo WhiteRatingDiff UTCTime ECO TimeControl".split()
GAME_COLUMNS = ["game", *TAGS, "year", "result", "plies", "legal_plies", "moves", "final_fen"]
MATE = "1. f3 e5 2. g4 Qh4# 0-1"
ROOKS = "4k3/8/8/8/8/8/8/R3K2R w KQ - 0 30"
PUZZLES = f"""PuzzleId,FEN,Moves,Rating,Themes
00a,{ROOKS},e1g1 e8e7,1500,endgame short
00b,{ROOKS},a1a8 e8e7 h1h7,2100,endgame long
"""


def rows(source, *columns, table=tables.games, movetext="m", **options):
    found = table(source, columns=columns, movetext=movetext, **options).read_all()
    found.validate(full=True)
    return [tuple(row.values()) if len(row) > 1 else row[columns[0]] for row in found.to_pylist()]


def whole_games(path):
    return [block.text(index) for block in read_blocks(path) for index in range(len(block))]


def as_table(path):
    """A column for each tag, and one for what follows the tags."""
    headers = list(pgn.iter_headers(path))
    names = sorted({*TAGS, *(name for tags in headers for name in tags)})
    cells = [re.sub(r'(?m)^\W*\[\w+ ".*\n', "", f"{game}\n") for game in whole_games(path)]
    return pa.table(
        {name: pa.array([tags.get(name) for tags in headers], pa.string()) for name in names}
        | {"m": [cell.strip() or "*" for cell in cells]}
    )


@pytest.fixture(scope="module")
def lichess():
    return as_table(data_file("pgn/lichess-2025-05.pgn"))[:60]


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name in ("carlsen", "ecc2018-clocks")))
        for name in PGN_FILES
    ],
)
def test_a_file_as_a_column_gives_the_files_rows(name):
    path = data_file(f"pgn/{name}.pgn")
    sources = [as_table(path), {"m": whole_games(path)}]
    for table, columns in (tables.games, GAME_COLUMNS), (tables.moves, ["game", *MOVE_TYPES]):
        expected = table(path, columns=columns).read_all()
        for source in sources:
            assert table(source, movetext="m", columns=columns).read_all().equals(expected)
    expected, found = batch.read_moves(path), batch.read_moves(sources[0], movetext="m")
    assert (found.moves == expected.moves).all() and (found.results == expected.results).all()


DAMAGE = [
    *'{ } ( ) [ ] " ; % < $ * \\ \0 \r b Z0 1-0 1. ½ \ufeff'.split(" "),
    *["\n\n", f'\n[FEN "{ROOKS}"]\n', '\n\n[Event "x"]\n\n1. d4 ', "{ [%clk "],
]


def damaged(cell, rng):
    cell, at = cell or "", rng.randrange(len(cell or "") + 1)
    piece = rng.choice(DAMAGE)
    return rng.choice(
        [None, "", cell[:at], piece + cell, cell + piece, cell[:at] + piece + cell[at:]]
    )


@pytest.mark.parametrize("kind", ["arrow", "csv"])
def test_damaged_cells_change_no_other_row(lichess, kind, monkeypatch):
    monkeypatch.setattr(slicing, "SLICE_BYTES", 20_000)
    sound = lichess[:30].to_pydict() | {"FEN": [None] * 30, "Variant": [None] * 30}

    def read(cells, strict):
        def source():
            if kind == "arrow":
                return pa.table(cells)
            csv.writer(text := io.StringIO()).writerows([cells, *zip(*cells.values(), strict=True)])
            return io.StringIO(text.getvalue(), newline="")

        games = rows(source(), *GAME_COLUMNS, "error", strict=strict)
        moves = rows(source(), "game", "key", "spent", table=tables.moves, strict=strict)
        lines = {game: list(line) for game, line in itertools.groupby(moves, lambda row: row[0])}
        return [(game, lines.get(game[0])) for game in games]

    expected, errors = read(sound, False), 0
    for seed in rounds(8):
        rng, cells = random.Random(seed), {name: list(column) for name, column in sound.items()}
        hit = rng.sample(range(30), 15)
        for row in hit:
            name = rng.choice(["m"] * 5 + ["White", "Result", "FEN", "Variant", "TimeControl"])
            cells[name][row] = damaged(cells[name][row], rng)
        found = read(cells, strict=seed % 2)
        assert [game[0] for game, _ in found] == list(range(30))
        assert all(found[row] == expected[row] for row in range(30) if row not in hit)
        errors += sum(game[-1] is not None for game, _ in found)
    assert errors > 3 * len(rounds(8))


@pytest.mark.parametrize(
    ("cell", "legal", "cause"),
    [
        (None, 0, "the cell for the moves is empty"),
        (" \n", 0, "the cell for the moves is empty"),
        ('{"move": "e4"}', 0, "has only a comment or stray marks"),
        ("<e4 e5>\n-----\n; e4", 0, "has only a comment or stray marks"),
        ("e4 e5 Ke3 Nc6", 2, "illegal san: 'Ke3'"),
        ("e2e4 e7e5 e4e5", 2, "illegal san: 'e4e5'"),
        ("1. e4 { e5 2. Nf3", 1, "a comment is never closed"),
        ("e4 e5 1-0 d4 d5 1-0", 2, "moves from 'd4' on follow the result"),
        ("e4 e5 * (d5) d4", 2, "moves from 'd4' on follow the result"),
        ("1. e4 e5 1-0\n\n1. d4 d5 1-0", 2, "follow the result"),
        ("['e4', 'e5']", 0, "is not of the form"),
        ("I would play e4", 0, "invalid san: 'I'"),
        ("23. e4", 0, "has no FEN tag"),
    ],
)
def test_a_bad_row_says_why_and_how_far_it_got(cell, legal, cause):
    source = {"m": ["d4", cell, "c4 c5"], "White": ["a", "b", "c"]}
    first, bad, last = rows(source, "game", "White", "plies", "legal_plies", "error")
    assert (first, last) == ((0, "a", 1, 1, None), (2, "c", 2, 2, None))
    assert bad[:4] == (1, "b", None, legal)
    assert bad[4].startswith("the table, row 1: ") and cause in bad[4]
    assert batch.Boards.from_pgn(source, movetext="m").errors == [bad[4]]


def test_a_cell_beyond_the_limit_is_its_rows_error():
    errors = rows({"m": ["e4" + " " * (16 << 20), "e4"]}, "error")
    assert "longer than the limit of 16 MB" in errors[0] and errors[1] is None


def test_every_way_of_writing_a_game():
    cells = [
        MATE,
        "f3 e5 g4 Qh4",
        "f2f3 e7e5 g2g4 d8h4",
        "1.f2f3 e5\r2.g4 Qh4#\r\n",
        "f3, e5, g4, Qh4",
    ]
    assert rows({"m": cells}, "moves") == ["f2f3 e7e5 g2g4 d8h4"] * len(cells)
    assert rows({"m": ["Sf3 Sf6"]}, "moves", pieces="KDTLS") == ["g1f3 g8f6"]


@pytest.mark.parametrize(
    ("cell", "legal", "cause"),
    [
        ("e4 -- d4", 1, "'--' is a null move"),
        ("e2e4 0000", 1, "'0000' is a null move"),
        ("e4 e5 Nxf3", 2, "'Nxf3' is marked as a capture"),
        ("e4 e5 N×f3", 2, "is marked as a capture"),  # noqa: RUF001
        ("e4+", 0, "'e4+' is marked as a check"),
        ("e2e4++", 0, "is marked as a check"),
        ("e4!+ e5", 0, "is marked as a check"),
        ("e4 e5 #", 1, "is marked as mate"),
        ("e4 f5 Qh5#", 2, "'Qh5#' is marked as mate"),
        ("e4 f5 Qh5#1-0", 2, "is marked as mate"),
        ("e4 e5 Nf3$1#", 2, "is marked as mate"),
        ("e4 e5 Nf3 {so} +", 2, "is marked as a check"),
        ("e4 e5 Nf3±, #", 2, "is marked as mate"),
        ("e4 a6 e5 d5 exd6 e.p.#", 4, "is marked as mate"),
        ("1-0", 0, "the cell has no move"),
        ("1. {I win} *", 0, "the cell has no move"),
        ('[Result "0-0"] 0-0', 0, "the cell has no move"),
        ("e4 (d4+) e5", 1, "is marked as a check"),
        (f'[FEN "{ROOKS}"] Ra2', 0, "may not choose its own start"),
    ],
)
def test_strict_refuses_what_could_game_a_reward(cell, legal, cause):
    assert rows({"m": [cell]}, "error") == [None]
    ((found, error),) = rows({"m": [cell]}, "legal_plies", "error", strict=True)
    assert found == legal and cause in error
    assert batch.Boards.from_pgn({"m": [cell]}, movetext="m", strict=True).errors == [error]


def test_strict_allows_true_marks_and_missing_ones():
    cells = [MATE, "f3 e5 g4 Qh4+", "e4 a6 e5 d5 exd6 e.p.", "e4 d5 ed5 Qd5", "e4+- e5 =+ d4+/-"]
    cells += ["e4 {x + #} $1 +- e5", "f3 e5 g4 Qh4 {mate} #"]
    assert rows({"m": cells}, "error", strict=True) == [None] * len(cells)
    assert rows(io.StringIO('[White "a"]\n\n1-0'), "error", movetext=None, strict=True) == [None]
    path = data_file("pgn/z0-null.pgn")
    assert "null move" in rows(path, "error", movetext=None, strict=True)[0]


def test_the_start_comes_from_a_column():
    cells = ["30. O-O", "O-O", "O-O", f'[FEN "{ROOKS}"] e4', "e4"]
    source = {"m": cells, "start": [ROOKS, None, "8/8", ROOKS.replace(" w", " b"), ""]}
    errors = rows(source, "error", fen="start")
    assert errors[0] is None and "cell in start is empty" in errors[1] and "row 2" in errors[2]
    assert "illegal san: 'e4'" in errors[3] and "cell in start is empty" in errors[4]
    # As a tag, FEN may be missing, and a column in lower case is no such tag.
    assert rows({"m": ["O-O", "e4", "e4"], "FEN": [ROOKS, None, ""]}, "plies") == [1, 1, 1]
    assert rows({"m": ["e4"], "fen": [ROOKS]}, "plies", "fen", where=bool) == [(1, ROOKS)]


LAYOUTS = {
    "view": lambda cells: pa.array(cells, pa.string_view()),
    "large": lambda cells: pa.array(cells, pa.large_string()),
    "bytes": lambda cells: pa.array(cells, pa.binary()),
    "dictionary": lambda cells: pa.array(cells).dictionary_encode(),
    "chunks": lambda cells: pa.chunked_array([cells[:2], [], cells[2:]], pa.string()),
    "list": lambda cells: pa.array([cell and cell.split() for cell in cells]),
    "large list": lambda cells: pa.array(
        [cell and cell.split() for cell in cells], pa.large_list(pa.string_view())
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_of_a_column(layout, monkeypatch):
    monkeypatch.setattr(slicing, "SLICE_BYTES", 16)
    table = pa.table({"m": layout(["a3", MATE, None, "e4", MATE]), "W": layout([*"abcde"])})[1:]
    assert rows(table, "game", "plies", where="W!=d") == [(0, 4), (1, None), (3, 4)]
    assert rows(table["m"], "plies", movetext=None) == [4, None, 1, 4]


def from_pandas(table):
    needs("pandas")
    return table.to_pandas().set_index("Site")


def from_polars(table):
    needs("polars")
    import polars

    return polars.from_arrow(table).with_columns(polars.col("White").cast(polars.Categorical))


def from_duckdb(table):
    needs("duckdb")
    import duckdb

    return duckdb.connect().from_arrow(table)


@pytest.mark.unsanitized
@pytest.mark.parametrize("convert", [from_pandas, from_polars, from_duckdb, pa.Table.to_reader])
def test_each_library_is_a_source(lichess, convert):
    path, where = data_file("pgn/lichess-2025-05.pgn"), "elo>1500 and TimeControl.increment=0"
    expected = rows(path, *GAME_COLUMNS, movetext=None, where=where)
    found = rows(convert(lichess), *GAME_COLUMNS, where=where, threads=2)
    assert len(found) > 10 and found == [row for row in expected if row[0] < len(lichess)]
    boards = batch.Boards.from_pgn(convert(lichess), movetext="m", where=where)
    assert len(boards) == sum(row[GAME_COLUMNS.index("plies")] for row in found)
    assert boards.ratings[0, 0] == found[0][GAME_COLUMNS.index("WhiteElo")]


@pytest.mark.unsanitized
def test_odd_objects_in_a_frame_stay_in_their_rows():
    needs("pandas")
    import pandas

    cells = [5, "e4", float("nan"), ["d4", "d5"], "\ud800", b"c4", {"move": "e4"}]
    frame = pandas.DataFrame({"m": pandas.Series(cells, dtype=object), "x": object(), "z": 1j})
    assert rows(frame, "legal_plies") == [0, 1, 0, 2, 0, 1, 0]
    assert rows(frame.m, "legal_plies", movetext=None) == [0, 1, 0, 2, 0, 1, 0]
    assert len(tables.games(frame, movetext="m").read_all()) == len(cells)
    assert rows(frame.m.to_numpy(), "legal_plies", movetext=None) == [0, 1, 0, 2, 0, 1, 0]
    assert rows({"m": ["e4"] * 2001, "note": [1] * 2000 + ["x"]}, "note")[-2:] == ["1", "x"]
    paths = pandas.Series([str(data_file("pgn/uci-moves.pgn"))])
    assert rows(paths, "plies", movetext=None) == rows(paths[0], "plies", movetext=None)


@pytest.mark.parametrize("first", [5, 0.5, True, [1], {"a": 1}, datetime.date(2020, 1, 1), None])
@pytest.mark.parametrize("last", ["e4 e5", ["e4", "e5"]])
def test_a_thousand_odd_cells_do_not_hide_the_next(first, last):
    cells = [first] * 1001 + [last, first]
    assert slicing.as_text(slicing.as_column(cells))[1001].as_py() == "e4 e5"


def test_lichesss_parquet_with_its_types(tmp_path):
    table = pa.table(
        {
            "WhiteElo": pa.array([1500, None], pa.int16()),
            "UTCDate": [datetime.date(2013, 1, 2), datetime.date(2014, 3, 4)],
            "UTCTime": pa.array([datetime.time(23, 1, 3), None], pa.time32("ms")),
            "Result": ["0-1", "½-½"],
            "movetext": [MATE, "1. e4 { [%clk 0:03:00] }"],
        }
    )
    for month in "02", "01":
        (tmp_path / f"month={month}").mkdir()
        parquet.write_table(table, tmp_path / f"month={month}" / "part.parquet", row_group_size=1)
    (tmp_path / "README.md").write_text("no table")
    columns, first = ["game", "WhiteElo", "Date", "UTCTime"], datetime.date(2013, 1, 2)
    found = rows(tmp_path, *columns, movetext="movetext", where="year<2014 and UTCTime>=23:00")
    assert found == [(game, 1500, first, datetime.time(23, 1, 3)) for game in (0, 2)]
    assert rows(tmp_path, "game", movetext="movetext", where="Result=1/2-1/2") == [1, 3]
    assert rows(tmp_path, "game", movetext="movetext", unique=True) == [0, 1]
    assert rows(tmp_path, "clock", table=tables.moves, movetext="movetext")[4] == 180
    error = rows(tmp_path, "error", movetext="Result", fen="movetext")[3]
    assert re.search(r"month=02.part.parquet, row 1 \(game 3\): ", error)


def test_kaggles_columns_keep_their_types_and_stand_in_for_tags():
    source = {
        "id": [2**60 + 1, 7],
        "rated": [True, False],
        "winner": ["black", "draw"],
        "white_rating": [1500.0, float("nan")],
        "black_rating": [1191, 1200],
        "moves": ["f3 e5 g4 Qh4#", "d4"],
        "themes": [["mate"], None],
        "game": ["x", "y"],
    }
    assert tables.games(source, movetext="moves").read_all().to_pylist()[0] == {
        "game": 0,
        **{name: column[0] for name, column in source.items() if name not in ("moves", "game")},
        "result": "0-1",
        "plies": 4,
        "legal_plies": 4,
        "moves": "f2f3 e7e5 g2g4 d8h4",
        "final_fen": "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3",
        "error": None,
    }
    for where in "rated=False", "black_rating>=1200", {"id": 7}, lambda tags: tags["id"] == "7":
        found = rows(
            source, "game", "id", "themes", table=tables.moves, movetext="moves", where=where
        )
        assert found == [(1, 7, None)]
    boards = batch.Boards.from_pgn(source, movetext="moves", where="elo>1400")
    assert boards.ratings.tolist() == [[1500, 1191]] * 4 and set(boards.results) == {-1}


def test_kaggles_players_and_openings_stand_in_for_tags():
    source = {"white_id": [*"aba"], "black_id": [*"ccc"], "m": ["e4"] * 3}
    source["opening_eco"] = ["B00", "B20", "B00"]
    assert rows(source, "game", unique=True) == [0, 1]
    for where in "player=b", "ECO=B20..B99":
        assert rows(source, "White", where=where) == ["b"]


def test_only_a_players_rating_is_rounded():
    source = {"m": ["e4"] * 2, "Rating": [4.5, 0], "JudgeRating": [3, 0], "WhiteElo": [1500.2, 0]}
    assert rows(source, "Rating", "JudgeRating", "WhiteElo") == [(4.5, 3, 1500), (0, 0, None)]


@pytest.mark.parametrize(
    "where", ["rated=True", "rated=true", {"rated": True}, "heat=1", "heat=1.0", {"heat": 1}]
)
def test_a_filter_finds_a_value_however_it_is_spelt(where):
    text = "rated,heat,m\nTRUE,1,e4\nFALSE,10,e4\nTrue,1.0,e4\n"
    assert rows(io.StringIO(text), "game", where=where) == [0, 2]
    typed = {"rated": [True, False], "heat": [1.0, 1.5], "m": ["e4"] * 2}
    assert rows(typed, "game", where=where) == [0]
    assert rows({"White": ["TRUE", "True"], "m": ["e4"] * 2}, "game", where="White=True") == [1]


def test_a_file_of_another_kind_is_called_what_it_is(tmp_path):
    table = pa.table({"m": ["e4"]})
    for name in "t.csv.zip", "t.xlsx":
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("t.csv", "m\ne4\n")
    with pa.ipc.new_file(str(tmp_path / "t.feather"), table.schema) as writer:
        writer.write_table(table)
    (tmp_path / "t.jsonl").write_text('{"m": "e4"}\n')
    for name, cause in {
        "t.csv.zip": "unpack it first",
        "t.xlsx": "save it as CSV",
        "t.feather": "is Feather",
        "t.jsonl": "is JSON",
    }.items():
        with pytest.raises(ValueError, match=cause):
            rows(tmp_path / name, "game")
    parquet.write_table(table, tmp_path / "t.parquet")
    with pytest.raises(ValueError, match=r"is Parquet; tables\.games reads that"):
        next(pgn.read_games(tmp_path / "t.parquet"))


@pytest.mark.unsanitized
def test_what_is_not_a_table_yet_says_how_to_become_one():
    needs("pandas")
    needs("polars")
    import pandas
    import polars
    from pyarrow import dataset

    for source, advice in [
        (polars.LazyFrame({"m": ["e4"]}), "collect"),
        (dataset.dataset(pa.table({"m": ["e4"]})), "to_reader"),
        (pandas.read_csv(io.StringIO("m\ne4\n"), chunksize=1), "chunks"),
    ]:
        with pytest.raises(TypeError, match=advice):
            tables.games(source, movetext="m")
        with pytest.raises(TypeError, match=advice):
            tables.positions(source, fen="m")


@pytest.mark.parametrize(
    ("name", "data", "encoding"),
    [
        ("p.csv", PUZZLES.encode(), None),
        (
            "p.CSV",
            ("\ufeff\n" + PUZZLES.replace("\n", "\n\n")).replace("\n", "\r\n").encode(),
            None,
        ),
        ("p.csv", PUZZLES.replace(",", " ; ").replace("Moves", "MOVES").encode(), None),
        ("p.tsv", PUZZLES.replace(",", "\t").replace("\n", "\t\r").encode(), None),
        ("p.csv", f"sep=,\n{PUZZLES}".encode(), None),
        ("p.txt", PUZZLES.encode("utf-16"), "utf-16"),
        ("p.csv.gz", gzip.compress(PUZZLES.encode(), mtime=0), None),
    ],
    ids=range(7),
)
def test_lichesss_puzzles_however_they_were_saved(tmp_path, name, data, encoding):
    (path := tmp_path / name).write_bytes(data)
    how = {"movetext": "Moves", "fen": "FEN", "encoding": encoding}
    found = rows(path, "game", "PuzzleId", "Rating", "plies", **how)
    assert found == [(0, "00a", 1500, 2), (1, "00b", 2100, 3)]
    found = rows(path, "san", table=tables.moves, where="Themes~short and Rating<2000", **how)
    assert found == ["O-O", "Ke7"]


def test_a_cut_file_gives_its_whole_rows_and_then_an_error(tmp_path):
    (path := tmp_path / "cut.csv.gz").write_bytes(gzip.compress(PUZZLES.encode())[:-8])
    reader = tables.games(path, movetext="Moves", fen="FEN")
    assert len(reader.read_next_batch()) == 2
    with pytest.raises(OSError, match=r"cut\.csv\.gz cannot be read"):
        reader.read_next_batch()


@pytest.mark.parametrize("kind", ["dictionary", "objects", "parquet"])
def test_a_long_cell_that_repeats_is_spelt_out_a_few_rows_at_a_time(kind, tmp_path):
    cells = [f"e4 {{{'x' * 50_000}}}"] * 300
    source = {"m": cells if kind == "objects" else pa.array(cells).dictionary_encode()}
    if kind == "parquet":
        parquet.write_table(pa.table(source), source := tmp_path / "t.parquet", store_schema=False)
    before, parts = pa.total_allocated_bytes(), table_files.open_table(source).parts(["m"])
    assert len(next(parts).batch) < 12 and pa.total_allocated_bytes() - before < 12 << 20


def test_a_line_that_is_no_row_keeps_its_number(monkeypatch):
    found = rows(io.StringIO('id,m\n1,e4,x\n2\n3,"e4"x\n4,"e4\ne5"\n5,\n'), "game", "id", "error")
    assert [row[:2] for row in found] == [(0, None), (1, None), (2, None), (3, "4"), (4, "5")]
    causes = ["line 2 .* 3 cells", "line 3 .* 1 cell,", "line 4 .* quote", "None", "is empty"]
    assert all(re.search(cause, str(row[2])) for cause, row in zip(causes, found, strict=True))
    assert rows(io.StringIO("m\ne4\n\nd4\n"), "plies") == [1, None, 1]
    with pytest.raises(ValueError, match="line 2: a quote here runs on to line 3"):
        rows(io.StringIO('id,m\n1,"e4\n2,d4\n'), "game")
    with pytest.raises(UnicodeError, match="line 2: the text is not UTF-8"):
        rows(io.BytesIO("id,m\né,e4\n".encode("latin-1")), "game")
    monkeypatch.setattr(table_files, "MAX_ROW_LENGTH", 50)
    with pytest.raises(ValueError, match="a row is longer than the limit"):
        rows(io.StringIO('id,m\n1,"e4\n' + "2,d4\n" * 20), "game")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, 'with movetext="moves" or --movetext moves; choose from id, moves, s'),
        ({"movetext": "pgn"}, "no column 'pgn'; choose from id, moves, s"),
        ({"movetext": "moves", "fen": "fen"}, "no column 'fen'; choose from id, moves, s"),
        ({"movetext": "moves", "columns": ["White"]}, "no column 'White'; choose from id, moves"),
        ({"movetext": "moves", "columns": ["idd"]}, "no column 'idd'; choose from game, .* id, s"),
        ({"movetext": "moves", "where": "elo>1"}, "no column 'BlackElo'; choose from id, moves"),
        ({"movetext": "moves", "where": "s=1"}, "column s of the table cannot be read as text"),
        ({"movetext": "s"}, "column s of the table cannot be read as text"),
        ({"movetext": ["e4"]}, "movetext must be the name of a column"),
    ],
)
def test_what_is_missing_is_refused_before_reading(options, cause):
    stream = pa.table({"id": [1], "moves": ["e4"], "s": [{"a": 1}]}).to_reader()
    with pytest.raises((ValueError, TypeError), match=cause):
        tables.games(stream, **options)
    assert len(stream.read_all()) == 1


def test_other_things_that_are_taken_for_sources(tmp_path):
    path = data_file("pgn/uci-moves.pgn")
    assert len(batch.Boards.from_pgn([path, path])) == 2 * len(batch.Boards.from_pgn(path))
    assert rows(pa.table({"m": pa.array([], pa.string())}), "game") == []
    assert len(batch.read_moves({"m": []}, movetext="m")) == 0
    (tmp_path / "cut.parquet").write_bytes(b"PAR1")
    (tmp_path / "empty.csv").touch()
    for source, options, cause in [
        ([MATE], {}, 'is a game, where a path was expected; .* movetext="moves"'),
        (["e4", "d4"], {}, "is a game, where a path was expected"),
        (["Sure:\n1. e4"], {}, "is a game, where a path was expected"),
        ("e4 games.pgn", {}, "No such file|cannot find"),
        ([{"m": "e4"}], {"movetext": "m"}, "not a list of its rows"),
        ("e2e4 e7e5", {}, "is a game, where a path was expected"),
        (path, {"movetext": "m"}, "is PGN, and movetext= and fen= name the columns of a table"),
        (tmp_path / "cut.parquet", {"movetext": "m"}, "cut.parquet cannot be read"),
        (tmp_path / "empty.csv", {"movetext": "m"}, "has no line that names its columns"),
        ({"m": "e4"}, {"movetext": "m"}, "a column must be a list"),
        (5, {}, "expected a path, a stream, a list of paths or a table"),
    ]:
        with pytest.raises((ValueError, TypeError, OSError), match=cause):
            tables.games(source, **options)


@pytest.mark.parametrize("columns", [None, ["moves", "result", "WhiteElo", "BlackElo"]])
def test_our_own_parquet_gives_the_same_positions(tmp_path, columns):
    odds = tmp_path / "odds.pgn"  # its moves are legal from the usual start too
    start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQkq - 0 1"
    odds.write_text(f'[FEN "{start}"]\n\n1. e4 0-1\n\n[Event "no moves"]\n\n1-0')
    files = [odds, *(data_file(f"pgn/{n}.pgn") for n in ("cutechess-fischerrandom", "z0-null"))]
    tables.write_parquet(files, tmp_path / "own", columns=columns)
    expected = batch.Boards.from_pgn(files)
    found = batch.Boards.from_pgn(tmp_path / "own", movetext="moves")
    assert found.fens() == expected.fens() and not found.errors
    for label in "actions", "results", "games", "ratings":
        assert (getattr(found, label) == getattr(expected, label)).all()
    if columns is None:
        controls = rows(tmp_path / "own", "TimeControl", movetext="moves")
        assert any(controls) and controls == rows(files, "TimeControl", movetext=None)


def test_rows_get_the_names_of_their_openings():
    openings, source = data_file("openings/lichess-openings.tsv"), {"m": ["d4", "e4 c5"]}
    found = rows(source, "game", "eco", openings=openings, where="eco=B20..B99")
    assert found == [(1, "B20")]
    assert rows(source | {"eco": ["x", "y"]}, "eco") == ["x", "y"]


def test_the_command_reads_a_table(tmp_path, chesscore_command):
    (source := tmp_path / "puzzles.csv").write_text(f"{PUZZLES}00c,{ROOKS},Ra2+,900,\n")
    assert "--movetext Moves" in chesscore_command("pgn", source).err

    def run(*options):
        return chesscore_command("pgn", source, "--movetext", "Moves", "--fen", "FEN", *options)

    assert json.loads(run("--json").out)["moves"] == 6
    result = run("--strict", "--games", tmp_path / "out.pgn", "--fens", tmp_path / "out.fen")
    assert result.status == 1 and "puzzles.csv, row 2: 'Ra2+' is marked as a check" in result.out
    first, _ = pgn.read_games(tmp_path / "out.pgn")
    assert first.headers["Themes"] == "endgame short" and "30. O-O Ke7" in str(first)
    assert (tmp_path / "out.fen").read_text().splitlines()[0] == ROOKS
    assert run("--arrays", tmp_path / "arrays", "--where", "Rating>2000").status == 0
    assert (
        "--force" in run("--arrays", tmp_path / "arrays", "--where", "Rating>2000", "--strict").err
    )
    assert run("--parquet", tmp_path / "tables").status == 0
    assert parquet.read_table(tmp_path / "tables/games")["Rating"].to_pylist() == [1500, 2100, 900]
    assert "another job" in run("--parquet", tmp_path / "tables", "--strict").err
    again = chesscore_command("pgn", tmp_path / "tables", "--movetext", "moves", "--json")
    assert json.loads(again.out)["moves"] == 6
