"""An engine's process, as lines in and out."""

import collections
import contextlib
import logging
import os
import queue
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from typing import IO, Any

from chesscore.engine._types import EngineTerminatedError

LOGGER = logging.getLogger("chess.engine")  # python-chess's name, which programs configure

MAX_LINE_LENGTH = 1 << 20
_KEPT_REPLIES = 10_000


def last_lines(file: IO[bytes], size: int = 4096) -> list[str]:
    """The end of a file that a program is writing to."""
    start = max(0, os.fstat(file.fileno()).st_size - size)
    return os.pread(file.fileno(), size, start).decode(errors="replace").splitlines()


class Process:
    """Reads the engine on a thread. `listener` gets each line first, and None at the end."""

    def __init__(
        self,
        command: list[str],
        own_group: bool,
        popen_args: dict[str, Any],
        listener: Callable[[str | None], bool] = lambda line: False,
    ) -> None:
        self.name = command[0]
        self.own_group = own_group
        self.listener = listener
        self.last_heard = time.monotonic()
        self._replies = queue.Queue[str | None]()
        self._writing = threading.Lock()
        self._popen = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            **{"process_group": 0 if own_group else None, **popen_args},
        )
        self.pid = self._popen.pid
        threading.Thread(target=self._read, daemon=True, name=f"reading {self.name}").start()

    def _read(self) -> None:
        assert self._popen.stdout
        with self._popen.stdout as output:
            while line := output.readline(MAX_LINE_LENGTH):
                self.last_heard = time.monotonic()
                LOGGER.debug("%s: >> %s", self.name, line := line.strip())
                if not self.listener(line) and self._replies.qsize() < _KEPT_REPLIES:
                    self._replies.put(line)
        self.wait(0.5)
        self.kill()
        self._replies.put(None)
        self.listener(None)

    @property
    def status(self) -> int | None:
        return self._popen.poll()

    def death(self) -> EngineTerminatedError:
        return EngineTerminatedError(f"{self.name} has ended, with status {self.status}")

    def send(self, line: str) -> None:
        assert self._popen.stdin
        LOGGER.debug("%s: << %s", self.name, line)
        try:
            with self._writing:
                self._popen.stdin.write(f"{line}\n")
                self._popen.stdin.flush()
        except (OSError, ValueError):
            self.kill()
            raise self.death() from None

    def ask(self, line: str, answer: str, timeout: float | None) -> list[str]:
        """Sends a line and returns what is said before the answer. Silence kills the engine."""
        with contextlib.suppress(queue.Empty):
            while self._replies.get_nowait() is not None:  # whatever it said unasked
                pass
            self._replies.put(None)
        self.send(line)
        started, said = time.monotonic(), collections.deque[str](maxlen=_KEPT_REPLIES)
        while timeout is None or (left := started + timeout - time.monotonic()) > 0:
            try:
                reply = self._replies.get(timeout=None if timeout is None else left)
            except queue.Empty:
                break
            if reply is None:
                self._replies.put(None)
                raise self.death()
            if reply == answer:
                return list(said)
            said.append(reply)
        self.kill()
        last_words = f"; it last said {said[-1][:200]!r}" if said else ""
        raise TimeoutError(f"{self.name} did not answer {line!r} within {timeout} s{last_words}")

    def wait(self, timeout: float | None) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._popen.wait(timeout)

    def kill(self) -> None:
        if self.own_group:  # its children may outlive it
            self.own_group = False
            with contextlib.suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        self._popen.kill()
        self._popen.wait()
        assert self._popen.stdin
        with contextlib.suppress(OSError, ValueError):
            self._popen.stdin.close()
