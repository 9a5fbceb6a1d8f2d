# The classical evaluation: a weighted count of features, tapered from middlegame to endgame.

from libc.stdint cimport int64_t

from chesscore._bitboard cimport Position, occupancy, piece_on
from chesscore._bits cimport (
    CASTLING,
    ROOK,
    Bitboard,
    MoveCode,
    castled_king,
    castled_rook,
    contains,
    kind_of,
    origin_of,
    promotion_of,
    rarely,
    several,
    target_of,
)
from chesscore._position cimport victim_square

# A middlegame value plus an endgame value times 2**32, so that one addition sums both.
ctypedef int64_t Pair

cdef enum:
    MAX_EVALUATION = 20000  # well short of any mate score
    PAWN_CACHE_SIZE = 16384

    # Where each feature's weights start. TERMS in evaluator.pyx gives their names and sizes.
    MATERIAL = 0
    SQUARES = MATERIAL + 6
    BISHOP_PAIR = SQUARES + 6 * 64
    SHIELD = BISHOP_PAIR + 1
    OPEN_KING_FILE = SHIELD + 3
    MOBILITY = OPEN_KING_FILE + 2
    PAWN_FAULTS = MOBILITY + 4 * 28
    CONNECTED = PAWN_FAULTS + 4
    PASSED = CONNECTED + 8
    PASSED_FREE = PASSED + 8
    PASSED_KING_LEAD = PASSED_FREE + 8
    KING_DANGER = PASSED_KING_LEAD + 8
    THREATS = KING_DANGER + 48
    POSTS = THREATS + 4
    KING_CHASE = POSTS + 3
    TEMPO = KING_CHASE + 1
    WEIGHT_COUNT = TEMPO + 1

cdef struct Model:
    Pair weights[WEIGHT_COUNT]
    Pair placement[2][7][64]  # material plus square, with Black's negated
    bint has_extras  # the bishop pair and the pawn shield
    bint has_everything
    int endgame_below  # if not 0, switch phase at this much material instead of tapering

cdef struct PawnEntry:
    Bitboard pawns[2]
    Bitboard passed
    Pair value

# What share of its middlegame and of its endgame value each weight gives in one position.
cdef struct Blend:
    float early
    float late


cdef class Evaluator:
    cdef Model model

cdef Pair placement_of(const Model* model, const Position* position) noexcept nogil
cdef int evaluate(
    const Model* model, const Position* position, Pair placement, PawnEntry* cache
) noexcept nogil
cdef int bare_king_score(const Position* position, int score) noexcept nogil
cdef void count_features(
    const Model* model, const Position* position, int* counts, Blend* blend
) noexcept nogil


cdef inline bint has_bare_king(const Position* position) noexcept nogil:
    return not several(position.colors[0]) or not several(position.colors[1])


cdef inline int with_endgame_knowledge(const Position* position, int score) noexcept nogil:
    """A network's score for the side to move, helped where games teach it too little."""
    if rarely(has_bare_king(position)):
        score = bare_king_score(position, score)
    return max(-<int>MAX_EVALUATION, min(<int>MAX_EVALUATION, score))


cdef inline Pair placement_change(
    const Model* model, const Position* position, MoveCode move
) noexcept nogil:
    """What a legal move in a valid position adds to `placement_of`."""
    cdef int us = position.turn, origin = origin_of(move), target = target_of(move)
    cdef int piece = piece_on(position, origin), victim = victim_square(move)
    cdef Pair change = -model.placement[us][piece][origin]
    if rarely(kind_of(move) == CASTLING):
        return (
            change + model.placement[us][piece][castled_king(origin, target)]
            - model.placement[us][<int>ROOK][target]
            + model.placement[us][<int>ROOK][castled_rook(origin, target)]
        )
    if contains(occupancy(position), victim):
        change -= model.placement[us ^ 1][piece_on(position, victim)][victim]
    return change + model.placement[us][promotion_of(move) or piece][target]
