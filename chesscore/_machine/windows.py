"""system.py on Windows. posix.py says what each part is for."""

import contextlib
import ctypes
import mmap
import msvcrt
import os
import subprocess
import sys
import threading
from ctypes import wintypes
from typing import IO, Any

assert sys.platform == "win32"

_KERNEL = ctypes.WinDLL("kernel32", use_last_error=True)
_KERNEL.CreateJobObjectW.restype = _KERNEL.OpenProcess.restype = wintypes.HANDLE
_CREATE_SUSPENDED = 0x4
_PROCESS_ALL_ACCESS = 0x1FFFFF
_EXTENDED_LIMITS = 9
_KILL_ON_JOB_CLOSE = 0x2000
_SEEKING = threading.Lock()


def try_lock(descriptor: int) -> bool:
    """A lock here also bars readers, so it covers one byte far past any file's end."""
    handle = wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))
    return bool(_KERNEL.LockFile(handle, 0, 1 << 30, 1, 0))


def release_for_renaming(file: IO[bytes]) -> None:
    file.close()


def read_at(descriptor: int, size: int, offset: int) -> bytes:
    with _SEEKING:
        os.lseek(descriptor, offset, os.SEEK_SET)
        return os.read(descriptor, size)


def copy_permissions(descriptor: int, model: os.stat_result) -> None:
    """A file gets those of its folder."""


def installed_memory() -> int:
    status = (ctypes.c_uint64 * 8)(64)  # MEMORYSTATUSEX, which begins with its own size
    _KERNEL.GlobalMemoryStatusEx(status)
    return int(status[1])


def map_file(descriptor: int, size: int) -> Any:
    return mmap.mmap(descriptor, size, access=mmap.ACCESS_READ)


def map_zeros(size: int) -> mmap.mmap:
    return mmap.mmap(-1, size)


def with_own_family(popen_args: dict[str, Any]) -> dict[str, Any]:
    """The process waits for its `Family`, so that it can start nothing outside it."""
    flags = subprocess.CREATE_NEW_PROCESS_GROUP | _CREATE_SUSPENDED
    return {**popen_args, "creationflags": popen_args.get("creationflags", 0) | flags}


class Family:
    """A job object, which the system ends when its one handle closes."""

    def __init__(self, leader: int) -> None:
        job = wintypes.HANDLE(_KERNEL.CreateJobObjectW(None, None))
        self._open = [job]
        limits = (ctypes.c_uint64 * 18)(0, 0, _KILL_ON_JOB_CLOSE)
        process = wintypes.HANDLE(_KERNEL.OpenProcess(_PROCESS_ALL_ACCESS, False, leader))
        try:
            if not (
                _KERNEL.SetInformationJobObject(
                    job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits)
                )
                and _KERNEL.AssignProcessToJobObject(job, process)
            ):
                error = ctypes.WinError(ctypes.get_last_error())
                _KERNEL.TerminateProcess(process, 1)
                self.kill()
                raise error
            ctypes.windll.ntdll.NtResumeProcess(process)
        finally:
            _KERNEL.CloseHandle(process)

    def is_ours(self) -> bool:
        return True

    def kill(self) -> None:
        with contextlib.suppress(IndexError):
            job = self._open.pop()
            _KERNEL.TerminateJobObject(job, 1)
            _KERNEL.CloseHandle(job)
