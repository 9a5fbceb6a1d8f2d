# The classical evaluation: a weighted count of features, tapered from middlegame to endgame.

from libc.stdint cimport int64_t

from chesscore._bitboard cimport Position, occupancy, piece_on, pieces_of
from chesscore._bits cimport (
    BISHOP,
    CASTLING,
    DARK_SQUARES,
    KING,
    KNIGHT,
    QUEEN,
    ROOK,
    Bitboard,
    MoveCode,
    castled_king,
    castled_rook,
    contains,
    kind_of,
    lowest,
    origin_of,
    popcount,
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
    PLAIN_MOBILITY = TEMPO + 1
    WEIGHT_COUNT = PLAIN_MOBILITY + 4

cdef struct Model:
    Pair weights[WEIGHT_COUNT]
    Pair placement[2][7][64]  # material plus square, with Black's negated
    bint has_extras  # the bishop pair and the pawn shield
    bint has_pawn_terms  # doubled, isolated and passed pawns
    bint has_plain_mobility
    bint has_everything  # any of the terms that only a file can give
    bint is_scaled  # whether a lead counts for less in endings that are hard to win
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
cdef int evaluate_afresh(const Model* model, const Position* position) noexcept nogil
cdef void count_features(
    const Model* model, const Position* position, int* counts, Blend* blend
) noexcept nogil


cdef inline bint has_bare_king(const Position* position) noexcept nogil:
    return not several(position.colors[0]) or not several(position.colors[1])


cdef inline int material_points(const Position* position, Bitboard side) noexcept nogil:
    """Pieces other than pawns and kings, at 3, 3, 5 and 9."""
    return (
        3 * popcount(side & (position.pieces[<int>KNIGHT] | position.pieces[<int>BISHOP]))
        + 5 * popcount(side & position.pieces[<int>ROOK])
        + 9 * popcount(side & position.pieces[<int>QUEEN])
    )


cdef inline int distance(int a, int b) noexcept nogil:
    return max(abs((a & 7) - (b & 7)), abs((a >> 3) - (b >> 3)))


cdef inline int king_of(const Position* position, int color) noexcept nogil:
    return lowest(pieces_of(position, KING, color))


cdef inline int chase(const Position* position, int hunter, int prey) noexcept nogil:
    """How near a bare king is to the other, and to a corner where a lone bishop can mate it."""
    cdef Bitboard bishops = position.pieces[<int>BISHOP]
    cdef int file = prey & 7 if bishops & DARK_SQUARES else 7 - (prey & 7)
    cdef int cornered = abs(7 - file - (prey >> 3)) if popcount(bishops) == 1 else 0
    return 7 - distance(hunter, prey) + 2 * cornered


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
