"""Long jobs: numbered, picklable, repeatable tasks, run on threads here or on a Dask cluster."""

import contextlib
import functools
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

from chesscore._io.extras import import_extra
from chesscore._jobs.resources import Resources, close_resources, run_with_resources
from chesscore._machine.threads import check_thread_count, finishing

Task = TypeVar("Task")
Result = TypeVar("Result")

# Told how much is done, and how much there is in all.
Progress: TypeAlias = Callable[[int, int], object]

CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2.0  # workers may join a cluster at any time


class _Local:
    def __init__(self, work: Callable[[Any, Resources], Any], threads: int) -> None:
        self._work, self._threads, self._resources = work, threads, Resources()
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="chesscore")

    def capacity(self) -> int:
        return 2 * self._threads

    def submit(self, task: Any) -> Future[Any]:
        return self._pool.submit(self._work, task, self._resources)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._resources.close()
        self._pool.shutdown()


class _Cluster:
    def __init__(self, work: Callable[[Any, Resources], Any], address: str) -> None:
        distributed = import_extra("distributed", "cluster")
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise ConnectionError(f"no Dask scheduler answers at {address}: {error}") from None
        self._address, self._job_id = address, uuid.uuid4().hex
        self._run = functools.partial(run_with_resources, self._job_id, work)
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
                self._client.run(close_resources, self._job_id, on_error="ignore")
        self._client.close()


@contextlib.contextmanager
def running(
    work: Callable[[Task, Resources], Result],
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
        yield _results(place, tasks)


def _results(place: _Local | _Cluster, tasks: Iterable[tuple[int, Any]]) -> Iterator[Any]:
    for (number, _), future in finishing(lambda task: place.submit(task[1]), tasks, place.capacity):
        if future.cancelled():
            raise ConnectionError("the Dask scheduler has gone, or has cancelled the job")
        if type(error := future.exception()).__name__ == "KilledWorker":
            raise ConnectionError(f"every Dask worker that tried task {number} has died") from error
        yield number, future.result()
