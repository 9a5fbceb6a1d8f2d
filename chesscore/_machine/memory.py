"""Zeroed memory for hash tables."""

import contextlib
import functools
import mmap
import operator
from collections.abc import Iterator
from pathlib import Path

from chesscore._machine.system import installed_memory, map_zeros

_OWN_GROUPS, _ALL_GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By controller, for cgroup v2 and v1: the file with the limit, and the use that cannot be dropped.
_LIMIT_AND_USE = {"": ("memory.max", "anon"), "memory": ("memory.limit_in_bytes", "total_rss")}


@functools.cache  # looking takes longer than a short search
def _limits(own_groups: Path, all_groups: Path) -> list[tuple[int, Path, str]]:
    """Each limit of this process's control groups or those above them, and where its use is."""
    limits = []
    for line in own_groups.read_text().splitlines() if own_groups.exists() else []:
        _, controller, group = line.split(":", 2)
        if controller not in _LIMIT_AND_USE:
            continue
        limit, use = _LIMIT_AND_USE[controller]
        for above in [Path(group), *Path(group).parents]:
            folder = all_groups / controller / above.relative_to("/")
            with contextlib.suppress(OSError, ValueError):  # it is out of sight, or says "max"
                if (most := int((folder / limit).read_text())) < installed_memory():
                    limits.append((most, folder / "memory.stat", use))
    return limits


def _room_in_containers() -> Iterator[int]:
    for most, statistics, use in _limits(_OWN_GROUPS, _ALL_GROUPS):
        yield most
        with contextlib.suppress(OSError, ValueError):
            words = statistics.read_text().split()
            yield max(0, most - int(words[words.index(use) + 1]))


def allocate_table(megabytes: int) -> mmap.mmap:
    """Page-aligned zeros, which the system only backs as they are touched.

    Raises MemoryError if the table could not fit in this machine's memory, or in what a container
    has left. Systems that overcommit would grant it, and kill the process later.
    """
    size = operator.index(megabytes) << 20
    installed = installed_memory()
    refusal = f"cannot allocate a hash table of {megabytes} MB"
    if size > installed:
        raise MemoryError(f"{refusal}: this machine has {installed >> 20} MB")
    if size > (room := min(_room_in_containers(), default=size)):
        raise MemoryError(f"{refusal}: this container has {room >> 20} MB left")
    try:
        return map_zeros(size)
    except OSError as error:
        raise MemoryError(f"{refusal}: {error.strerror}") from None


def clear_table(memory: mmap.mmap) -> None:
    """A megabyte at a time, so that other threads and Ctrl-C get their turn."""
    zeros = bytes(1 << 20)
    for start in range(0, len(memory), len(zeros)):
        memory[start : start + len(zeros)] = zeros
