"""Perft on a card. It is an emulated one, unless CHESSCORE_TEST_CARD is set."""

import json
import os
import random
import sys

import pytest
from support import (
    KIWIPETE,
    MOST_MOVES,
    ROOT,
    arbitrary_boards,
    ctrl_c_after,
    data_file,
    line_count,
    posix_only,
    program,
    random_game,
    rounds,
    run_python,
    start_command,
    wait_until,
)

from chesscore import Board, perft, variant
from chesscore.perft._count import children
from chesscore.perft._cuda import card as _card
from chesscore.perft._cuda import walk as _walk
from chesscore.perft._cuda.counter import CardCounter
from chesscore.perft._deep import split

pytestmark = [posix_only("coroutines for the emulated warp"), pytest.mark.unsanitized]

IS_REAL = bool(os.environ.get("CHESSCORE_TEST_CARD"))
EMULATED = ROOT / "tests" / "perft" / "emulated"
ENDING = "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1"
emulated_only = pytest.mark.skipif(IS_REAL, reason="it changes the emulated card")


@pytest.fixture(scope="module", autouse=True)
def cupy(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        if not IS_REAL:
            program("g++")
            patch.setenv("EMULATED_CARD_CACHE", str(tmp_path_factory.mktemp("kernels")))
            patch.setenv("PYTHONPATH", str(EMULATED), prepend=os.pathsep)
            patch.syspath_prepend(EMULATED)
        yield __import__("cupy")
    _card.open_card.cache_clear()
    if not IS_REAL:
        del sys.modules["cupy"]


def assert_alike(boards, depth, **options):
    on_card = perft.count_each(boards, depth, device="cuda", **options)
    pairs = zip(boards, on_card, perft.count_each(boards, depth), strict=True)
    assert [board.fen() for board, found, right in pairs if found != right] == []


def test_the_built_in_suite():
    checks = list(perft.verify(perft.read_suite(), max_nodes=1_000_000, device="cuda"))
    assert len(checks) > 60 and all(check.passed for check in checks)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["chess960", "double-checks", "en-passant", "marcel", "perftsuite-pd"]
)
def test_public_suites(name):
    cases = perft.read_suite(data_file(f"perft/{name}.epd"))
    checks = list(perft.verify(cases, max_nodes=10**9 if IS_REAL else 200_000, device="cuda"))
    assert checks and [check.case.fen for check in checks if not check.passed] == []
    assert_alike([case.board() for case in cases], 3)


@pytest.mark.parametrize("depth", range(4))
def test_any_placement_has_the_processors_count(depth):
    assert_alike([Board(MOST_MOVES), *arbitrary_boards(depth, 700)], depth)


def test_games_with_castling_and_en_passant():
    rng = random.Random(1)
    assert_alike([board.copy() for _ in rounds(8) for board in random_game(rng)], 3)


@pytest.mark.parametrize("hash_mb", [0, 1])
def test_small_slices_and_a_crowded_table(hash_mb, monkeypatch):
    monkeypatch.setattr(_walk, "_LARGEST_SLICE", 1024)
    assert perft.count(Board(ENDING), 6, device="cuda", hash_mb=hash_mb) == 11_030_083
    assert_alike([Board(MOST_MOVES)] * 40 + [Board(ENDING)] * 1100, 2, hash_mb=hash_mb)


@pytest.mark.parametrize("buckets", [1, 40])
def test_a_table_that_is_always_full(buckets):
    board = Board("8/8/4k3/8/8/3K4/4P3/8 w - - 0 1")
    counter = CardCounter([board, board], 7, _walk.Walk(_card.open_card(0), 7, 64 * buckets))
    counter.work()
    assert counter.counts() == [perft.count(board, 7)] * 2


def test_divide_with_threads():
    board = Board(KIWIPETE)
    assert perft.divide(board, 3, device="cuda:0") == perft.divide(board, 3)
    assert perft.count(Board(ENDING), 5, device="CUDA", threads=2) == 674_624
    assert perft.count_each([], 3, device="cuda") == []


def test_totals_past_64_bits():
    """Against a count that merges positions by their FENs."""
    start = Board("k7/8/8/p1p1p1p1/P1P1P1P1/8/8/K7 w - - 0 1")
    ways, after = {start.epd(): 1}, {}
    for _ in range(32):
        parents, ways = ways, {}
        for epd, number in parents.items():
            if epd not in after:
                after[epd] = [child.epd() for child in children(Board(epd)).values()]
            for child in after[epd]:
                ways[child] = ways.get(child, 0) + number
    assert sum(ways.values()) > 2**70
    assert perft.count(start, 32, device="cuda", hash_mb=2) == sum(ways.values())


def test_irregular_positions_go_to_the_processor_with_a_note(caplog):
    boards = [Board("8/8/8/8/8/8/8/R6K w"), Board(), Board("k6R/8/8/8/8/8/8/K7 w")]
    assert_alike(boards, 3)
    assert caplog.messages == [
        f"the processor counts what is irregular: {boards[0].fen()} and 1 more"
    ]


def test_a_journal_moves_between_devices(tmp_path):
    def stop_at(tasks):
        def progress(done, total):
            if done == tasks:
                raise InterruptedError

        return progress

    board, journal = Board(ENDING), tmp_path / "j"
    for device, tasks in [("cuda", 21), ("cpu", 50)]:
        with pytest.raises(InterruptedError):
            perft.deep_count(board, 6, device=device, journal=journal, progress=stop_at(tasks))
        assert line_count(journal) == 1 + tasks
    counts = perft.deep_divide(board, 6, device="cuda", threads=2, journal=journal)
    assert counts == perft.divide(board, 6)
    assert line_count(journal) == 1 + len(split(board, 6).tasks())


@pytest.mark.slow
def test_a_killed_count_resumes(tmp_path, chesscore_command):
    depth, total = (11, 2_097_651_003_696_806) if IS_REAL else (6, 119_060_324)
    arguments = "perft", depth, "--device", "cuda", "--journal", tmp_path / "j"
    with start_command(*arguments) as driver:
        wait_until(lambda: line_count(tmp_path / "j") > 100)
        driver.kill()
    assert line_count(tmp_path / "j") < 500
    assert f"Nodes: {total}" in chesscore_command(*arguments).out


def test_dask_workers_count_on_their_cards(cluster, monkeypatch):
    cluster.worker.kill()
    cluster.worker = cluster.add_worker()  # which sees this module's environment
    monkeypatch.setitem(sys.modules, "cupy", None)
    _card.open_card.cache_clear()
    assert perft.deep_count(Board(), 5, device="cuda", scheduler=cluster.address) == 4_865_609
    with pytest.raises(perft.DeviceError, match="there is no cuda:99"):
        perft.deep_count(Board(), 5, device="cuda:99", scheduler=cluster.address)


@pytest.mark.parametrize("count", [perft.count, perft.deep_count])
def test_ctrl_c_stops_a_count_and_the_next_is_right(count):
    perft.count(Board(), 1, device="cuda")
    with pytest.raises(KeyboardInterrupt), ctrl_c_after(0.3):
        count(Board(), 10 if count is perft.deep_count else 14, device="cuda")
    assert perft.count(Board(), 4, device="cuda", hash_mb=1) == 197_281


def test_progress_rises_to_the_whole():
    shares = []
    perft.count(
        Board(),
        9 if IS_REAL else 5,
        device="cuda",
        progress=lambda done, total: shares.append(done / total),
    )
    assert shares == sorted(shares) and shares[-1] == 1 > shares[0]


def test_commands(chesscore_command):
    result = json.loads(chesscore_command("perft", 4, "--device", "cuda", "--json").out)
    assert (result["nodes"], result["kernel"], result["device"]) == (197_281, "cuda", "cuda")
    verified = chesscore_command("verify", "--max-nodes", 10_000, "--device", "cuda")
    assert verified.status == 0 and _card.open_card(0).name in verified.out


def test_bench(chesscore_command, monkeypatch):
    monkeypatch.setattr("chesscore.perft._speed._CARD_PLIES", -3)
    figures = json.loads(chesscore_command("bench", "--device", "cuda", "--json").out)["figures"]
    assert [one["counted"] for one in figures] == [67_211, 3_614]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"bulk": False}, "bulk=False is for the processor"),
        ({"kernel": "portable"}, "kernel= is for the processor"),
        ({"board": variant.AtomicBoard()}, "not atomic"),
        ({"device": "gpu"}, "must be cpu, cuda"),
        ({"device": 0}, "must be cpu, cuda"),
    ],
)
def test_what_a_card_cannot_do_is_refused(options, complaint):
    with pytest.raises(ValueError, match=complaint):
        perft.count(**{"board": Board(), "depth": 0, "device": "cuda", **options})


def refusal(chesscore_command, *arguments):
    result = chesscore_command(*arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    return result.err


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["perft", "--device", "cuda:99"], "there is no cuda:99"),
        (["perft", "--device", "cuda", "--hash", 10**7], "too little for a hash table"),
        (["perft", "--device", "cuda", "--variant", "horde"], "not horde"),
        (["perft", "--device", "cuda", "--stats"], "--stats"),
        (["verify", "--device", "cuda", "--engine", "stockfish"], "--engine"),
        (["bench", "--device", "cuda:"], "must be cpu, cuda"),
    ],
)
def test_bad_input_gets_one_line(chesscore_command, arguments, named):
    assert named in refusal(chesscore_command, *arguments)


@emulated_only
def test_a_card_that_is_missing_old_full_or_failing(chesscore_command, cupy):
    def fail(*arguments):
        raise RuntimeError("cudaErrorUnknown")

    for change, named in [
        ((sys.modules, "cupy", None), 'pip install ".[cuda]"'),
        ((vars(cupy.cuda.runtime), "getDeviceCount", fail), "no NVIDIA card"),
        ((vars(cupy.card), "capability", (7, 0)), "7.0, and 7.5 is needed"),
        ((vars(cupy.card), "memory", 100_000), "too little for a count"),
        ((vars(cupy.cuda.runtime), "memcpy", fail), "cuda:1 failed: cudaErrorUnknown"),
    ]:
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(*change)
            assert named in refusal(chesscore_command, "perft", 4, "--device", "cuda:1")


def test_counts_on_the_processor_load_no_numpy():
    code = "import sys, chesscore.perft as p; p.deep_count(p.read_suite()[0].board(), 4)"
    assert run_python(f"{code}; print('numpy' in sys.modules)").stdout == "False\n"
