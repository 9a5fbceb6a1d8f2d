"""system.py on Linux and macOS."""

import contextlib
import ctypes
import fcntl
import mmap
import os
import signal
import subprocess
import weakref
from typing import IO, Any


def try_lock(descriptor: int) -> bool:
    """Keeps other runs away from a file until it is closed. False if one already has it."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def release_for_renaming(file: IO[bytes]) -> None:
    """Closes a file if it must be closed to be renamed or replaced. Here it can keep its lock."""


def read_at(descriptor: int, size: int, offset: int) -> bytes:
    """Reads without moving a position that threads or other processes share."""
    return os.pread(descriptor, size, offset)


def copy_permissions(descriptor: int, model: os.stat_result) -> None:
    with contextlib.suppress(PermissionError):  # only root may give a file away
        os.fchown(descriptor, model.st_uid, model.st_gid)
    with contextlib.suppress(PermissionError):  # some file systems have no modes
        os.fchmod(descriptor, model.st_mode & 0o7777)


def installed_memory() -> int:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def map_file(descriptor: int, size: int) -> Any:
    """A read-only buffer for random access. Python's mmap would keep a descriptor for each file."""
    libc = ctypes.CDLL(None, use_errno=True)
    libc.mmap.restype = ctypes.c_ssize_t
    length, offset = ctypes.c_size_t(size), ctypes.c_int64(0)
    address = libc.mmap(None, length, mmap.PROT_READ, mmap.MAP_SHARED, descriptor, offset)
    if address == -1:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    libc.madvise(ctypes.c_void_p(address), length, mmap.MADV_RANDOM)
    memory = (ctypes.c_char * size).from_address(address)
    weakref.finalize(memory, libc.munmap, ctypes.c_void_p(address), length).atexit = False
    return memory


def map_zeros(size: int) -> mmap.mmap:
    memory = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    with contextlib.suppress(AttributeError, OSError):
        memory.madvise(mmap.MADV_HUGEPAGE)  # random access is slow through small pages
    return memory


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
