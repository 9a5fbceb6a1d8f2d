cimport cython

from chesscore._bitboard cimport Position
from chesscore._bits cimport Bitboard
from chesscore._position cimport Setup

# The bitboards that programs can assign, which need not agree with each other.
cdef struct Layout:
    Bitboard pieces[7]
    Bitboard colors[2]


cdef class BaseBoard:
    cdef Setup setup  # always consistent: this is all that the rules ever see
    cdef bint is_chess960
    # While assigned bitboards contradict each other, they read back from `assigned`.
    cdef bint contradictory
    cdef Layout assigned
    cdef object attributes  # the instance dict
    cdef object __weakref__

    cdef void rederive(self) noexcept
    cdef int rearranged(self) except -1
    cdef int transform_bitboards(self, object function) except -1
    cdef void mirror_pieces(self) noexcept
    cdef int assign(self, int slot, object value) except -1
    cdef Bitboard assigned_value(self, int slot) noexcept
    cdef void copy_from(self, BaseBoard other) noexcept

cdef Setup STARTING_SETUP


cdef inline Position position_copy(BaseBoard board) noexcept:
    """Whole, even if another thread is moving on the board."""
    with cython.critical_section(board):
        return board.setup.position


cdef inline Position* position_of(BaseBoard board) noexcept:
    return &board.setup.position
