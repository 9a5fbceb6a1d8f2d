"""Positions a second on this processor or a card, by each meaning of "position"."""

import functools
import time
from collections.abc import Callable
from dataclasses import dataclass

from chesscore import Board
from chesscore.perft._count import count
from chesscore.perft._devices import card_number
from chesscore.perft._suite import read_suite

STANDARD_POSITIONS = 6  # the first cases of the built-in suite
_CARD_PLIES = 2  # a card goes this much deeper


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


def measure(device: str = "cpu") -> list[Figure]:
    """Times the six standard positions with no hash table, on one thread or on a card."""
    on_card = card_number(device) is not None
    deep = [(board, depth + _CARD_PLIES * on_card) for board, depth in _deepest(800_000_000)]
    counter = functools.partial(count, device=device)
    parents = sum(counter(board, depth - 1) for board, depth in deep)
    leaves, seconds = _time(counter, deep)
    reuse = (
        "the replies to all of a position's quiet moves are summed from that position's own"
        if on_card
        else "after a quiet move, king moves, knight moves and slider rays are reused "
        "from the parent"
    )
    figures = [
        Figure(
            "bulk-counted leaves",
            "perft as usually quoted: the last ply's moves are counted, not made",
            leaves,
            seconds,
        ),
        Figure(
            "positions counted" if on_card else "positions generated",
            f"the same run, counting the positions whose moves were counted; {reuse}",
            parents,
            seconds,
        ),
    ]
    if on_card:
        return figures
    return [
        *figures,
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
