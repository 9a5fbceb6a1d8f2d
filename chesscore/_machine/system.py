"""The system calls that differ from one operating system to another."""

import os
import shlex
import sys
from typing import IO

if sys.platform == "win32":
    from chesscore._machine import windows as _system
else:
    from chesscore._machine import posix as _system

Family = _system.Family
copy_permissions = _system.copy_permissions
installed_memory = _system.installed_memory
map_file = _system.map_file
map_zeros = _system.map_zeros
read_at = _system.read_at
release_for_renaming = _system.release_for_renaming
try_lock = _system.try_lock
with_own_family = _system.with_own_family


def split_command(text: str) -> list[str]:
    """Words, which quotes can join. On Windows a backslash is part of a path, not an escape."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""
    return list(words)


def last_lines(file: IO[bytes], size: int = 4096) -> list[str]:
    """The end of a file that another program is writing to."""
    start = max(0, os.fstat(file.fileno()).st_size - size)
    return read_at(file.fileno(), size, start).decode(errors="replace").splitlines()
