"""A user's evaluation from Numba or Cython, which the search can call without the GIL."""

cimport cython
from cpython.exc cimport PyErr_Occurred
from libc.stdint cimport uint64_t, uintptr_t

from chesscore._board.baseboard cimport position_of
from chesscore._board.board cimport Board

import pkgutil
import sys
import types

from chesscore._explain.positions import playable_copy

POSITION_WORDS = sizeof(Position) // sizeof(uint64_t)


cdef int raise_for_nan() except -1:
    if PyErr_Occurred():
        return -1
    raise ValueError("evaluate returned NaN, not a number of centipawns")


@cython.final
cdef class CompiledFunction:
    """An evaluation for the search. Call it with a Board to try it."""

    def __call__(self, board):
        cdef Board copy = playable_copy(board)
        if not self.call:
            raise TypeError("this object has no function; make one with native.for_search")
        cdef double value = self.call(position_of(copy), self.detail)
        if value != value:
            raise_for_nan()
        return int(value) if abs(value) < 1e15 and value == <long long>value else value

    def __reduce__(self):
        """By name, as a function is, since an address means nothing to another process."""
        for name, module in list(sys.modules.items()):
            if isinstance(module, types.ModuleType) and name not in ("__main__", "__mp_main__"):
                for attribute, value in list(vars(module).items()):
                    if value is self:
                        return pkgutil.resolve_name, (f"{name}:{attribute}",)
        raise TypeError(
            "a Cython evaluation can reach another process only if it is a global of its module"
        )


def compiled_form(evaluation):
    """A CompiledFunction for an @njit function. Anything else is returned as it is."""
    numba = sys.modules.get("numba")
    if type(evaluation).__module__ == "numba.core.ccallback":
        raise TypeError("evaluate takes an @njit function, not a @cfunc")
    if not numba or not isinstance(evaluation, numba.core.dispatcher.Dispatcher):
        return evaluation
    if evaluation.targetoptions.get("forceobj"):  # it takes a Board, and needs the GIL
        return evaluation
    from chesscore.search._numba_function import adapter_for

    code = adapter_for(evaluation, POSITION_WORDS)
    cdef CompiledFunction function = compiled_function(<Call><uintptr_t>code.address, NULL)
    function.code = code
    return function
