# Three-check: giving a third check wins. Part of table.pyx.

from chesscore._bitboard cimport checkers_of
from chesscore._bits cimport KING, MoveCode


cdef inline int checks_left(const State* state, int color) noexcept nogil:
    return state.held.counts[color][<int>CHECKS_LEFT]


cdef void three_check_make(const State* before, State* after, MoveCode move) noexcept nogil:
    cdef int us = before.setup.position.turn
    standard_make(before, after, move)
    if checkers_of(&after.setup.position, us ^ 1) and checks_left(after, us) > -MAX_HELD:
        after.held.counts[us][<int>CHECKS_LEFT] -= 1


cdef bint has_given_all_checks(const State* state) noexcept nogil:
    return min(checks_left(state, 0), checks_left(state, 1)) <= 0


cdef int three_check_verdict(const State* state) noexcept nogil:
    cdef int us = state.setup.position.turn
    if checks_left(state, us ^ 1) <= 0:
        return DRAWN if checks_left(state, us) <= 0 else LOST
    return WON if checks_left(state, us) <= 0 else 0


cdef bint cannot_give_check(const State* state, int color) noexcept nogil:
    return not state.setup.position.colors[color] & ~state.setup.position.pieces[<int>KING]


cdef int three_check_status(const State* state, int status) noexcept nogil:
    cdef int most = max(checks_left(state, 0), checks_left(state, 1))
    return status if 0 < most <= 3 else status | VARIANT_STATUS


cdef Rules three_check() noexcept:
    cdef Rules rules = standard()
    rules.extra, rules.make = CHECK_COUNTS, three_check_make
    rules.is_over, rules.verdict = has_given_all_checks, three_check_verdict
    rules.cannot_win, rules.status = cannot_give_check, three_check_status
    return rules
