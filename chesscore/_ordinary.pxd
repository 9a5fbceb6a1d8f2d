# The quick test that most moves from outside pass.

from chesscore._bitboard cimport TABLES, Position, diagonal_sliders, occupancy, straight_sliders
from chesscore._bits cimport (
    BACK_RANKS,
    KING,
    KNIGHT,
    PAWN,
    Bitboard,
    bit,
    pawn_step,
    relative_rank,
    rotated,
)


cdef inline bint is_ordinary_move(const Position* position, int origin, int target) noexcept nogil:
    """Whether this is playable, and no castling, en passant or promotion.

    There is no branch, because the next piece that a program moves cannot be predicted.
    """
    cdef int us = position.turn
    cdef Bitboard start = bit(origin) & position.colors[us], occupied = occupancy(position)
    cdef Bitboard pawn = start & position.pieces[<int>PAWN] & ~relative_rank(us, 6) & ~BACK_RANKS
    cdef Bitboard pushes = (
        rotated(pawn, pawn_step(us)) | rotated(pawn & relative_rank(us, 1), 2 * pawn_step(us))
    )
    cdef Bitboard reach = (
        pushes & ~occupied
        | TABLES.pawn[us][origin] & occupied & -<Bitboard>(pawn != 0)
        | TABLES.knight[origin] & -<Bitboard>(start & position.pieces[<int>KNIGHT] != 0)
        | TABLES.king[origin] & -<Bitboard>(start & position.pieces[<int>KING] != 0)
        | TABLES.diagonals[origin] & -<Bitboard>(start & diagonal_sliders(position) != 0)
        | TABLES.straights[origin] & -<Bitboard>(start & straight_sliders(position) != 0)
    )
    cdef Bitboard is_clear = TABLES.between[origin][target] & occupied == 0
    return (reach & ~position.colors[us]) >> target & is_clear
