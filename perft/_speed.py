"""Positions a second on this processor, by each meaning of "position"."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from chesscore import Board
from chesscore.perft._count import count
from chesscore.perft._suite import read_suite

STANDARD_POSITIONS = 6  # the first cases of the built-in suite


@dataclass(frozen=True)
class Figure:
    """One measured rate, and what it counts."""

    name: str
    meaning: str
    counted: int
    seconds: float

    @property
    def per_second(self) -> float:
        return self.counted / self.seconds


def _python_perft(board: Board, depth: int) -> int:
    if depth == 0:
        return 1
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += _python_perft(board, depth - 1)
        board.pop()
    return leaves


def _deepest(most_leaves: int) -> list[tuple[Board, int]]:
    return [
        (case.board(), max(depth for depth, leaves in case.counts.items() if leaves <= most_leaves))
        for case in read_suite()[:STANDARD_POSITIONS]
    ]


def _time(counter: Callable[[Board, int], int], runs: list[tuple[Board, int]]) -> tuple[int, float]:
    started = time.perf_counter()
    leaves = sum(counter(board, depth) for board, depth in runs)
    return leaves, time.perf_counter() - started


def measure() -> list[Figure]:
    """Times the six standard positions on one thread with no hash table."""
    deep = _deepest(800_000_000)
    leaves, seconds = _time(count, deep)
    parents = sum(count(board, depth - 1) for board, depth in deep)
    return [
        Figure(
            "bulk-counted leaves",
            "perft as usually quoted: the last ply's moves are counted, not made",
            leaves,
            seconds,
        ),
        Figure(
            "positions generated",
            "the same run, counting the positions whose moves were counted; after a quiet move, "
            "king moves, knight moves and slider rays are reused from the parent",
            parents,
            seconds,
        ),
        Figure(
            "moves really made",
            "every leaf move is listed and made, with its Zobrist key",
            *_time(lambda board, depth: count(board, depth, bulk=False), _deepest(12_000_000)),
        ),
        Figure(
            "moves made from Python",
            "a Python loop over legal_moves that calls push and pop for every leaf",
            *_time(_python_perft, _deepest(700_000)),
        ),
    ]
