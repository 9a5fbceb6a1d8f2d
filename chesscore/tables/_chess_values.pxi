# Moves, pieces and positions as cells. Part of _rows.pyx and of _position_rows.pyx.

from libc.string cimport memset

from chesscore._bitboard cimport Position, pieces_of
from chesscore._bits cimport (
    KING,
    NULL_MOVE,
    PAWN,
    MoveCode,
    origin_of,
    popcount,
    promotion_of,
    target_of,
)
from chesscore._notation.fen cimport EP_IF_LEGAL, MAX_FEN_LENGTH, write_counters, write_epd
from chesscore._values.move cimport write_square
from chesscore.pgn._reader.lexer cimport Text

cdef const char* LETTERS = b" PNBRQK"


cdef inline char* write_uci(char* out, MoveCode move) noexcept nogil:
    """It needs room for five characters."""
    if move == NULL_MOVE:
        return <char*>memset(out, c"0", 4) + 4
    out = write_square(write_square(out, origin_of(move)), target_of(move))
    out[0] = LETTERS[promotion_of(move)] | 32
    return out + (promotion_of(move) != 0)


cdef inline int put_piece(Column* column, int piece) except -1 nogil:
    if not piece:
        return put_null(column, 0)
    return put_text(column, Text(LETTERS + piece, LETTERS + piece + 1))


cdef int put_fen(Column* column, const Position* position) except -1 nogil:
    cdef char* out = write_epd(begin_text(column, MAX_FEN_LENGTH), position, 0, False, EP_IF_LEGAL)
    return end_text(column, write_counters(out, position))


cdef int put_material(Column* column, const Position* position) except -1 nogil:
    cdef char* out = begin_text(column, 66)
    cdef int color, piece
    for color in range(1, -1, -1):
        for piece in range(KING, PAWN - 1, -1):
            for _ in range(popcount(pieces_of(position, piece, color))):
                out[0] = LETTERS[piece]
                out += 1
        out[0] = c"v"
        out += color
    return end_text(column, out)
