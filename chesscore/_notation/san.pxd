# Standard algebraic notation, without the GIL.

from chesscore._bitboard cimport Position
from chesscore._bits cimport MoveCode

cdef enum:
    MAX_SAN_LENGTH = 8  # e7xd8=Q+

    # What read_san returns besides a move; NO_MOVE means illegal.
    MALFORMED_SAN = 0xFFFD
    AMBIGUOUS_SAN = 0xFFFE

cdef MoveCode read_san(
    const Position* position, const char* text, Py_ssize_t length, bint chess960
) noexcept nogil
cdef char* write_san(char* out, const Position* position, MoveCode move, bint full) noexcept nogil
cdef object san_error(MoveCode fault, object san, str fen)


cdef inline bint is_san_fault(MoveCode result) noexcept nogil:
    return result >= MALFORMED_SAN
