"""Long jobs: numbered, picklable, repeatable tasks, run on threads here or on a Dask cluster."""

import contextlib
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

from chesscore._io.extras import import_extra
from chesscore._jobs.fingerprint import build, build_files
from chesscore._jobs.resources import Resources, close_resources
from chesscore._machine.threads import check_thread_count, finishing

Task = TypeVar("Task")
T = TypeVar("T")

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

    def result(self, future: Future[Any]) -> Any:
        return future.result()

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._resources.close()
        self._pool.shutdown()


def _on_a_worker(job_id: str, work: bytes, wanted: str) -> Callable[[bytes], Any]:
    """It gives None and a task's result, or else its worker's address and `build_files`.

    A closure travels by value, and the rest as bytes, so a worker with any chesscore can answer.
    """

    def run(task: bytes) -> tuple[str | None, Any]:
        import importlib
        import pickle

        address = importlib.import_module("distributed").get_worker().address
        try:
            from chesscore._jobs import fingerprint, resources
        except ImportError:
            return address, None
        if fingerprint.build() != wanted:
            return address, fingerprint.build_files()
        return None, resources.run_with_resources(job_id, pickle.loads(work), pickle.loads(task))

    return run


class _Cluster:
    def __init__(self, work: Callable[[Any, Resources], Any], address: str) -> None:
        distributed = import_extra("distributed", "cluster")
        self._pack = import_extra("cloudpickle", "cluster").dumps
        self._address, self._job_id = address, uuid.uuid4().hex
        self._run = _on_a_worker(self._job_id, self._pack(work), build())
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise ConnectionError(f"no Dask scheduler answers at {address}: {error}") from None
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
        future: Future[Any] = self._executor.submit(self._run, self._pack(task))
        return future

    def result(self, future: Future[Any]) -> Any:
        stranger, answer = future.result()
        if stranger is None:
            return answer
        if answer is None:
            raise ValueError(f"the Dask worker at {stranger} has no chesscore, or an older one")
        name, _ = min(answer.items() ^ build_files().items())
        raise ValueError(
            f"the Dask worker at {stranger} has another chesscore: its {name} differs; "
            "install the same one there, and start the worker again"
        )

    def close(self) -> None:
        if self._client.status == "running":
            self._executor.shutdown(wait=False)
            with contextlib.suppress(OSError):
                self._client.run(close_resources, self._job_id, on_error="ignore")
        self._client.close()


@contextlib.contextmanager
def running(
    work: Callable[[Task, Resources], T],
    tasks: Iterable[tuple[int, Task]],
    threads: int,
    scheduler: str | None,
) -> Iterator[Iterator[tuple[int, T]]]:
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
        yield number, place.result(future)
