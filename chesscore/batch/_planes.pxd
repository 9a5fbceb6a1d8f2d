from libc.stdint cimport uint8_t

from chesscore._bits cimport MoveCode
from chesscore._values.move cimport spoken
from chesscore.batch._actions cimport action_of, leela_index_of
from chesscore.batch._state cimport BoardState

cdef enum PlaneLayout:
    OWN
    PETTINGZOO
    ALPHAZERO
    LEELA

cdef struct Format:
    PlaneLayout layout
    bint relative  # only OWN has the choice
    int item_size  # 1 for bytes, and otherwise that of a float
    Py_ssize_t planes_size  # of one position, in bytes
    Py_ssize_t mask_size

cdef class Encoder:
    cdef Format format

cdef void write_planes(const BoardState* state, const Format* format, uint8_t* out) noexcept nogil


cdef inline int policy_index(
    const BoardState* state, PlaneLayout layout, MoveCode move
) noexcept nogil:
    if layout == LEELA:
        return leela_index_of(move, state.position.turn)
    return action_of(spoken(move, state.chess960), state.position.turn)
