"""Checking the counts of a suite."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from chesscore import Board
from chesscore.perft._count import count
from chesscore.perft._suite import Case


@dataclass(frozen=True)
class Check:
    """One count, expected and found."""

    case: Case
    depth: int
    expected: int
    actual: int
    seconds: float

    @property
    def passed(self) -> bool:
        """Whether the counts agree."""
        return self.actual == self.expected


def verify(
    case: Case, *, max_nodes: int | None = None, counter: Callable[[Board, int], int] = count
) -> Iterator[Check]:
    """Runs `counter` at each depth of a case whose expected count is at most `max_nodes`."""
    for depth, expected in sorted(case.counts.items()):
        if max_nodes is None or expected <= max_nodes:
            started = time.perf_counter()
            actual = counter(case.board(), depth)
            yield Check(case, depth, expected, actual, time.perf_counter() - started)
