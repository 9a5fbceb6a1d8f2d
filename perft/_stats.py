"""Perft by kind of move, as in the published tables."""

import contextlib
import functools
from dataclasses import dataclass

from chesscore import Board
from chesscore._board.intake import snapshot
from chesscore._machine.threads import check_thread_count, run_together
from chesscore.perft._count import check_depth, children
from chesscore.perft._tally import Tally


@dataclass(frozen=True)
class Stats:
    """How many of the sequences of `depth` moves end in each kind of move.

    Captures include en passant, and checks include all three kinds after them. A discovered check
    is a single check by a piece that did not move.
    """

    depth: int
    nodes: int
    captures: int
    en_passant: int
    castles: int
    promotions: int
    checks: int
    discovered_checks: int
    double_checks: int
    mates: int


def _work(tally: Tally, boards: list[Board]) -> None:
    with contextlib.suppress(IndexError):  # the other threads have taken the rest
        while True:
            tally.add(boards.pop())


def stats(board: Board, depth: int, *, threads: int = 1) -> list[Stats]:
    """A row for each depth from 1 to `depth`. Every move is made, so it is slower than `count`."""
    board, depth = snapshot(board), check_depth(depth, least=1)
    first, threads = Tally(1), check_thread_count(threads)
    first.add(board)
    rows = first.totals()
    if depth > 1:
        boards, tallies = list(children(board).values()), [Tally(depth - 1) for _ in range(threads)]
        jobs = [functools.partial(_work, tally, boards) for tally in tallies]
        run_together(jobs, lambda: list(map(Tally.stop, tallies)))
        for parts in zip(*(tally.totals() for tally in tallies), strict=True):
            rows.append({name: sum(part[name] for part in parts) for name in parts[0]})
    return [Stats(ply, **row) for ply, row in enumerate(rows, 1)]
