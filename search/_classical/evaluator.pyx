"""The classical evaluation. Positions must have one king on each side."""

cimport chesscore._machine.inlining
from libc.stdint cimport int32_t
from libc.string cimport memset

from chesscore._bitboard cimport pieces_of
from chesscore._bits cimport (
    BISHOP,
    BLACK,
    DARK_SQUARES,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    WHITE,
    pop_lowest,
    popcount,
)
from chesscore._board.baseboard cimport position_of
from chesscore._board.board cimport Board

# Each feature's name, number of weights, and the heading under which `explain` reports it.
TERMS = (
    ("material", 6, "material"),
    ("squares", 6 * 64, "squares"),
    ("bishop_pair", 1, "bishop pair"),
    # A pawn straight ahead of the king, diagonally ahead, and two ranks ahead.
    ("shield", 3, "king shelter"),
    # Each file at the king without its own pawn, and more for the king's own file.
    ("open_king_file", 2, "king shelter"),
    ("mobility", 4 * 28, "mobility"),
    # Doubled, isolated, backward, and more for either of the last two on a half-open file.
    ("pawn_faults", 4, "pawn structure"),
    ("connected", 8, "pawn structure"),
    ("passed", 8, "passed pawns"),
    ("passed_free", 8, "passed pawns"),
    ("passed_king_lead", 8, "passed pawns"),
    ("king_danger", 48, "king attack"),
    # A piece attacked by a pawn, a major by a minor, a queen by a rook; anything undefended.
    ("threats", 4, "threats"),
    # A rook on a half-open file, more for an open one, and a knight on an outpost.
    ("posts", 3, "piece posts"),
    ("king_chase", 1, "king attack"),
    ("tempo", 1, "tempo"),
    # For each square that a knight, bishop, rook or queen attacks and its own side does not hold.
    ("plain_mobility", 4, "mobility"),
)
cdef frozenset SIMPLE_TERMS = frozenset(
    "material squares bishop_pair shield pawn_faults passed tempo plain_mobility".split()
)

cdef enum:
    FULL_PHASE = 24
    FULL_SCALE = 16

# Adds up weighted features for White minus Black. `counts`, if given, gets the features.
cdef struct FeatureSum:
    const Pair* weights
    int* counts
    Pair total

cdef struct Attacks:
    Bitboard by_type[7]  # slot 0 is by any piece
    Bitboard twice
    int king_pressure
    int king_attackers

cdef PawnEntry NO_PAWN_TERMS  # all zeros

include "features.pxi"


cdef inline int middlegame(Pair pair) noexcept nogil:
    return <int32_t>pair


cdef inline int endgame(Pair pair) noexcept nogil:
    return <int32_t>((pair + 0x80000000LL) >> 32)


cdef inline int phase_of(const Model* model, const Position* position) noexcept nogil:
    cdef int phase = min(<int>FULL_PHASE, (
        popcount(position.pieces[<int>KNIGHT] | position.pieces[<int>BISHOP])
        + 2 * popcount(position.pieces[<int>ROOK])
        + 4 * popcount(position.pieces[<int>QUEEN])
    ))
    if rarely(model.endgame_below):
        phase = FULL_PHASE * (material_points(position, occupancy(position)) >= model.endgame_below)
    return phase


cdef inline int taper(const Model* model, const Position* position, Pair pair) noexcept nogil:
    cdef int phase = phase_of(model, position)
    return (middlegame(pair) * phase + endgame(pair) * (FULL_PHASE - phase)) // FULL_PHASE


cdef inline int winning_scale(const Position* position, int leader) noexcept nogil:
    """How much of a lead counts, out of FULL_SCALE, in endings that are hard to win."""
    cdef Bitboard own = position.colors[leader], bishops = position.pieces[<int>BISHOP]
    cdef int pawns = popcount(own & position.pieces[<int>PAWN])
    if pawns >= 4 and popcount(bishops) != 2:
        return FULL_SCALE
    cdef int ours = material_points(position, own), theirs = material_points(position, ~own)
    if not pawns and (ours - theirs <= 3 or ours == 6 and not own & bishops):
        return 1 if ours <= 6 and not own & position.pieces[<int>ROOK] else 3
    if popcount(bishops) == 2 and popcount(bishops & own) == popcount(bishops & DARK_SQUARES) == 1:
        return 8 if ours == theirs == 3 else 14
    return FULL_SCALE if ours > theirs else min(<int>FULL_SCALE, 11 + 2 * pawns)


cdef inline int conclude(const Model* model, const Position* position, Pair total) noexcept nogil:
    cdef int value = taper(model, position, total)
    if model.is_scaled:
        value = value * winning_scale(position, value > 0) // FULL_SCALE
    value = max(-<int>MAX_EVALUATION, min(<int>MAX_EVALUATION, value))
    return value if position.turn else -value


cdef Pair placement_of(const Model* model, const Position* position) noexcept nogil:
    cdef Bitboard squares
    cdef Pair total = 0
    cdef int piece, square
    for piece in range(PAWN, KING + 1):
        squares = position.pieces[piece]
        while squares:
            square = pop_lowest(&squares)
            total += model.placement[contains(position.colors[1], square)][piece][square]
    return total


cdef inline int evaluate_with(
    const Model* model, const Position* position, Pair placement, const PawnEntry* pawns
) noexcept nogil:
    cdef FeatureSum tally = FeatureSum(&model.weights[0], NULL, placement + pawns.value)
    add(&tally, position.turn, TEMPO, 1)
    if model.has_extras:
        count_extras(&tally, position)
    if model.has_plain_mobility:
        count_plain_mobility(&tally, position)
    if model.has_everything:
        count_everything_else(&tally, position, pawns.passed)
    return conclude(model, position, tally.total)


cdef int evaluate(
    const Model* model, const Position* position, Pair placement, PawnEntry* cache
) noexcept nogil:
    """Centipawns for the side to move. `cache` starts as PAWN_CACHE_SIZE zeroed entries."""
    cdef Bitboard white = pieces_of(position, PAWN, WHITE), black = pieces_of(position, PAWN, BLACK)
    cdef PawnEntry* entry = &NO_PAWN_TERMS
    if model.has_pawn_terms:
        entry = cache + (
            (white * 0x9E3779B97F4A7C15ULL + (black >> 8) * 0xBF58476D1CE4E5B9ULL) >> 50
        ) % PAWN_CACHE_SIZE
        if entry.pawns[1] != white or entry.pawns[0] != black:
            fill_pawn_entry(entry, model, NULL, position)
    return evaluate_with(model, position, placement, entry)


cdef int evaluate_afresh(const Model* model, const Position* position) noexcept nogil:
    """`evaluate` for a caller that keeps nothing between positions."""
    cdef PawnEntry entry = NO_PAWN_TERMS
    if model.has_pawn_terms:
        fill_pawn_entry(&entry, model, NULL, position)
    return evaluate_with(model, position, placement_of(model, position), &entry)


cdef void count_features(
    const Model* model, const Position* position, int* counts, Blend* blend
) noexcept nogil:
    """Fills in each of the WEIGHT_COUNT features, for White minus Black."""
    cdef FeatureSum tally = FeatureSum(&model.weights[0], counts, 0)
    cdef PawnEntry entry
    memset(counts, 0, WEIGHT_COUNT * sizeof(int))
    count_placement(&tally, position)
    add(&tally, position.turn, TEMPO, 1)
    count_extras(&tally, position)
    count_plain_mobility(&tally, position)
    fill_pawn_entry(&entry, model, counts, position)
    tally.total += entry.value
    count_everything_else(&tally, position, entry.passed)
    cdef float scale = FULL_SCALE
    if model.is_scaled:
        scale = winning_scale(position, taper(model, position, tally.total) > 0)
    blend.early = scale * phase_of(model, position) / (FULL_SCALE * FULL_PHASE)
    blend.late = scale / FULL_SCALE - blend.early


cdef class Evaluator:
    """Weights in native form. `terms` maps names in TERMS to (middlegame, endgame) pairs."""

    def __cinit__(self, dict terms not None, int endgame_below=0):
        cdef int start = 0, index, piece, square
        cdef Pair pair
        for name, size, _ in TERMS:
            for index, (early, late) in enumerate(terms.get(name, ())[:size]):
                self.model.weights[start + index] = <int>early + <Pair><int>late * (1LL << 32)
            start += size
        assert start == WEIGHT_COUNT
        for piece in range(PAWN, KING + 1):
            for square in range(64):
                pair = self.model.weights[MATERIAL + piece - 1]
                pair += self.model.weights[SQUARES + 64 * (piece - 1) + square]
                self.model.placement[1][piece][square] = pair
                self.model.placement[0][piece][square ^ 56] = -pair
        self.model.has_extras = "bishop_pair" in terms or "shield" in terms
        self.model.has_everything = bool(
            not SIMPLE_TERMS.issuperset(terms)
            or self.model.weights[PAWN_FAULTS + 2]
            or self.model.weights[PAWN_FAULTS + 3]
        )
        self.model.has_pawn_terms = (
            self.model.has_everything or "pawn_faults" in terms or "passed" in terms
        )
        self.model.has_plain_mobility = "plain_mobility" in terms
        self.model.is_scaled = "mobility" in terms
        self.model.endgame_below = endgame_below

    def explain(self, Board board not None):
        """Centipawns for the side to move by heading, worked out afresh from the features."""
        cdef Position position = position_of(board)[0]
        cdef int counts[WEIGHT_COUNT]
        cdef Blend blend
        cdef Pair so_far = 0
        cdef int start = 0, index, reported = 0, sign = 1 if position.turn else -1
        if popcount(pieces_of(&position, KING, 0)) * popcount(pieces_of(&position, KING, 1)) != 1:
            raise ValueError("each side must have one king")
        count_features(&self.model, &position, counts, &blend)
        headings = {}
        for _, size, heading in TERMS:
            for index in range(start, start + size):
                so_far += counts[index] * self.model.weights[index]
            start += size
            # Differences of running totals, so that rounding loses nothing.
            index = sign * taper(&self.model, &position, so_far)
            headings[heading] = headings.get(heading, 0) + index - reported
            reported = index
        headings["drawishness"] = conclude(&self.model, &position, so_far) - reported
        return headings
