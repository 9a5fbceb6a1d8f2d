# A user's compiled evaluation.

cimport cython

from chesscore._bitboard cimport Position

# Centipawns for the side to move. After an exception it returns NaN, and leaves the exception set.
ctypedef double (*Call)(const Position* position, void* detail) noexcept nogil


@cython.final
cdef class CompiledFunction:
    cdef Call call
    cdef void* detail
    cdef object code  # which `call` points into, if it can be freed


cdef inline CompiledFunction compiled_function(Call call, void* detail):
    cdef CompiledFunction function = CompiledFunction.__new__(CompiledFunction)
    function.call, function.detail = call, detail
    return function


cdef int raise_for_nan() except -1
