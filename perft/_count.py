"""Perft totals and divide lists."""

import operator
from collections.abc import Iterable

from chesscore import Board, Move
from chesscore._board.intake import any_snapshot
from chesscore._jobs.running import Progress
from chesscore._machine.ranges import check_range
from chesscore._machine.threads import check_thread_count, run_together
from chesscore.perft._devices import card_number, check_boards, counter_maker

MAX_DEPTH = 32

# A count this shallow takes well under a second in any position, and less than starting a thread
# in most, so the caller's thread does it.
_INSTANT_DEPTH = 3
_TASKS_PER_THREAD = 128
_ENOUGH_TASKS = 4096
_STEPS = 10_000  # of progress


def check_depth(depth: int, least: int = 0) -> int:
    return check_range("depth", depth, least, MAX_DEPTH)


def check_hash_size(hash_mb: int) -> int:
    if operator.index(hash_mb) < 0:
        raise ValueError(f"the hash size cannot be negative: {hash_mb} MB")
    return operator.index(hash_mb)


def children(board: Board) -> dict[Move, Board]:
    after = {move: board.copy(stack=False) for move in board.legal_moves}
    for move, child in after.items():
        child.push(move)
    return after


class Job:
    """Counts the leaves below some boards of one variant. An exception from `progress` stops it."""

    def __init__(
        self,
        boards: list[Board],
        depth: int,
        threads: int = 1,
        hash_mb: int = 0,
        bulk: bool = True,
        kernel: str | None = None,
        device: str = "cpu",
        progress: Progress | None = None,
    ) -> None:
        self._threads = threads = check_thread_count(threads)
        check_hash_size(hash_mb)
        on_card = card_number(device) is not None
        has_drops = bool(boards) and hasattr(boards[0], "pockets")
        plies = depth + (len(boards) > 1) + has_drops
        self._instant = plies <= _INSTANT_DEPTH and len(boards) <= _ENOUGH_TASKS and not on_card
        self._board_count, self._progress = len(boards), progress

        # Threads finish together only if there are many more tasks than threads.
        tasks, enough = list(enumerate(boards)), min(_TASKS_PER_THREAD * threads, _ENOUGH_TASKS)
        must_split = threads > 1 or (progress is not None and not on_card)
        while must_split and depth > _INSTANT_DEPTH and len(tasks) < enough:
            tasks = [(owner, child) for owner, board in tasks for child in children(board).values()]
            depth -= 1
        self._owners = [owner for owner, _ in tasks]
        make_counter = counter_maker(device, depth, hash_mb, bulk, kernel)
        self._counter = make_counter([board for _, board in tasks])

    def _report(self) -> None:
        if self._progress:
            self._progress(int(self._counter.share_done() * (_STEPS - 1)), _STEPS)

    def run(self) -> list[int]:
        """The count for each board."""
        if self._instant:
            self._counter.work()
        else:
            run_together([self._counter.work] * self._threads, self._counter.stop, self._report)
        totals = [0] * self._board_count
        for owner, leaves in zip(self._owners, self._counter.counts(), strict=True):
            totals[owner] += leaves
        if self._progress:
            self._progress(_STEPS, _STEPS)
        return totals


def _snapshots(boards: Iterable[Board], device: str) -> list[Board]:
    copies = [any_snapshot(board) for board in boards]
    if len(kinds := {type(board).__name__ for board in copies}) > 1:
        raise ValueError(f"the boards must be of one variant, not {' and '.join(sorted(kinds))}")
    check_boards(copies, device)
    return copies


def count(
    board: Board,
    depth: int,
    *,
    threads: int = 1,
    hash_mb: int = 0,
    bulk: bool = True,
    kernel: str | None = None,
    device: str = "cpu",
    progress: Progress | None = None,
) -> int:
    """The number of sequences of `depth` legal moves from the board, which is not changed.

    `hash_mb` sizes a table that counts a transposed subtree only once. With `bulk` the last
    ply's moves are counted; without it each one is made. `kernel` is one of
    :func:`available_kernels`. A variant's board is counted by its own rules, with no kernel.
    `device` is ``cpu``, or an NVIDIA card: ``cuda``, ``cuda:1`` and so on. `progress` gets the
    steps done and in all.

    Raises ValueError for an argument out of range, MemoryError for a table that cannot be
    allocated, :class:`DeviceError` for a card that is missing or fails, and on the processor
    OverflowError if a subtree has more than 2**64 - 1 leaves.
    """
    boards = _snapshots([board], device)
    job = Job(boards, check_depth(depth), threads, hash_mb, bulk, kernel, device, progress)
    return job.run()[0]


def count_each(
    boards: Iterable[Board],
    depth: int,
    *,
    threads: int = 1,
    hash_mb: int = 0,
    bulk: bool = True,
    kernel: str | None = None,
    device: str = "cpu",
    progress: Progress | None = None,
) -> list[int]:
    """:func:`count` for many boards of one variant at once, which keeps a card or threads busy."""
    copies = _snapshots(boards, device)
    return Job(copies, check_depth(depth), threads, hash_mb, bulk, kernel, device, progress).run()


def divide(
    board: Board,
    depth: int,
    *,
    threads: int = 1,
    hash_mb: int = 0,
    bulk: bool = True,
    kernel: str | None = None,
    device: str = "cpu",
    progress: Progress | None = None,
) -> dict[Move, int]:
    """:func:`count`, split by first move, in the order of `legal_moves`. `depth` is at least 1."""
    after = children(*_snapshots([board], device))
    below = check_depth(depth, least=1) - 1
    job = Job(list(after.values()), below, threads, hash_mb, bulk, kernel, device, progress)
    return dict(zip(after, job.run(), strict=True))
