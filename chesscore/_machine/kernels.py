"""Choosing among the kernels, which are built once for each processor level."""

import functools
import importlib
import importlib.util
import os
from importlib.machinery import PathFinder
from types import ModuleType

from chesscore._machine import cpu

# The network counts no bits, and its portable vectors are NEON's on Arm.
_NETWORK_LEVELS = {"avx512vpopcnt": "avx512", "neon": "portable"}


@functools.cache
def _was_built(name: str) -> bool:
    """Looks in perft's folder without importing it, which is slow and no use to a search."""
    perft = importlib.util.find_spec("chesscore.perft")
    assert perft and perft.submodule_search_locations
    folders = [os.path.join(folder, f"_{name}") for folder in perft.submodule_search_locations]
    return PathFinder.find_spec("_lanes", folders) is not None


def available_kernels() -> list[str]:
    """The names of the kernels that were built and that this processor can run, slowest first."""
    return [name for name, supported in cpu.support().items() if supported and _was_built(name)]


def _check(name: str, source: str) -> str:
    available = ", ".join(available_kernels())
    if name not in cpu.support():
        raise ValueError(f"{source} names no kernel: {name!r}; this processor can run {available}")
    if name not in available_kernels():
        raise ValueError(f"{source} is {name}, but this processor can only run {available}")
    return name


_FORCED = os.environ.get("CHESSCORE_KERNEL", "").strip().lower()


def default_kernel() -> str:
    """The fastest available kernel, or the one that ``CHESSCORE_KERNEL`` named at import."""
    return _check(_FORCED, "CHESSCORE_KERNEL") if _FORCED else available_kernels()[-1]


def _chosen(name: str | None) -> str:
    return default_kernel() if name is None else _check(name, "the kernel argument")


def perft_kernel(name: str | None = None) -> object:
    return importlib.import_module(f"chesscore.perft._{_chosen(name)}._lanes").ENTRY_POINT


def _network_module(template: str, name: str | None) -> ModuleType:
    level = _NETWORK_LEVELS.get(name := _chosen(name), name)
    return importlib.import_module(template.format(level))


def network_kernel(name: str | None = None) -> object:
    return _network_module("chesscore.search._network._{}.kernel", name).ENTRY_POINT


def learning_kernel(name: str | None = None) -> ModuleType:
    return _network_module("chesscore.search.training._{}._learning", name)
