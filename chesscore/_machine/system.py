"""The system calls that differ from one operating system to another."""

import contextlib
import fcntl
import os
import signal
import subprocess
from typing import IO, Any


def try_lock(descriptor: int) -> bool:
    """Keeps other runs away from a file until it is closed. False if one already has it."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def read_at(descriptor: int, size: int, offset: int) -> bytes:
    """Reads without moving a position that threads or other processes share."""
    return os.pread(descriptor, size, offset)


def copy_permissions(descriptor: int, model: os.stat_result) -> None:
    with contextlib.suppress(PermissionError):  # only root may give a file away
        os.fchown(descriptor, model.st_uid, model.st_gid)
    with contextlib.suppress(PermissionError):  # some file systems have no modes
        os.fchmod(descriptor, model.st_mode & 0o7777)


def with_own_family(popen_args: dict[str, Any]) -> dict[str, Any]:
    """`Popen`'s arguments for a process that a `Family` can be made of."""
    return popen_args if popen_args.get("start_new_session") else {**popen_args, "process_group": 0}


class Family:
    """A child process and all that it starts. They end with `kill`, or when this process does.

    A signal may leave this process no time to act. So a shell waits on a pipe from it, and kills
    the process group when the pipe closes.
    """

    def __init__(self, leader: int) -> None:
        self._leader = leader
        self._guardian = subprocess.Popen(
            ["/bin/sh", "-c", f"read line; kill -s KILL -- -{leader}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        self._owner = os.getpid()

    def is_ours(self) -> bool:
        """False in a forked copy of this process."""
        return os.getpid() == self._owner

    def kill(self) -> None:
        if self._guardian.returncode is None and self.is_ours():
            with contextlib.suppress(OSError):
                os.killpg(self._leader, signal.SIGKILL)
            with self._guardian:
                self._guardian.kill()


def last_lines(file: IO[bytes], size: int = 4096) -> list[str]:
    """The end of a file that another program is writing to."""
    start = max(0, os.fstat(file.fileno()).st_size - size)
    return read_at(file.fileno(), size, start).decode(errors="replace").splitlines()
