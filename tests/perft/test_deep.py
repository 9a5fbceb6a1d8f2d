import json
import shutil
import socket
import subprocess

import pytest
from support import (
    KIWIPETE,
    SAMPLES,
    arbitrary_boards,
    interrupt,
    line_count,
    needs,
    start_command,
    wait_until,
)

from chesscore import Board, perft
from chesscore._jobs import resources as _resources
from chesscore._jobs import running as _jobs
from chesscore._jobs.journal import Journal
from chesscore.perft._deep import split

DEPTH_7 = 3_195_901_860
SMALL = "4k3/8/8/8/8/8/8/4K2R w K - 0 1"
SMALL_DEPTH_5 = 133_987


def tasks_in(journal):
    return [json.loads(line)["task"] for line in journal.read_text().splitlines()[1:]]


def test_the_split_finds_the_published_number_of_distinct_positions():
    plan = split(Board(), 9)
    assert (len(plan.ways), plan.depth_left) == (5362, 6)
    assert sum(ways.total() for ways in plan.ways.values()) == 8902


@pytest.mark.parametrize("depth", range(6))
def test_deep_counts_equal_plain_ones(depth):
    board = Board(KIWIPETE)
    assert perft.deep_count(board, depth, threads=2, hash_mb=1) == perft.count(board, depth)


def test_deep_divide_on_arbitrary_placements():
    for board in arbitrary_boards(5, 120):
        depth = 5 if board.piece_count() < 8 else 3
        assert perft.deep_divide(board, depth) == perft.divide(board, depth), board.fen()


def test_totals_are_not_limited_to_64_bits(tmp_path):
    journal, board = tmp_path / "j", Board(SMALL)
    tasks = split(board, 4).tasks()
    job = {"kind": "perft", "position": board.epd(shredder=True), "depth": 4}
    with Journal(journal, job) as finished:
        for number, task in enumerate(tasks):
            finished.add(number, [2**64 - 1] * len(task))
    assert perft.deep_count(board, 4, journal=journal) == 15 * (2**64 - 1)


@pytest.mark.unsanitized
@pytest.mark.parametrize("ending", [subprocess.Popen.kill, interrupt])
def test_a_killed_driver_resumes_with_nothing_lost_or_counted_twice(ending, tmp_path):
    journal = tmp_path / "perft.journal"
    with start_command("perft", 7, "--journal", journal) as driver:
        wait_until(lambda: line_count(journal) > 20)
        ending(driver)
    assert driver.returncode in ([130] if ending is interrupt else [-9, 1])
    before, seen = line_count(journal) - 1, []
    total = perft.deep_count(
        Board(), 7, threads=2, journal=journal, progress=lambda *now: seen.append(now)
    )
    assert total == DEPTH_7
    assert seen[0][0] in (before + 1, before + 2)
    assert sorted(tasks_in(journal)) == list(range(seen[0][1]))


@pytest.mark.unsanitized
def test_a_dask_worker_is_killed_mid_run(cluster, tmp_path):
    def kill_the_worker(done, total):
        if done == 30:
            cluster.worker.kill()
            cluster.worker = cluster.add_worker()

    first, journal = cluster.worker, tmp_path / "j"
    total = perft.deep_count(
        Board(), 7, hash_mb=16, scheduler=cluster.address, journal=journal, progress=kill_the_worker
    )
    assert total == DEPTH_7 and first.wait() in (-9, 1)
    assert len(tasks_in(journal)) == len(set(tasks_in(journal)))


@pytest.mark.unsanitized
def test_a_scheduler_that_is_not_there(chesscore_command, monkeypatch):
    needs("distributed")
    monkeypatch.setattr(_jobs, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        result = chesscore_command("perft", 3, "--scheduler", address)
    assert result.status == 2
    assert f"no Dask scheduler answers at {address}" in result.err


def test_a_worker_lets_go_of_a_job_whose_driver_has_vanished(monkeypatch):
    monkeypatch.setattr(_resources, "IDLE_SECONDS", 0.01)
    closed = []
    _resources.run_with_resources(
        "job", lambda task, here: here.on_close(lambda: closed.append(task)), 7
    )
    wait_until(lambda: closed == [7])
    assert "job" not in _resources._by_job


@pytest.fixture
def journal(tmp_path):
    return shutil.copy(SAMPLES / "perft-format-1.journal", tmp_path / "j")


def resume(journal):
    seen = []
    total = perft.deep_count(
        Board(SMALL), 5, journal=journal, progress=lambda *now: seen.append(now)
    )
    assert total == SMALL_DEPTH_5
    return len(seen)


def test_format_1_still_resumes(journal):
    assert resume(journal) == 66 - 10
    assert resume(journal) == 0


def test_a_resumed_count_claims_no_speed(chesscore_command, tmp_path):
    first, again = (chesscore_command("perft", 3, "--journal", tmp_path / "new") for _ in range(2))
    assert "a second" in first.out and "a second" not in again.out and "resumed" in again.out


def test_a_journal_torn_anywhere_is_recounted(journal):
    whole = journal.read_bytes()
    for length in [*range(0, 140, 9), *range(len(whole) - 50, len(whole))]:
        journal.write_bytes(whole[:length])
        resume(journal)
        assert sorted(tasks_in(journal)) == list(range(66))


def test_a_journal_saved_by_an_editor(journal):
    journal.write_bytes(b"\xef\xbb\xbf" + journal.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert resume(journal) == 56


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (b'"depth": 5', b'"depth": 6', "another job: its depth is 6, not 5"),
        (b'"perft"', b'"match"', "another job: its kind is 'match'"),
        (b'"version": 1', b'"version": 3', "journal of format 3"),
        (b"{", b"Dear diary", "is not a chesscore journal"),
        (b'"result": [', b'"result": [1', "line 2: the entry is damaged"),
    ],
)
def test_a_journal_that_does_not_fit_is_refused_and_left_alone(journal, old, new, complaint):
    journal.write_bytes(changed := journal.read_bytes().replace(old, new, 1))
    with pytest.raises(ValueError, match=complaint):
        resume(journal)
    assert journal.read_bytes() == changed


def test_two_runs_cannot_share_a_journal(tmp_path):
    with Journal(tmp_path / "j", {}), pytest.raises(ValueError, match="in use"):
        resume(tmp_path / "j")


def test_a_journal_with_no_finished_task_is_free_for_any_job(tmp_path):
    Journal(tmp_path / "j", {"kind": "mistyped"}).close()
    assert resume(tmp_path / "j") == 66
