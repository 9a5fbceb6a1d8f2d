"""Loading the kernel that counts the last plies."""

import functools
import importlib

from chesscore._machine.kernels import chosen_kernel


@functools.cache
def perft_kernel(name: str | None = None) -> object:
    return importlib.import_module(f"{__package__}._{chosen_kernel(name)}._lanes").ENTRY_POINT
