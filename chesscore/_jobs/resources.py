"""What the tasks of one job share within a process: tables, engines and a way to be stopped."""

import contextlib
import threading
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import CancelledError
from typing import Any, TypeVar

T = TypeVar("T")
Task = TypeVar("Task")

# A worker is never told that its driver was killed, so it tidies up after this long without work.
IDLE_SECONDS = 30.0

_lock = threading.RLock()
_by_job: dict[str, "Resources"] = {}


class Resources:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._kept: dict[Hashable, Any] = {}
        self._stops: list[Callable[[], object]] = []
        self._closed = False
        self.running_tasks = 0
        self.timer: threading.Timer | None = None

    def shared(self, name: Hashable, make: Callable[[], T]) -> T:
        """One object for all threads, made on first use."""
        with self._lock:
            if name not in self._kept:
                self._kept[name] = make()
            kept: T = self._kept[name]
            return kept

    def on_close(self, stop: Callable[[], object]) -> None:
        """Has `stop` called when the job ends. Raises CancelledError if it already has."""
        with self._lock:
            if not self._closed:
                self._stops.append(stop)
                return
        stop()
        raise CancelledError

    @contextlib.contextmanager
    def stopping(self, stop: Callable[[], object]) -> Iterator[None]:
        """Calls `stop` if the job ends during the block, which then raises CancelledError."""
        self.on_close(stop)
        try:
            yield
        finally:
            with self._lock:
                if self._closed:
                    raise CancelledError
                self._stops.remove(stop)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._kept.clear()
            stops, self._stops = self._stops, []
        for stop in stops:
            stop()


def run_with_resources(job_id: str, work: Callable[[Task, Resources], T], task: Task) -> T:
    with _lock:
        resources = _by_job.setdefault(job_id, Resources())
        resources.running_tasks += 1
        if resources.timer:
            resources.timer.cancel()
    try:
        return work(task, resources)
    finally:
        with _lock:
            resources.running_tasks -= 1
            if not resources.running_tasks and _by_job.get(job_id) is resources:
                resources.timer = threading.Timer(IDLE_SECONDS, _close_if_idle, [job_id])
                resources.timer.daemon = True
                resources.timer.start()


def _close_if_idle(job_id: str) -> None:
    with _lock:
        if job_id in _by_job and not _by_job[job_id].running_tasks:
            close_resources(job_id)


def close_resources(job_id: str) -> None:
    with _lock:
        resources = _by_job.pop(job_id, None)
    if resources:
        if resources.timer:
            resources.timer.cancel()
        resources.close()
