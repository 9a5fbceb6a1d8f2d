import os
import random
import subprocess
import sys
import time

import chess
import pytest
from support import (
    EFFORT,
    INTERRUPTIBLE,
    KIWIPETE,
    MOST_MOVES,
    arbitrary_boards,
    data_file,
    interrupt,
    random_game,
    rounds,
    run_python,
)

from chesscore import Board, perft
from chesscore._machine.memory import allocate_table
from chesscore.perft._kernels import perft_kernel
from chesscore.perft._walk import Counter

KERNELS = perft.available_kernels()
PUBLIC_SUITES = ["chess960", "double-checks", "en-passant", "marcel", "perftsuite-pd"]


def failures(cases, max_nodes, **options):
    def counter(board, depth):
        return perft.count(board, depth, **options)

    checks = [c for case in cases for c in perft.verify(case, max_nodes=max_nodes, counter=counter)]
    assert checks
    return [check for check in checks if not check.passed]


@pytest.mark.parametrize(
    "options",
    [{"kernel": kernel} for kernel in KERNELS]
    + [{"bulk": False}, {"threads": 3}, {"hash_mb": 1}, {"hash_mb": 1, "bulk": False}],
    ids=str,
)
def test_built_in_suite(options):
    assert not failures(perft.read_suite(), 5_000_000 * EFFORT, **options)


@pytest.mark.parametrize("name", PUBLIC_SUITES)
def test_public_suites(name):
    assert not failures(perft.read_suite(data_file(f"perft/{name}.epd")), 100_000 * EFFORT)


def assert_kernels_agree(board, depth):
    expected = perft.count(board, depth, bulk=False)
    for kernel in KERNELS:
        assert perft.count(board, depth, kernel=kernel) == expected, (kernel, board)
        # With a table, the kernel gives a count for each parent.
        by_parent = Counter([board], depth, perft_kernel(kernel), allocate_table(1))
        by_parent.work()
        assert by_parent.counts() == [expected], (kernel, board)


def test_kernels_agree_on_arbitrary_placements():
    for board in arbitrary_boards(1, 3000):
        assert_kernels_agree(board, 3)


def test_kernels_agree_several_plies_down():
    rng = random.Random(5)
    games = [board.copy() for _ in rounds(8) for board in random_game(rng, 40, chess960=True)]
    for board in [*games[::6], *arbitrary_boards(5, 300)]:
        depth = next((d for d in range(3, 8) if perft.count(board, d) > 20_000), 8)
        assert_kernels_agree(board, depth)


def test_kernels_agree_along_games():
    rng = random.Random(2)
    for _ in rounds(25):
        for board in random_game(rng, 200):
            assert_kernels_agree(board, 3)


@pytest.mark.parametrize(
    "fen",
    [
        MOST_MOVES,
        MOST_MOVES.replace(" w ", " b "),
        "QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/8/6pp/K5bk w",
        "kr1q1q1q/rr6/8/q6q/8/nnnnnnPP/ppppppPK/1N1N1NNN w",
        "P3k2p/8/8/8/8/8/8/p3K2P w",
        "8/8/8/8/8/8/8/8 w",
        "rnbq1bnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQ1BNR w",
    ],
)
def test_kernels_agree_on_extremes(fen):
    for depth in (2, 3):
        assert_kernels_agree(Board(fen), depth)


def test_python_chess_counts_the_same_on_arbitrary_placements():
    def theirs(board, depth):
        if depth == 1:
            return board.legal_moves.count()
        total = 0
        for move in board.legal_moves:
            board.push(move)
            total += theirs(board, depth - 1)
            board.pop()
        return total

    for board in arbitrary_boards(3, 250):
        fen = board.shredder_fen(en_passant="fen")
        assert perft.count(board, 2) == theirs(chess.Board(fen, chess960=board.chess960), 2), board


def test_threads_sharing_an_overfull_table_count_exactly():
    assert perft.count(Board(), 6, threads=8, hash_mb=1) == 119_060_324
    for board in arbitrary_boards(4, 40):
        if perft.count(board, 3) < 20_000:
            assert perft.count(board, 5, threads=3, hash_mb=1) == perft.count(board, 5), board


@pytest.mark.parametrize("threads", [1, 4])
def test_divide(threads):
    board = Board(KIWIPETE)
    counts = perft.divide(board, 5, threads=threads, hash_mb=4)
    assert list(counts) == list(board.legal_moves)
    assert sum(counts.values()) == 193_690_690
    move = board.push_san("O-O")
    assert counts[move] == perft.count(board, 4)
    assert set(perft.divide(board, 1).values()) == {1}


def test_finished_games_and_depth_zero():
    mated = Board("R6k/8/6K1/8/8/8/8/8 b - - 0 1")
    assert [perft.count(mated, depth, threads=2) for depth in (0, 1, 2, 9)] == [1, 0, 0, 0]
    assert perft.divide(mated, 5, threads=2) == {}


def test_a_count_too_large_for_64_bits_is_an_error_not_a_wrapped_number():
    kings = Board("k7/8/8/8/8/8/8/7K w")
    assert 2**60 < perft.count(kings, 24, hash_mb=16) < 2**64
    with pytest.raises(OverflowError, match="2\\*\\*64"):
        perft.count(kings, 30, hash_mb=16)


@pytest.mark.parametrize(
    ("arguments", "error", "named"),
    [
        ({"depth": -1}, ValueError, "depth"),
        ({"depth": 10**30}, ValueError, "depth"),
        ({"depth": 2.5}, TypeError, "integer"),
        ({"threads": 0}, ValueError, "threads"),
        ({"hash_mb": -1}, ValueError, "hash"),
        ({"hash_mb": 10**12}, MemoryError, "hash"),
        ({"kernel": "mmx"}, ValueError, "portable"),
        ({"board": None}, TypeError, "Board"),
    ],
)
def test_bad_arguments(arguments, error, named):
    for function in (perft.count, perft.divide):
        with pytest.raises(error, match=named):
            function(**{"board": Board(), "depth": 2, **arguments})


def test_the_environment_forces_a_kernel():
    code = "from chesscore import perft; print(perft.default_kernel())"
    forced = run_python(code, env={**os.environ, "CHESSCORE_KERNEL": "portable"})
    assert forced.stdout == "portable\n"
    unknown = run_python(code, env={**os.environ, "CHESSCORE_KERNEL": "mmx"})
    assert "CHESSCORE_KERNEL names no kernel" in unknown.stderr


@pytest.mark.parametrize("options", ["", "threads=4, hash_mb=8", "bulk=False"])
def test_ctrl_c_stops_a_count_that_would_never_end(options):
    code = f"""
import threading
from chesscore import Board, perft
try:
    print(flush=True)
    perft.count(Board(), 20, {options})
except KeyboardInterrupt:
    print("stopped with", threading.active_count(), "thread")
"""
    command = [sys.executable, "-P", "-c", code]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **INTERRUPTIBLE) as process:
        try:
            process.stdout.readline()
            time.sleep(0.2)
            interrupt(process)
            assert process.communicate(timeout=20)[0] == "stopped with 1 thread\n"
        finally:
            process.kill()


def test_a_board_of_another_library_is_named_by_its_module():
    with pytest.raises(TypeError, match=r"expected a chesscore\.Board, not chess\.Board"):
        perft.count_each([type("Board", (), {"__module__": "chess"})()], 2)
