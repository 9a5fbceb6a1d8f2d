# King and pawn against king, worked out backwards on first use. Part of knowledge.pyx.
# The pawn is White's. An entry is the set of squares on which Black's king loses.

from libc.stdint cimport uint64_t

from chesscore._bitboard cimport TABLES
from chesscore._bits cimport BLACK, WHITE, Bitboard, beside, bit, contains, pop_lowest, rarely
from chesscore._machine.intrinsics cimport load_acquire, load_relaxed, store_relaxed, store_release

cdef Bitboard LOST[64][2][64]  # by pawn, side to move and White's king
cdef uint64_t is_solved = False


cdef inline Bitboard neighbours(Bitboard squares) noexcept nogil:
    cdef Bitboard row = beside(squares) | squares
    return beside(squares) | row << 8 | row >> 8


cdef inline Bitboard places_left(int pawn, int king) noexcept nogil:
    return 0 if king == pawn else ~(TABLES.king[king] | bit(king) | bit(pawn))


cdef inline Bitboard lost_to_pushes(int pawn, int king) noexcept nogil:
    cdef Bitboard lost = load_relaxed(&LOST[pawn + 8][<int>BLACK][king])
    if pawn < 16 and king != pawn + 8:
        lost |= load_relaxed(&LOST[pawn + 16][<int>BLACK][king]) & ~bit(pawn + 8)
    return lost


cdef void solve_pawn(int pawn) noexcept nogil:
    cdef Bitboard[2][64] lost
    cdef Bitboard steps, found, safe
    cdef bint has_grown = True
    cdef int king
    for king in range(64):
        lost[<int>BLACK][king] = 0
    while has_grown:
        has_grown = False
        for king in range(64):
            found, steps = lost_to_pushes(pawn, king), TABLES.king[king]
            while steps:
                found |= lost[<int>BLACK][pop_lowest(&steps)]
            found &= places_left(pawn, king)
            lost[<int>WHITE][king] = found
            safe = ~(TABLES.king[king] | TABLES.pawn[<int>WHITE][pawn])
            found = places_left(pawn, king) & neighbours(safe) & ~neighbours(safe & ~found)
            has_grown |= found != lost[<int>BLACK][king]
            lost[<int>BLACK][king] = found
    for king in range(64):
        store_relaxed(&LOST[pawn][<int>BLACK][king], lost[<int>BLACK][king])
        store_relaxed(&LOST[pawn][<int>WHITE][king], lost[<int>WHITE][king])


cdef void solve() noexcept nogil:
    """Threads that get here together all write the same values."""
    cdef int pawn, king
    # A new queen wins unless it is taken. Where it would stalemate, a rook does not.
    for pawn in range(56, 64):
        for king in range(64):
            store_relaxed(&LOST[pawn][<int>BLACK][king], places_left(pawn, king) & ~(
                0 if contains(TABLES.king[king], pawn) else TABLES.king[pawn]
            ))
    for pawn in range(55, 7, -1):
        solve_pawn(pawn)
    store_release(&is_solved, True)


cdef inline bint pawn_wins(int pawn, int king, int defender, int turn) noexcept nogil:
    if rarely(not load_acquire(&is_solved)):
        solve()
    return contains(load_relaxed(&LOST[pawn][turn][king]), defender)
