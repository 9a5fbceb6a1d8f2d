"""`chesscore pgn --parquet`: its files, resuming, and a cluster."""

import gzip
import json
import shutil

import pytest
from support import SAMPLES, data_file, needs

needs("pyarrow")

import pyarrow.parquet  # noqa: E402

from chesscore import tables  # noqa: E402
from chesscore.tables import _parquet  # noqa: E402

COLUMNS = ["White", "Date", "TimeControl", "result", "uci", "clock", "key", "nags"]


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(_parquet, "GAMES_PER_PART", 150)


@pytest.fixture
def files():
    return [data_file(f"pgn/{name}.pgn") for name in ("lichess-2025-05", "z0-null", "morphy-bom")]


def assert_whole(folder, files, **options):
    games = tables.games(files, columns=["game", *COLUMNS[:4]], **options).read_all()
    moves = tables.moves(files, columns=["game", "ply", *COLUMNS[4:]], **options).read_all()
    assert pyarrow.parquet.read_table(folder / "games").equals(games)
    assert pyarrow.parquet.read_table(folder / "moves").equals(moves)


@pytest.fixture
def counts(tmp_path, files, chesscore_command):
    result = chesscore_command("pgn", *files, "--parquet", tmp_path, "--threads", 2, "--json")
    return json.loads(result.out)


@pytest.mark.unsanitized
def test_duckdb_reads_the_output(tmp_path, counts):
    needs("duckdb")
    import duckdb

    joined = f"""select count(*), sum(TimeControl.base) > 0
        from '{tmp_path}/games/*.parquet' join '{tmp_path}/moves/*.parquet' using (game)"""
    assert duckdb.sql(joined).fetchall() == [(counts["moves"], True)]


@pytest.mark.unsanitized
def test_pandas_reads_the_output(tmp_path, counts):
    needs("pandas")
    import pandas

    assert list(pandas.read_parquet(tmp_path / "games")["game"]) == list(range(counts["games"]))
    assert len(pandas.read_parquet(tmp_path / "moves")) == counts["moves"]


@pytest.mark.unsanitized
def test_polars_reads_the_output(tmp_path, counts):
    needs("polars")
    import polars

    assert polars.read_parquet(tmp_path / "games")["plies"].sum() == counts["moves"]
    assert len(polars.read_parquet(tmp_path / "moves")) == counts["moves"]


@pytest.mark.parametrize("options", [{}, {"unique": True, "where": "elo>1500", "threads": 2}])
def test_an_interrupted_run_resumes_with_no_game_lost_or_doubled(
    tmp_path, files, options, monkeypatch
):
    from chesscore.tables._parts import _Writer

    files, add, calls = [files[0], *files], _Writer.add, []

    def interrupted(writer, batch):
        calls.append(batch)
        if len(calls) % 6 == 0:
            raise KeyboardInterrupt
        add(writer, batch)

    monkeypatch.setattr(_Writer, "add", interrupted)
    for interruptions in range(20):
        try:
            counts = tables.write_parquet(files, tmp_path, columns=COLUMNS, **options)
            break
        except KeyboardInterrupt:
            assert interruptions < 19
            assert all(map(pyarrow.parquet.read_metadata, tmp_path.glob("*/*")))
            assert not (tmp_path / "games").exists() and not (tmp_path / "moves").exists()
    assert interruptions > 1
    assert_whole(tmp_path, files, **options)
    monkeypatch.setattr(_Writer, "add", add)
    assert counts == tables.write_parquet(files, tmp_path / "again", columns=COLUMNS, **options)
    (tmp_path / "moves" / "part-00001-00001.parquet").unlink()
    assert counts == tables.write_parquet(files, tmp_path, columns=COLUMNS, **options)
    assert_whole(tmp_path, files, **options)


def test_a_cut_download_gives_its_whole_games_and_then_an_error(tmp_path, files, chesscore_command):
    cut, options = tmp_path / "cut.pgn.gz", ["--parquet", tmp_path, "--columns", ",".join(COLUMNS)]
    cut.write_bytes(gzip.compress(files[0].read_bytes(), 1)[:-8])
    for _ in range(2):
        result = chesscore_command("pgn", cut, *options)
        assert result.status == 2 and "cut.pgn.gz cannot be read" in result.err
        assert_whole(tmp_path, files[0])


def test_the_summary_and_what_is_refused(tmp_path, chesscore_command):
    source, folder = tmp_path / "games.pgn", tmp_path / "tables"
    source.write_text('[WhiteElo "high"]\n\n1. e4 {[%clk soon]} *\n\n1. e5 *')

    def run(*options):
        return chesscore_command("pgn", source, "--parquet", folder, *options)

    for options, cause in [
        (["--columns", "uci,colour"], "no column 'colour'; choose from game,"),
        (["--where", "Date>soon"], "'soon' is not a date"),
        (["--fens", "-"], "cannot share a run"),
        (["--unique", "--threads", 0], "threads must be"),
    ]:
        assert cause in run(*options).err and not folder.exists()
    first = run()
    assert first.status == 1 and "game 1, line 5" in first.out
    assert "null: 1 in WhiteElo, 1 in clock" in first.out
    assert "journal of another job" in run("--columns", "uci").err
    assert "holds other tables" in run("--journal", tmp_path / "another").err
    assert run("--columns", "uci", "--force").status == 1
    assert pyarrow.parquet.read_table(folder / "moves").column_names == ["game", "ply", "uci"]
    assert "need --parquet" in chesscore_command("pgn", source, "--columns", "uci").err


def test_a_folder_of_schema_1_is_still_written_and_resumed(tmp_path, monkeypatch):
    monkeypatch.undo()
    sample = SAMPLES / "tables-1"
    monkeypatch.chdir(shutil.copytree(sample, tmp_path / "old"))
    assert tables.write_parquet("games.pgn", ".").games == 2
    tables.write_parquet("games.pgn", tmp_path / "new")
    for name in "games", "moves":
        old, new = (pyarrow.parquet.read_table(f / name) for f in (sample, tmp_path / "new"))
        assert new.column_names == old.column_names + ["FEN", "Variant"] * (name == "games")
        new = new.select(old.column_names)
        assert old.schema == new.schema and new.schema.metadata[b"chesscore.schema_version"] == b"1"
        # The sample's errors count games from 1.
        assert str(old.to_pylist()).replace("game 2,", "game 1,") == str(new.to_pylist())


def test_a_folder_begun_without_the_starts_is_finished_without_them(tmp_path, files, monkeypatch):
    """As an earlier release left them. All the parts of a table must have the same columns."""
    with monkeypatch.context() as earlier:
        earlier.setattr("chesscore.tables._schema._with_start", list)
        tables.write_parquet(files, tmp_path, columns=["moves"])
    (tmp_path / "moves" / "part-00002-00000.parquet").unlink()
    tables.write_parquet(files, tmp_path, columns=["moves"])
    found = {tuple(pyarrow.parquet.read_schema(part).names) for part in tmp_path.glob("games/*")}
    assert found == {("game", "moves")}
    with pytest.raises(ValueError, match="would be replaced while it is read"):
        tables.write_parquet(tmp_path, tmp_path, movetext="moves", overwrite=True)


def test_piece_letters_are_part_of_the_job(tmp_path, chesscore_command):
    (source := tmp_path / "german.pgn").write_text("1. Sf3 d5 1-0")
    match = ["match", "random", "random", "--games", 2, "--openings", source]
    for command in (
        ["pgn", source, "--parquet", tmp_path / "tables"],
        ["pgn", source, "--arrays", tmp_path / "arrays"],
        ["book", source, "-o", tmp_path / "book.bin"],
        match,
    ):
        done = chesscore_command(*command, "--pieces", "KDTLS")
        assert (done.status, done.err) == (0, "")
        assert chesscore_command(*command).status == 2
    assert pyarrow.parquet.read_table(tmp_path / "tables/moves")["uci"][0].as_py() == "g1f3"


@pytest.mark.unsanitized
def test_two_workers_survive_the_loss_of_one(tmp_path, files, cluster):
    files, second = files * 3, cluster.add_worker()
    options = {"columns": COLUMNS, "scheduler": cluster.address}

    def kill_a_worker(done, total):
        if cluster.worker is not second:
            cluster.worker.kill()
            cluster.worker = second

    counts = tables.write_parquet(files, tmp_path, progress=kill_a_worker, **options)
    assert_whole(tmp_path, files)
    assert cluster.worker is second and counts.games == counts.matching
    with pytest.raises(ValueError, match="leave out --unique"):
        tables.write_parquet(files, tmp_path, unique=True, **options)
