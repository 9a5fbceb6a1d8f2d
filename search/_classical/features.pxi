# The features that the classical evaluation counts. Part of evaluator.pyx.

from chesscore._bitboard cimport (
    TABLES,
    Position,
    bishop_attacks,
    diagonal_sliders,
    occupancy,
    piece_attacks,
    piece_on,
    pieces_of,
    rook_attacks,
    straight_sliders,
)
from chesscore._bits cimport (
    BISHOP,
    BLACK,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    Bitboard,
    beside,
    bit,
    contains,
    file_through,
    pop_lowest,
    popcount,
    relative_rank,
    several,
)


cdef inline void add(FeatureSum* tally, int color, int feature, int count) noexcept nogil:
    count = count if color else -count
    tally.total += count * tally.weights[feature]
    if tally.counts:
        tally.counts[feature] += count


cdef inline Bitboard ahead(Bitboard squares, int color) noexcept nogil:
    return squares << 8 if color else squares >> 8


cdef inline Bitboard all_ahead(Bitboard squares, int color) noexcept nogil:
    squares = ahead(squares, color)
    squares |= squares << 8 if color else squares >> 8
    squares |= squares << 16 if color else squares >> 16
    return squares | (squares << 32 if color else squares >> 32)


cdef inline int rank_for(int square, int color) noexcept nogil:
    return square >> 3 if color else 7 - (square >> 3)


cdef void count_placement(FeatureSum* tally, const Position* position) noexcept nogil:
    """What the search keeps up to date move by move instead."""
    cdef Bitboard squares = occupancy(position)
    cdef int square, color, piece
    while squares:
        square = pop_lowest(&squares)
        color, piece = contains(position.colors[1], square), piece_on(position, square) - 1
        add(tally, color, MATERIAL + piece, 1)
        add(tally, color, SQUARES + 64 * piece + (square if color else square ^ 56), 1)


cdef inline void count_extras(FeatureSum* tally, const Position* position) noexcept nogil:
    cdef Bitboard front, pawns
    cdef int us
    for us in range(2):
        front, pawns = ahead(pieces_of(position, KING, us), us), pieces_of(position, PAWN, us)
        add(tally, us, BISHOP_PAIR, several(pieces_of(position, BISHOP, us)))
        add(tally, us, SHIELD, front & pawns != 0)
        add(tally, us, SHIELD + 1, popcount(beside(front) & pawns))
        add(tally, us, SHIELD + 2, popcount(ahead(front | beside(front), us) & pawns))


cdef inline void count_reach(
    FeatureSum* tally, const Position* position, int piece
) noexcept nogil:
    cdef Bitboard pieces = position.pieces[piece], reach
    cdef int square, color
    cdef int[2] squares = [0, 0]
    while pieces:
        square = pop_lowest(&pieces)
        color = contains(position.colors[1], square)
        reach = piece_attacks(piece, color, square, occupancy(position)) & ~position.colors[color]
        squares[color] += popcount(reach)
    add(tally, WHITE, PLAIN_MOBILITY + piece - KNIGHT, squares[1] - squares[0])


cdef inline void count_plain_mobility(FeatureSum* tally, const Position* position) noexcept nogil:
    count_reach(tally, position, KNIGHT)
    count_reach(tally, position, BISHOP)
    count_reach(tally, position, ROOK)
    count_reach(tally, position, QUEEN)


cdef inline Bitboard count_pawns(
    FeatureSum* tally, const Position* position, int us, bint everything
) noexcept nogil:
    """Returns the passed pawns."""
    cdef Bitboard own = pieces_of(position, PAWN, us), enemy = pieces_of(position, PAWN, us ^ 1)
    cdef Bitboard isolated = own & ~beside(own | all_ahead(own, 0) | all_ahead(own, 1))
    cdef Bitboard backward = own & ~isolated & ~beside(own | all_ahead(own, us))
    cdef Bitboard passed = own & ~all_ahead(own | enemy | beside(enemy), us ^ 1), left = passed
    add(tally, us, PAWN_FAULTS, popcount(own & all_ahead(own, us)))
    add(tally, us, PAWN_FAULTS + 1, popcount(isolated))
    while left:
        add(tally, us, PASSED + rank_for(pop_lowest(&left), us), 1)
    if everything:
        backward &= ahead(enemy | beside(ahead(enemy, us ^ 1)), us ^ 1)
        add(tally, us, PAWN_FAULTS + 2, popcount(backward))
        add(tally, us, PAWN_FAULTS + 3, popcount((isolated | backward) & ~all_ahead(enemy, us ^ 1)))
        left = own & beside(own | ahead(own, us))
        while left:
            add(tally, us, CONNECTED + rank_for(pop_lowest(&left), us), 1)
    return passed


cdef inline void fill_pawn_entry(
    PawnEntry* entry, const Model* model, int* counts, const Position* position
) noexcept nogil:
    cdef FeatureSum tally = FeatureSum(&model.weights[0], counts, 0)
    entry.passed = count_pawns(&tally, position, WHITE, model.has_everything)
    entry.passed |= count_pawns(&tally, position, BLACK, model.has_everything)
    entry.pawns[0] = pieces_of(position, PAWN, BLACK)
    entry.pawns[1] = pieces_of(position, PAWN, WHITE)
    entry.value = tally.total


cdef inline void begin_attacks(Attacks* attacks, const Position* position, int us) noexcept nogil:
    attacks.by_type[<int>PAWN] = beside(ahead(pieces_of(position, PAWN, us), us))
    attacks.by_type[<int>KING] = TABLES.king[king_of(position, us)]
    attacks.by_type[0] = attacks.by_type[<int>PAWN] | attacks.by_type[<int>KING]
    attacks.twice = attacks.by_type[<int>PAWN] & attacks.by_type[<int>KING]
    attacks.king_pressure = attacks.king_attackers = 0


cdef inline void count_mobility(
    FeatureSum* tally, const Position* position, int us, int piece, Attacks* ours,
    const Attacks* theirs,
) noexcept nogil:
    cdef Bitboard pieces = pieces_of(position, piece, us), occupied = occupancy(position)
    cdef Bitboard reach, hits
    cdef Bitboard stuck = pieces_of(position, PAWN, us) & ahead(occupied, us ^ 1)
    cdef Bitboard useful = ~(theirs.by_type[<int>PAWN] | stuck | pieces_of(position, KING, us))
    cdef Bitboard zone = theirs.by_type[<int>KING] | ahead(theirs.by_type[<int>KING], us ^ 1)
    # Sliders in a battery see through each other.
    if piece == BISHOP:
        occupied ^= diagonal_sliders(position) & position.colors[us]
    elif piece == ROOK:
        occupied ^= straight_sliders(position) & position.colors[us]
    ours.by_type[piece] = 0
    while pieces:
        reach = piece_attacks(piece, us, pop_lowest(&pieces), occupied)
        add(tally, us, MOBILITY + 28 * (piece - KNIGHT) + popcount(reach & useful), 1)
        ours.twice |= ours.by_type[0] & reach
        ours.by_type[0] |= reach
        ours.by_type[piece] |= reach
        hits = reach & zone
        ours.king_attackers += hits != 0
        ours.king_pressure += popcount(hits) + (hits != 0) * (2 if piece == QUEEN else 1)


cdef inline void count_king_safety(
    FeatureSum* tally, const Position* position, int us, const Attacks* ours, const Attacks* theirs
) noexcept nogil:
    """Our attack on their king."""
    cdef int king = king_of(position, us ^ 1), danger = ours.king_pressure
    cdef Bitboard files = file_through(king), pawns = pieces_of(position, PAWN, us ^ 1)
    cdef Bitboard bare = (files | beside(files)) & relative_rank(us, 0) & ~all_ahead(pawns, us ^ 1)
    add(tally, us ^ 1, OPEN_KING_FILE, popcount(bare))
    add(tally, us ^ 1, OPEN_KING_FILE + 1, bare & files != 0)
    if not ours.king_attackers:
        return
    cdef Bitboard weak = ours.by_type[0] & ~theirs.twice & (
        ~theirs.by_type[0] | theirs.by_type[<int>KING] | theirs.by_type[<int>QUEEN]
    )
    cdef Bitboard safe = ~position.colors[us] & (~theirs.by_type[0] | weak & ours.twice)
    cdef Bitboard diagonal = bishop_attacks(king, occupancy(position)) & safe
    cdef Bitboard straight = rook_attacks(king, occupancy(position)) & safe
    danger += (
        2 * popcount(weak & theirs.by_type[<int>KING])
        + popcount(bare)
        + 6 * (TABLES.knight[king] & safe & ours.by_type[<int>KNIGHT] != 0)
        + 3 * (diagonal & ours.by_type[<int>BISHOP] != 0)
        + 6 * (straight & ours.by_type[<int>ROOK] != 0)
        + 4 * ((diagonal | straight) & ours.by_type[<int>QUEEN] != 0)
    )
    if not pieces_of(position, QUEEN, us):
        danger //= 2
    add(tally, us, KING_DANGER + min(danger, 47), 1)


cdef inline void count_threats_and_posts(
    FeatureSum* tally, const Position* position, int us, const Attacks* ours, const Attacks* theirs
) noexcept nogil:
    cdef Bitboard own = pieces_of(position, PAWN, us), enemy = pieces_of(position, PAWN, us ^ 1)
    cdef Bitboard targets = position.colors[us ^ 1] & ~enemy & ~position.pieces[<int>KING]
    cdef Bitboard by_minors = ours.by_type[<int>KNIGHT] | ours.by_type[<int>BISHOP]
    add(tally, us, THREATS, popcount(targets & ours.by_type[<int>PAWN]))
    add(tally, us, THREATS + 1, popcount(targets & straight_sliders(position) & by_minors))
    add(tally, us, THREATS + 2, pieces_of(position, QUEEN, us ^ 1) & ours.by_type[<int>ROOK] != 0)
    add(tally, us, THREATS + 3, popcount((targets | enemy) & ours.by_type[0] & ~theirs.by_type[0]))

    cdef Bitboard rooks = pieces_of(position, ROOK, us) & ~all_ahead(own, us ^ 1)
    cdef Bitboard outposts = ours.by_type[<int>PAWN] & ~all_ahead(beside(enemy), us ^ 1) & (
        relative_rank(us, 3) | relative_rank(us, 4) | relative_rank(us, 5)
    )
    add(tally, us, POSTS, popcount(rooks))
    add(tally, us, POSTS + 1, popcount(rooks & ~all_ahead(enemy, us ^ 1)))
    add(tally, us, POSTS + 2, popcount(outposts & pieces_of(position, KNIGHT, us)))


cdef inline void count_endgame(
    FeatureSum* tally, const Position* position, int us, Bitboard passed, const Attacks* theirs
) noexcept nogil:
    cdef int our_king = king_of(position, us), their_king = king_of(position, us ^ 1), stop, rank
    cdef Bitboard stops = ahead(passed & position.colors[us], us)
    cdef Bitboard barred = occupancy(position) | theirs.by_type[0]
    while stops:
        stop = pop_lowest(&stops)
        rank = rank_for(stop, us) - 1
        add(tally, us, PASSED_FREE + rank, not contains(barred, stop))
        add(
            tally, us, PASSED_KING_LEAD + rank,
            2 * min(5, distance(their_king, stop)) - min(5, distance(our_king, stop)) - 3,
        )
    if position.colors[us ^ 1] == bit(their_king) and not pieces_of(position, PAWN, us):
        add(tally, us, KING_CHASE, chase(position, our_king, their_king))


cdef inline void count_everything_else(
    FeatureSum* tally, const Position* position, Bitboard passed
) noexcept nogil:
    cdef Attacks attacks[2]
    cdef int us
    for us in range(2):
        begin_attacks(&attacks[us], position, us)
    count_side_mobility(tally, position, WHITE, attacks)
    count_side_mobility(tally, position, BLACK, attacks)
    count_side_plans(tally, position, WHITE, attacks, passed)
    count_side_plans(tally, position, BLACK, attacks, passed)


cdef inline void count_side_mobility(
    FeatureSum* tally, const Position* position, int us, Attacks* attacks
) noexcept nogil:
    count_mobility(tally, position, us, KNIGHT, &attacks[us], &attacks[us ^ 1])
    count_mobility(tally, position, us, BISHOP, &attacks[us], &attacks[us ^ 1])
    count_mobility(tally, position, us, ROOK, &attacks[us], &attacks[us ^ 1])
    count_mobility(tally, position, us, QUEEN, &attacks[us], &attacks[us ^ 1])


cdef inline void count_side_plans(
    FeatureSum* tally, const Position* position, int us, const Attacks* attacks, Bitboard passed
) noexcept nogil:
    count_king_safety(tally, position, us, &attacks[us], &attacks[us ^ 1])
    count_threats_and_posts(tally, position, us, &attacks[us], &attacks[us ^ 1])
    count_endgame(tally, position, us, passed, &attacks[us ^ 1])
