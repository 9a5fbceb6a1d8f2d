"""Deep counts: each distinct position a few plies down is counted once, as a resumable job."""

import collections
import functools
from dataclasses import dataclass

from chesscore import Board, Move
from chesscore._board.intake import snapshot
from chesscore._io.files import StrPath
from chesscore._jobs.journal import Journal
from chesscore._jobs.resources import Resources
from chesscore._jobs.running import Progress, running
from chesscore._machine.kernels import perft_kernel
from chesscore._machine.memory import allocate_table
from chesscore.perft._count import check_depth, check_hash_size, children
from chesscore.perft._walk import Counter

# A journal numbers the tasks that these give, so they are part of its format.
_FEWEST_POSITIONS = 2000
_ENOUGH_POSITIONS = 30_000
_TASK_DEPTHS = range(3, 8)  # what is best left to count below each position
_TASK_COUNT = 512  # when positions are cheap enough to be counted in groups


@dataclass(frozen=True)
class Split:
    """Distinct positions, each with the number of ways to reach it after each first move."""

    ways: dict[str, collections.Counter[Move]]
    depth_left: int

    def tasks(self) -> list[list[str]]:
        positions = list(self.ways)
        size = 1 if self.depth_left > _TASK_DEPTHS[-1] else max(1, len(positions) // _TASK_COUNT)
        return [positions[first : first + size] for first in range(0, len(positions), size)]


def _name(board: Board) -> str:
    return board.epd(shredder=True)


def split(board: Board, depth: int) -> Split:
    ways: dict[str, collections.Counter[Move]] = collections.defaultdict(collections.Counter)
    for move, child in children(board).items():
        ways[_name(child)][move] += 1
    depth -= 1
    while depth > _TASK_DEPTHS[0] and len(ways) < (
        _FEWEST_POSITIONS if depth in _TASK_DEPTHS else _ENOUGH_POSITIONS
    ):
        parents, ways, depth = ways, collections.defaultdict(collections.Counter), depth - 1
        for position, counts in parents.items():
            for child in children(Board(position, chess960=True)).values():
                ways[_name(child)].update(counts)
    return Split(ways, depth)


def _count_task(depth: int, hash_mb: int, positions: list[str], resources: Resources) -> list[int]:
    table = resources.shared("table", lambda: allocate_table(hash_mb)) if hash_mb else None
    boards = [Board(position, chess960=True) for position in positions]
    counter = Counter(boards, depth, perft_kernel(), table)
    with resources.stopping(counter.stop):
        counter.work()
    return counter.counts()


def deep_divide(
    board: Board,
    depth: int,
    *,
    threads: int = 1,
    hash_mb: int = 0,
    journal: StrPath | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> dict[Move, int]:
    """:func:`deep_count`, split by first move. `depth` is at least 1. They share journals."""
    board, hash_mb = snapshot(board), check_hash_size(hash_mb)
    job = {"kind": "perft", "position": _name(board), "depth": check_depth(depth, least=1)}
    with Journal(journal, job) as finished:
        plan = split(board, depth)
        tasks, results = plan.tasks(), dict(finished.results)
        left = [(number, task) for number, task in enumerate(tasks) if number not in results]
        work = functools.partial(_count_task, plan.depth_left, hash_mb)
        with running(work, left, threads, scheduler) as counted:
            for number, counts in counted:
                finished.add(number, counts)
                results[number] = counts
                if progress:
                    progress(len(results), len(tasks))
    totals = dict.fromkeys(board.legal_moves, 0)
    for number, task in enumerate(tasks):
        for position, leaves in zip(task, results[number], strict=True):
            for move, ways in plan.ways[position].items():
                totals[move] += ways * leaves
    return totals


def deep_count(
    board: Board,
    depth: int,
    *,
    threads: int = 1,
    hash_mb: int = 0,
    journal: StrPath | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> int:
    """What :func:`count` gives, counting each distinct position once, as a job that can be resumed.

    Finished tasks go to the file `journal`, and the same call skips them after a crash. With
    `scheduler`, the address of a Dask scheduler, its workers count in place of `threads`, each
    with a table of `hash_mb`. `progress` gets the tasks done and in all.

    Raises ValueError for another job's journal, and ConnectionError if the scheduler is lost.
    """
    if check_depth(depth) == 0:
        return 1
    counts = deep_divide(
        board,
        depth,
        threads=threads,
        hash_mb=hash_mb,
        journal=journal,
        scheduler=scheduler,
        progress=progress,
    )
    return sum(counts.values())
