"""Deep counts: each distinct position a few plies down is counted once, as a resumable job."""

import collections
import functools
from collections.abc import Callable
from dataclasses import dataclass

from chesscore import Board, Move
from chesscore._board.intake import any_snapshot, snapshot
from chesscore._io.files import StrPath
from chesscore._jobs.journal import Journal
from chesscore._jobs.resources import Resources
from chesscore._jobs.running import Progress, running
from chesscore.perft._count import check_depth, check_hash_size, children, count
from chesscore.perft._devices import AnyCounter, card_number, check_boards, counter_maker

# A journal numbers the tasks that these give, so they are part of its format.
_FEWEST_POSITIONS = 2000
_ENOUGH_POSITIONS = 30_000
_TASK_DEPTHS = range(3, 8)  # what is best left to count below each position
_TASK_COUNT = 512  # when positions are cheap enough to be counted in groups

_CARD_TASKS = 16  # a card takes this many at once
_GROWTH = 20  # of distinct positions with each ply, to size a card's table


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


def _count_tasks(
    prepare: Callable[[], Callable[[list[Board]], AnyCounter]],
    tasks: dict[int, list[str]],
    resources: Resources,
) -> dict[int, list[int]]:
    boards = [Board(position, chess960=True) for task in tasks.values() for position in task]
    counter = resources.shared("counters", prepare)(boards)
    with resources.stopping(counter.stop):
        counter.work()
    counts = iter(counter.counts())
    return {number: [next(counts) for _ in task] for number, task in tasks.items()}


def deep_divide(
    board: Board,
    depth: int,
    *,
    threads: int = 1,
    hash_mb: int = 0,
    journal: StrPath | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    device: str = "cpu",
) -> dict[Move, int]:
    """:func:`deep_count`, split by first move. `depth` is at least 1. They share journals."""
    check_boards([any_snapshot(board)], device)
    board, hash_mb = snapshot(board), check_hash_size(hash_mb)
    job = {"kind": "perft", "position": _name(board), "depth": check_depth(depth, least=1)}
    with Journal(journal, job) as finished:
        plan = split(board, depth)
        tasks, results = plan.tasks(), dict(finished.results)
        left = [(number, task) for number, task in enumerate(tasks) if number not in results]
        size = 1 if card_number(device) is None else _CARD_TASKS
        groups = [dict(left[first : first + size]) for first in range(0, len(left), size)]
        useful_mb = 1 + (16 * len(plan.ways) * _GROWTH ** max(0, plan.depth_left - 3) >> 20)
        prepare = functools.partial(
            counter_maker, device, plan.depth_left, hash_mb, useful_mb=useful_mb
        )
        work = functools.partial(_count_tasks, prepare)
        with running(work, enumerate(groups), threads, scheduler) as counted:
            for number, counts in (task for _, group in counted for task in group.items()):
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
    device: str = "cpu",
) -> int:
    """What :func:`count` gives, counting each distinct position once, as a job that can be resumed.

    Finished tasks go to the file `journal`, and the same call skips them after a crash. With
    `scheduler`, the address of a Dask scheduler, its workers count in place of `threads`, each
    with a table of `hash_mb`. `progress` gets the tasks done and in all. On a card, a table is
    always used, and without `hash_mb` it is sized to the job and to the free memory.

    Raises ValueError for another job's journal, and ConnectionError if the scheduler is lost.
    """
    if check_depth(depth) == 0:
        return count(board, 0, device="cpu" if scheduler else device)
    counts = deep_divide(
        board,
        depth,
        threads=threads,
        hash_mb=hash_mb,
        journal=journal,
        scheduler=scheduler,
        progress=progress,
        device=device,
    )
    return sum(counts.values())
