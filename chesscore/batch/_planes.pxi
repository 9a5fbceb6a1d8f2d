# A position as the planes that a network takes. Part of _store.pyx.

from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memcpy, memset

from chesscore._bitboard cimport Position, pieces_of
from chesscore._bits cimport ALL_SQUARES, KING, PAWN, Bitboard, bit, flip_ranks

cdef enum:
    PLANE_COUNT = 19

cdef uint64_t BYTES_OF_RANK[256]
cdef float FLOATS_OF_RANK[256][8]


cdef void fill_tables() noexcept:
    cdef int rank, file
    for rank in range(256):
        for file in range(8):
            (<uint8_t*>&BYTES_OF_RANK[rank])[file] = rank >> file & 1
            FLOATS_OF_RANK[rank][file] = rank >> file & 1


fill_tables()


cdef inline void fill_planes(
    const Position* position, bint relative, Bitboard* planes
) noexcept nogil:
    """All but the last plane, which is not made of bits."""
    cdef int first = position.turn if relative else 1, side, color, piece, index
    cdef Bitboard rooks, a_side
    for side in range(2):
        color = first ^ side
        for piece in range(PAWN, KING + 1):
            planes[6 * side + piece - 1] = pieces_of(position, piece, color)
        rooks, a_side = position.castling & position.colors[color], planes[6 * side + 5] - 1
        planes[13 + 2 * side] = ALL_SQUARES * (rooks & ~a_side != 0)
        planes[14 + 2 * side] = ALL_SQUARES * (rooks & a_side != 0)
    planes[12] = ALL_SQUARES * position.turn
    planes[17] = bit(position.ep_square) if position.ep_legal else 0
    for index in range(0 if first else PLANE_COUNT - 1):
        planes[index] = flip_ranks(planes[index])


cdef inline void write_planes(
    const Position* position, bint relative, bint as_floats, uint8_t* out
) noexcept nogil:
    cdef Bitboard planes[PLANE_COUNT - 1]
    cdef const uint8_t* ranks = <uint8_t*>planes
    cdef int row, rows = 8 * (PLANE_COUNT - 1), clock = max(0, min(255, position.halfmove_clock))
    cdef float clock_value = clock
    fill_planes(position, relative, planes)
    if as_floats:
        for row in range(rows):
            memcpy(out + 32 * row, FLOATS_OF_RANK[ranks[row]], 32)
        for row in range(64):
            memcpy(out + 32 * rows + 4 * row, &clock_value, 4)
    else:
        for row in range(rows):
            memcpy(out + 8 * row, &BYTES_OF_RANK[ranks[row]], 8)
        memset(out + 8 * rows, clock, 64)
