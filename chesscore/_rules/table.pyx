"""The rules of each variant, without the GIL."""

from chesscore._bits cimport KING, PAWN
from chesscore._machine.intrinsics cimport split_mix
from chesscore._position cimport castling_key, usable_castling
from chesscore._status cimport cannot_win

include "standard.pxi"
include "antichess.pxi"
include "atomic.pxi"
include "crazyhouse.pxi"
include "horde.pxi"
include "king_of_the_hill.pxi"
include "racing_kings.pxi"
include "three_check.pxi"


cdef bint cannot_mate(const State* state, int color) noexcept nogil:
    return cannot_win(&state.setup.position, color)


cdef list NAMES = """
    chess suicide giveaway antichess atomic crazyhouse horde kingofthehill racingkings 3check
""".split()
cdef Rules TABLE[10]
TABLE[:] = [
    standard(), suicide(), giveaway(), antichess(), atomic(), crazyhouse(), horde(),
    king_of_the_hill(), racing_kings(), three_check(),
]
TABLE[0].cannot_win = cannot_mate
cdef dict NUMBERS = {name: place for place, name in enumerate(NAMES)}

cdef Rules WITH_CASTLING[10]
cdef int number
for number in range(10):
    WITH_CASTLING[number] = TABLE[number]
    WITH_CASTLING[number].has_castling = True


cdef const Rules* rules_named(str name) except NULL:
    return &TABLE[<int>NUMBERS[name]]


cdef const Rules* with_castling(const Rules* rules) noexcept:
    """For stored games: python-chess and chesscore 0.1 let a side castle in every variant."""
    return rules if rules.has_castling else &WITH_CASTLING[rules - &TABLE[0]]


cdef void prepare_castling(const Rules* rules, State* state, bint chess960) noexcept nogil:
    """Takes standard chess's rights off a board's state, where the variant has others or none."""
    cdef Position* position = &state.setup.position
    cdef Position unpromoted
    if state.setup.castling_rights and (rules.has_common_kings or not rules.has_castling):
        unpromoted = position[0]
        unpromoted.pieces[<int>KING] &= ~state.setup.promoted
        state.setup.castling_rights = usable_castling(
            &unpromoted, state.setup.castling_rights if rules.has_castling else 0, chess960
        )
        position.key ^= castling_key(position.castling)
        position.castling = 0


cdef Bitboard marked_as_promoted(const Rules* rules, const State* state) noexcept nogil:
    """The promoted pieces that behave differently for it."""
    cdef const Position* position = &state.setup.position
    if rules.extra == POCKETS:
        return state.setup.promoted & ~position.pieces[<int>KING] & ~position.pieces[<int>PAWN]
    if rules.has_common_kings and rules.has_castling and state.setup.castling_rights:
        return state.setup.promoted & position.pieces[<int>KING]
    return 0


cdef uint64_t extra_key(const Rules* rules, const State* state) noexcept nogil:
    """A hash of what the position's own key leaves out, but for en passant."""
    cdef uint64_t seed = marked_as_promoted(rules, state), key = split_mix(&seed)
    cdef int piece
    for piece in range(KING + 1 if rules.extra else 0):
        seed = key + 65536 * state.held.counts[0][piece] + state.held.counts[1][piece]
        key = split_mix(&seed)
    seed = key ^ state.setup.castling_rights if rules.has_common_kings else key
    return split_mix(&seed)
