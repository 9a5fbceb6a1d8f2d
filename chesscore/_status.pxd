# Judgements about a position as a whole.

from chesscore._bitboard cimport Position
from chesscore._bits cimport Bitboard

cdef enum:  # the bits of chesscore.Status
    EMPTY_BOARD = 1
    MISSING_KING = 2
    TOO_MANY_KINGS = 4
    PAWNS_ON_BACKRANK = 8
    INVALID_CASTLING_RIGHTS = 16
    INVALID_EP_SQUARE = 32
    OPPOSITE_CHECK = 64
    IMPOSSIBLE_CHECK = 128
    TOO_MUCH_MATERIAL = 256

cdef enum Ending:  # the values of chesscore.Termination
    NOT_OVER
    CHECKMATE
    STALEMATE
    INSUFFICIENT_MATERIAL
    SEVENTYFIVE_MOVES
    FIVEFOLD_REPETITION
    FIFTY_MOVES
    THREEFOLD_REPETITION

cdef int status_of(const Position* position, Bitboard castling_rights) noexcept nogil
cdef bint cannot_win(const Position* position, int color) noexcept nogil
cdef Bitboard pin_line(const Position* position, int color, int square) noexcept nogil


cdef inline bint is_dead_material(const Position* position) noexcept nogil:
    if position.pieces[1] | position.pieces[4] | position.pieces[5]:  # pawns, rooks, queens
        return False
    return cannot_win(position, 0) and cannot_win(position, 1)
