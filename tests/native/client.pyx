"""Shows Python what the functions of native.pxd answer."""

from libc.stdint cimport uint64_t

from chesscore cimport native
from chesscore.native cimport MAX_MOVES, MoveCode, Position


cdef long long leaves(const Position* position, int depth) noexcept nogil:
    cdef MoveCode moves[MAX_MOVES]
    cdef Position child
    cdef long long total = 0
    cdef int index
    if depth == 1:
        return native.count_legal_moves(position)
    for index in range(native.legal_moves(position, moves)):
        child = position[0]
        native.make_move(&child, &child, moves[index])
        total += leaves(&child, depth - 1)
    return total


def perft(board, int depth):
    cdef Position position
    native.read_board(board, &position)
    return leaves(&position, depth)


def fields(board):
    """Those that Numba reads for itself, without calling these functions."""
    cdef Position position
    cdef Position* here = &position
    native.read_board(board, here)
    cdef uint64_t white = native.occupied_co(here, native.WHITE)
    return [
        native.turn(here),
        native.key(here),
        native.halfmove_clock(here),
        native.fullmove_number(here),
        native.castling_rights(here),
        native.occupied(here),
        white,
        native.pieces(here, native.ROOK, native.BLACK),
        native.popcount(white),
        native.lsb(white),
        native.msb(white),
    ]


def squares(board, move):
    cdef Position position
    native.read_board(board, &position)
    cdef MoveCode code = native.read_move(&position, move)
    return native.from_square(code), native.to_square(code)


cdef int evaluate_or_raise(const Position* position) except native.FAILED nogil:
    if 3 < native.popcount(native.occupied(position)) < 30:
        raise LookupError("too few pieces")
    return -1


raising = native.for_search(evaluate_or_raise)


def nameless():
    return native.for_search(evaluate_or_raise)
