"""Choosing among the kernels, which are built once for each processor level."""

import os

from chesscore._machine import cpu


def available_kernels() -> list[str]:
    """The names of the kernels that this processor can run, slowest first."""
    return [name for name, supported in cpu.support().items() if supported]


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


def chosen_kernel(name: str | None) -> str:
    return default_kernel() if name is None else _check(name, "the kernel argument")
