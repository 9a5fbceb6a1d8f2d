"""The columns eco and opening."""

import io

import pytest
from support import data_file, needs

needs("pyarrow")

import pyarrow.parquet  # noqa: E402

from chesscore import pgn, tables  # noqa: E402
from chesscore.tables import _parquet  # noqa: E402

LIST = """\
eco\tname\tpgn
B00\tKing's Pawn Game\t1. e4
B01\tScandinavian Defense\t1. e4 d5 2. exd5 Qxd5
D80\tGrünfeld Defense\t1. d4 Nf6 2. c4 g6 3. Nc3 d5
"""
GAMES = """
[ECO "A00"] [Opening "As tagged"] 1. c4 g6 2. Nc3 Nf6 3. d4 d5 4. cxd5 *

[White "B"] 1. e4 d5 (1... e5) 2. exd5 Qxd5 3. Nc3 Qxg2 4. Bxg2 1-0

[White "C"] 1. a3 (1. e4) *

[White "D"] 1. e4 Ke7 *

[FEN "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1"] 1... a6 *

[Variant "Atomic"] 1. e4 *
"""
CODES = ["D80", "B01", None, None, "B00", None]


@pytest.fixture
def listed(tmp_path):
    (tmp_path / "list.tsv").write_text(LIST, "utf-8")
    return tmp_path / "list.tsv"


@pytest.fixture
def games(tmp_path):
    (tmp_path / "games.pgn").write_text(GAMES)
    return tmp_path / "games.pgn"


def test_games_and_moves_gain_both_columns(games, listed):
    table = tables.games(games, openings=listed).read_all()
    assert table["eco"].to_pylist() == CODES
    assert table["opening"][0].as_py() == "Grünfeld Defense"
    assert table.drop_columns(["eco", "opening"]).equals(tables.games(games).read_all())
    moves = tables.moves(games, columns=["game"], openings=[listed]).read_all().to_pydict()
    assert list(moves) == ["game", "eco", "opening"]
    assert moves["eco"] == [CODES[game] for game in moves["game"]]
    assert tables.games(games, columns=["opening"], openings=listed).schema.names == ["opening"]


@pytest.mark.unsanitized
def test_duckdb_finds_the_names_and_not_the_tags(games, listed):
    needs("duckdb")
    import duckdb

    named = duckdb.from_arrow(tables.games(games, openings=listed))
    assert named.select("eco, opening").fetchall()[0] == ("D80", "Grünfeld Defense")


def test_the_columns_need_a_list(games, tmp_path, chesscore_command):
    with pytest.raises(ValueError, match="eco needs a list of openings, from openings="):
        tables.moves(io.StringIO(GAMES), columns=["eco"])
    refused = chesscore_command("pgn", games, "--parquet", tmp_path / "o", "--columns", "opening")
    assert refused.status == 2 and "--openings" in refused.err
    assert "need --parquet" in chesscore_command("pgn", games, "--openings", "list.tsv").err


def test_lichess_games_get_the_codes_that_lichess_gave():
    openings = pgn.Openings.load(data_file("openings/lichess-openings.tsv"))
    path = data_file("pgn/lichess-2025-05.pgn")
    rows = tables.games(path, columns=["ECO"], openings=openings, threads=2).read_all().to_pylist()
    assert sum(row["eco"] == row["ECO"] for row in rows) >= 0.99 * len(rows)
    expected = [openings.name(game) or (None, None) for game in pgn.read_games(path)]
    assert [(row["eco"], row["opening"]) for row in rows] == expected


@pytest.mark.parametrize(
    ("where", "found"),
    [
        ("eco=B00..B99", [1, 4]),
        ("eco=B0 and White=B", [1]),
        ("opening~Grünfeld or opening~Pawn", [0, 4]),
        ("not eco=D80", [1, 2, 3, 4, 5]),
        ({"eco": ["B00", "D80"]}, [0, 4]),
        ("eco=A00", []),
        ("ECO=A00 and eco=D80", [0]),
    ],
)
def test_a_filter_tests_the_names(games, listed, where, found):
    assert tables.games(games, openings=listed, where=where).read_all()["game"].to_pylist() == found


def test_without_a_list_a_filter_tests_the_tags(games):
    assert tables.games(games, where="eco=A00").read_all()["game"].to_pylist() == [0]


def test_a_column_of_moves_is_named_and_filtered_with_no_tags(listed, tmp_path, caplog):
    (source := tmp_path / "rows.csv").write_text("id,san\na,d4\nb,e4 d5 exd5 Qxd5\nc,e4 e4\n")
    options = {"movetext": "san", "openings": listed, "where": "eco=B"}
    rows = tables.games(source, columns=["id"], **options).read_all().to_pylist()
    assert rows == [{"id": "b", "eco": "B01", "opening": "Scandinavian Defense"}]
    tables.write_parquet(source, tmp_path / "out", **options)
    assert written_codes(tmp_path / "out") == ["B01"]
    assert not caplog.records


def written_codes(folder):
    return pyarrow.parquet.read_table(folder / "games")["eco"].to_pylist()


def test_the_command_takes_a_list_in_parts(games, listed, tmp_path, chesscore_command):
    (tmp_path / "own.pgn").write_text('[ECO "A00"] [Opening "Anderssen"] 1. a3 *')
    lists = ["--openings", listed, "--openings", tmp_path / "own.pgn"]
    chesscore_command("pgn", games, "--parquet", tmp_path / "out", *lists)
    assert written_codes(tmp_path / "out") == [*CODES[:2], "A00", *CODES[3:]]
    assert "eco" not in pyarrow.parquet.read_table(tmp_path / "out" / "moves").schema.names


def test_a_job_resumes_only_with_the_same_names(games, listed, tmp_path, monkeypatch):
    out, record, recorded = tmp_path / "out", _parquet.Journal.add, []

    def interrupted(journal, entry, result):
        recorded.append(entry)
        if recorded.count(1) == 1 == entry:
            raise KeyboardInterrupt
        record(journal, entry, result)

    monkeypatch.setattr(_parquet, "GAMES_PER_PART", 2)
    monkeypatch.setattr(_parquet.Journal, "add", interrupted)
    with pytest.raises(KeyboardInterrupt):
        tables.write_parquet(games, out, openings=listed)
    (tmp_path / "other.tsv").write_text(LIST.replace("Game", "Opening"), "utf-8")
    for other in None, tmp_path / "other.tsv":
        with pytest.raises(ValueError, match=r"another job.*list of openings"):
            tables.write_parquet(games, out, openings=other)
    (tmp_path / "same.csv").write_text(LIST.replace("\t", ";"), "utf-8")
    tables.write_parquet(games, out, openings=tmp_path / "same.csv")
    assert written_codes(out) == CODES
    assert recorded.count(0) == 1


def test_a_cluster_needs_no_copy_of_the_list(games, listed, tmp_path, cluster):
    openings = pgn.Openings.load(listed)
    listed.unlink()
    tables.write_parquet(games, tmp_path / "out", openings=openings, scheduler=cluster.address)
    assert written_codes(tmp_path / "out") == CODES
