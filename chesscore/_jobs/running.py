"""Long jobs: numbered, picklable, repeatable tasks, run on threads here or on a Dask cluster."""

import contextlib
import functools
import itertools
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, TypeAlias, TypeVar

from chesscore._io.extras import import_extra
from chesscore._jobs.resources import Station, close_station, run_at_station
from chesscore._machine.threads import check_thread_count

Task = TypeVar("Task")
Result = TypeVar("Result")

# Told how much is done, and how much there is in all.
Progress: TypeAlias = Callable[[int, int], object]

CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2.0  # workers may join a cluster at any time


class _Local:
    def __init__(self, work: Callable[[Any, Station], Any], threads: int) -> None:
        self._work, self._threads, self._station = work, threads, Station()
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="chesscore")

    def capacity(self) -> int:
        return 2 * self._threads

    def submit(self, task: Any) -> Future[Any]:
        return self._pool.submit(self._work, task, self._station)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._station.close()
        self._pool.shutdown()


class _Cluster:
    def __init__(self, work: Callable[[Any, Station], Any], address: str) -> None:
        distributed = import_extra("distributed", "cluster")
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise ConnectionError(f"no Dask scheduler answers at {address}: {error}") from None
        self._address, self._job_id = address, uuid.uuid4().hex
        self._run = functools.partial(run_at_station, self._job_id, work)
        self._executor = self._client.get_executor(pure=False)
        self._threads, self._recount_at = 0, 0.0

    def capacity(self) -> int:
        if self._client.status != "running":
            raise ConnectionError(f"the Dask scheduler at {self._address} has gone")
        if time.monotonic() >= self._recount_at:
            self._threads = sum(self._client.nthreads().values())
            self._recount_at = time.monotonic() + _RECOUNT_SECONDS
        return 3 * self._threads + 1

    def submit(self, task: Any) -> Future[Any]:
        future: Future[Any] = self._executor.submit(self._run, task)
        return future

    def close(self) -> None:
        if self._client.status == "running":
            self._executor.shutdown(wait=False)
            with contextlib.suppress(OSError):
                self._client.run(close_station, self._job_id, on_error="ignore")
        self._client.close()


@contextlib.contextmanager
def running(
    work: Callable[[Task, Station], Result],
    tasks: Iterable[tuple[int, Task]],
    threads: int,
    scheduler: str | None,
) -> Iterator[Iterator[tuple[int, Result]]]:
    """Gives each task's number and result as it finishes. Leaving the block stops the rest.

    Tasks are drawn only a few ahead of the workers, so there may be any number of them.
    """
    threads = check_thread_count(threads)
    place = _Local(work, threads) if scheduler is None else _Cluster(work, scheduler)
    with contextlib.closing(place):
        yield _results(place, iter(tasks))


def _results(place: _Local | _Cluster, tasks: Iterator[tuple[int, Any]]) -> Iterator[Any]:
    pending: dict[Future[Any], int] = {}
    while True:
        for index, task in itertools.islice(tasks, max(0, place.capacity() - len(pending))):
            pending[place.submit(task)] = index
        if not pending:
            return
        # A signal delivered to another thread would not end an unlimited wait.
        for future in wait(pending, timeout=0.1, return_when=FIRST_COMPLETED).done:
            if future.cancelled():
                raise ConnectionError("the Dask scheduler has gone, or has cancelled the job")
            yield pending.pop(future), future.result()
