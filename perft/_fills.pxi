# Attacks of whole sets of pieces, one position in each lane. Part of _lanes.pyx.
# A direction is a step in square numbers, and always a constant.

from chesscore._bits cimport ALL_SQUARES, FILE_A, FILE_H, Bitboard, pawn_step
from chesscore.perft._vectors cimport lanes

cdef enum:
    EAST = 1
    NORTH_WEST = 7
    NORTH = 8
    NORTH_EAST = 9


cdef inline lanes shifted(lanes squares, int step) noexcept nogil:
    if step > 0:
        return squares << step
    return squares >> -step


cdef inline Bitboard landing(int step) noexcept nogil:
    """The squares that a step can reach without wrapping round the board's edge."""
    if step & 7 == 1:
        return ~FILE_A
    return ~FILE_H if step & 7 == 7 else ALL_SQUARES


cdef inline lanes stepped(lanes squares, int step) noexcept nogil:
    return shifted(squares, step) & landing(step)


cdef inline lanes slide(lanes sliders, lanes empty, int step) noexcept nogil:
    """The squares attacked in one direction, by Kogge-Stone doubling."""
    cdef lanes open_squares = empty & landing(step), first
    if step == EAST:
        # A carry runs east through empty squares by itself. If a start square is empty the
        # result can be too large, which only makes the survey more cautious.
        first = stepped(sliders, EAST)
        open_squares = empty & ~FILE_H
        return (open_squares + first) ^ open_squares | first
    sliders = sliders | open_squares & shifted(sliders, step)
    open_squares = open_squares & shifted(open_squares, step)
    sliders = sliders | open_squares & shifted(sliders, 2 * step)
    open_squares = open_squares & shifted(open_squares, 2 * step)
    sliders = sliders | open_squares & shifted(sliders, 4 * step)
    return stepped(sliders, step)


cdef inline lanes ray_up(Bitboard ray, lanes occupied) noexcept nogil:
    """`slide` from a square that all lanes share, along a ray that leads to higher squares."""
    cdef lanes blockers = occupied & ray
    return (blockers ^ (blockers - 1)) & ray


cdef inline lanes knight_jumps(lanes knights) noexcept nogil:
    cdef lanes one_file = stepped(knights, EAST) | stepped(knights, -EAST)
    cdef lanes two_files = (
        knights << 2 & ~(FILE_A | FILE_A << 1) | knights >> 2 & ~(FILE_H | FILE_H >> 1)
    )
    return one_file << 16 | one_file >> 16 | two_files << 8 | two_files >> 8


cdef inline lanes king_steps(lanes kings) noexcept nogil:
    cdef lanes beside = stepped(kings, EAST) | stepped(kings, -EAST)
    return beside | (beside | kings) << 8 | (beside | kings) >> 8


cdef inline lanes pawn_attacks(lanes pawns, int color) noexcept nogil:
    return stepped(pawns, pawn_step(color) - 1) | stepped(pawns, pawn_step(color) + 1)
