"""A folder of tables or arrays is whole or plainly unfinished, and belongs to one job."""

import gzip
import os
import shutil
from pathlib import Path

import pytest
from support import SAMPLES, needs, run_command, start_command, wait_until

needs("pyarrow")

import pyarrow.parquet  # noqa: E402

from chesscore import batch, tables  # noqa: E402
from chesscore._jobs import folders  # noqa: E402
from chesscore.batch._files import arrays_in  # noqa: E402
from chesscore.tables import _parquet  # noqa: E402

GAME = "1. e4 e5 1-0\n\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(_parquet, "GAMES_PER_PART", 2)
    monkeypatch.setattr("chesscore.batch._extracting.POSITIONS_PER_FILE", 4)
    Path("a.pgn").write_text(GAME * 5)


def games_in(kind):
    if kind == "--arrays":
        return sum(len(batch.load(path)) for path in arrays_in(Path("out"))) // 2
    assert len(pyarrow.parquet.read_table("out/moves")) % 2 == 0
    return len(pyarrow.parquet.read_table("out/games"))


@pytest.mark.parametrize("kind", ["--parquet", "--arrays"])
def test_an_edit_anywhere_is_refused_and_force_replaces(chesscore_command, kind):
    Path("a.pgn").write_text(f"1. e4 {{{'x' * 2**20}}} e5 1-0\n\n" + GAME * 4)
    for _ in range(2):
        assert chesscore_command("pgn", "a.pgn", kind, "out").status == 0
    Path("a.pgn").write_text(Path("a.pgn").read_text()[:-5] + "0-1\n\n")
    refused = chesscore_command("pgn", "a.pgn", kind, "out")
    assert (refused.status, "a.pgn" in refused.err, games_in(kind)) == (2, True, 5)
    Path("a.pgn").write_text(GAME)
    assert chesscore_command("pgn", "a.pgn", kind, "out", "--force").status == 0
    assert games_in(kind) == 1


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["--parquet", "--arrays"])
def test_a_run_that_stops_at_any_step_is_never_half_read(chesscore_command, monkeypatch, kind):
    steps_left = -1

    def fallible(step):
        def run(*arguments, **keywords):
            nonlocal steps_left
            if (steps_left := steps_left - 1) == -1:
                raise KeyboardInterrupt
            return step(*arguments, **keywords)

        return run

    for owner, name in (os, "fsync"), (Path, "rename"), (shutil, "move"), (shutil, "rmtree"):
        monkeypatch.setattr(owner, name, fallible(getattr(owner, name)))
    for steps in range(50):
        shutil.rmtree("out", ignore_errors=True)
        steps_left = steps
        if not chesscore_command("pgn", "a.pgn", kind, "out").status:
            break
        try:
            assert games_in(kind) in (5, 0 if kind == "--arrays" else 5)
        except (FileNotFoundError, ValueError) as error:
            assert "out" in str(error)
        assert chesscore_command("pgn", "a.pgn", kind, "out").status == 0
        assert games_in(kind) == 5 and not list(Path("out").glob("_unfinished*"))
    assert 5 < steps < 49


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["--parquet", "--arrays"])
def test_the_same_command_finishes_a_killed_run(kind):
    Path("a.pgn").write_text(GAME * 450_000)
    with start_command("pgn", "a.pgn", kind, "out") as run:
        wait_until(lambda: list(Path("out").glob("_unfinished*/p*1.*")))
        run.kill()
    with pytest.raises((FileNotFoundError, ValueError), match="out"):
        batch.Loader("out") if kind == "--arrays" else games_in(kind)
    first = min(Path("out").glob("_unfinished*/p*"))
    written = first.stat().st_mtime_ns
    assert run_command("pgn", "a.pgn", kind, "out").returncode == 0
    assert games_in(kind) == 450_000 and not list(Path("out").rglob("*.part"))
    assert min(Path("out").rglob(first.name)).stat().st_mtime_ns == written


def test_a_journal_does_not_vouch_for_another_jobs_folder():
    Path("b.pgn").write_text(GAME * 3)
    tables.write_parquet("a.pgn", "out", journal="j")
    tables.write_parquet("b.pgn", "out", overwrite=True)
    with pytest.raises(ValueError, match=r"_journal is the journal of another job.*--force"):
        tables.write_parquet("a.pgn", "out", journal="j")
    assert tables.write_parquet("a.pgn", "elsewhere", journal="j").games == 5
    assert len(pyarrow.parquet.read_table("elsewhere/games")) == 5 and games_in("--parquet") == 3


def test_tables_and_arrays_can_share_a_folder(chesscore_command):
    for kind in ["--parquet", "--arrays"] * 2:
        assert chesscore_command("pgn", "a.pgn", kind, "out").status == 0
        assert games_in(kind) == 5


def test_other_files_stay_where_they_are():
    Path("games").mkdir()
    source = shutil.move("a.pgn", "games")
    for _ in range(2):
        tables.write_parquet(source, ".", overwrite=True)
    assert Path(source).exists() and len(list(Path("games").iterdir())) == 4


def test_a_cut_file_does_not_pass_for_the_files_after_it():
    Path("cut.pgn.gz").write_bytes(gzip.compress(GAME.encode() * 3)[:-8])
    with pytest.raises(OSError, match="cannot be read"):
        tables.write_parquet(["cut.pgn.gz", "a.pgn"], "out")
    assert not Path("out/games").exists() and folders.unfinished("out", "games").exists()


def test_an_old_folder_resumes_and_loses_the_draft_that_polars_refuses(monkeypatch):
    monkeypatch.setattr(_parquet, "GAMES_PER_PART", 100_000)
    part = Path(shutil.copytree(SAMPLES / "tables-1", "out"), "games", "part-00000-00000.parquet")
    Path("out/games/.part-00000-00001.parquet.0123abcd.part").touch()
    written = part.stat().st_mtime_ns
    for _ in range(2):
        assert tables.write_parquet("out/games.pgn", "out").games == 2
    assert list(part.parent.iterdir()) == [part] and part.stat().st_mtime_ns == written


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["--parquet", "--arrays"])
def test_one_pipe_is_not_taken_for_another(kind):
    assert run_command("pgn", "-", kind, "out", input=GAME).returncode == 0
    refused = run_command("pgn", "-", kind, "out", input=GAME * 2)
    assert (refused.returncode, "--force" in refused.stderr, games_in(kind)) == (2, True, 1)
