"""Running work on several threads while the caller stays free to take Ctrl-C."""

import contextlib
import functools
import itertools
import queue
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

from chesscore._machine.ranges import check_range

Task = TypeVar("Task")
T = TypeVar("T")

MAX_THREADS = 1024


def check_thread_count(threads: int) -> int:
    return check_range("threads", threads, 1, MAX_THREADS)


def finishing(
    submit: Callable[[Task], Future[T]],
    tasks: Iterable[Task],
    capacity: Callable[[], int],
    in_order: bool = False,
) -> Iterator[tuple[Task, Future[T]]]:
    """Gives each task with its finished future. At most `capacity` are drawn ahead."""
    tasks, pending = iter(tasks), dict[Future[T], Task]()
    # Not `futures.wait`: Ctrl-C inside its Python-level locking turns into a RuntimeError.
    arrivals, finished = queue.SimpleQueue[Future[T]](), set[Future[T]]()
    while True:
        for task in itertools.islice(tasks, max(0, capacity() - len(pending))):
            pending[future := submit(task)] = task
            future.add_done_callback(arrivals.put)
        if not pending:
            return
        future = next(iter(pending if in_order or not finished else finished))
        if future in finished:
            finished.remove(future)
            yield pending.pop(future), future
        else:
            # A signal delivered to another thread would not end an unlimited wait.
            with contextlib.suppress(queue.Empty):
                finished.add(arrivals.get(timeout=0.1))


class Spread(Protocol):
    """Like `itertools.starmap`, but it may work on several threads."""

    def __call__(self, work: Callable[..., T], jobs: Iterable[Iterable[Any]], /) -> Iterator[T]: ...


def _in_order(
    pool: ThreadPoolExecutor, ahead: int, work: Callable[..., T], jobs: Iterable[Iterable[Any]]
) -> Iterator[T]:
    failures: list[Exception] = []

    def until_failure() -> Iterator[Iterable[Any]]:
        try:
            yield from jobs
        except Exception as error:  # it waits its turn, behind the jobs that were drawn before it
            failures.append(error)

    started = until_failure()
    for _, future in finishing(lambda job: pool.submit(work, *job), started, lambda: ahead, True):
        yield future.result()
    if failures:
        raise failures.pop()


@contextlib.contextmanager
def spreading(threads: int) -> Iterator[Spread]:
    """The stages of one pipeline can share these threads."""
    if check_thread_count(threads) == 1:
        yield itertools.starmap
        return
    with ThreadPoolExecutor(threads, thread_name_prefix="chesscore") as pool:
        yield functools.partial(_in_order, pool, 2 * threads)


def run_together(
    jobs: Sequence[Callable[[], object]],
    stop: Callable[[], object],
    meanwhile: Callable[[], object] = lambda: None,
) -> None:
    """Runs each job on a thread of its own. On any exception, calls `stop` and waits for them.

    The calling thread runs `meanwhile` about ten times a second.
    """

    def capacity() -> int:
        meanwhile()
        return len(jobs)

    with ThreadPoolExecutor(len(jobs), thread_name_prefix="chesscore") as pool:
        try:
            for _, future in finishing(pool.submit, jobs, capacity):
                future.result()
        except BaseException:
            stop()
            raise
