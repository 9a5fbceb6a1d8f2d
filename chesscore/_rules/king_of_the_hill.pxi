# King of the hill: a king that reaches the centre wins. Part of table.pyx.

from chesscore._bitboard cimport Position, pieces_of
from chesscore._bits cimport KING, Bitboard


cdef Bitboard HILL = 0x0000001818000000ULL


cdef bint is_hill_taken(const State* state) noexcept nogil:
    return state.setup.position.pieces[<int>KING] & HILL != 0


cdef int hill_verdict(const State* state) noexcept nogil:
    cdef const Position* position = &state.setup.position
    return (
        (WON if pieces_of(position, KING, position.turn) & HILL else 0)
        | (LOST if pieces_of(position, KING, position.turn ^ 1) & HILL else 0)
    )


cdef Rules king_of_the_hill() noexcept:
    cdef Rules rules = standard()
    rules.is_over, rules.verdict = is_hill_taken, hill_verdict
    return rules
