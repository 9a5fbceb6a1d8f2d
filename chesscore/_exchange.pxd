# Static exchange evaluation (SEE): what a move wins once both sides have captured on its target.
#
# Each side captures with its least valuable piece, and may stop instead. Pins are ignored, a king
# takes only what nothing defends, and only the first move can promote.

from chesscore._bitboard cimport Position, attackers_of, occupancy, piece_on
from chesscore._bits cimport (
    BISHOP,
    CASTLING,
    KING,
    KNIGHT,
    NULL_MOVE,
    PAWN,
    QUEEN,
    ROOK,
    Bitboard,
    MoveCode,
    bit,
    kind_of,
    lowest,
    origin_of,
    promotion_of,
    rarely,
    target_of,
)
from chesscore._position cimport victim_square

cdef enum:
    BEYOND_ANY_EXCHANGE = 10000  # in centipawns


cdef inline int exchange_value(int piece) noexcept nogil:
    if piece == PAWN:
        return 100
    elif piece == KNIGHT or piece == BISHOP:
        return 325
    elif piece == ROOK:
        return 500
    elif piece == QUEEN:
        return 950
    return 0


cdef inline int immediate_gain(MoveCode move, int captured) noexcept nogil:
    cdef int gain = exchange_value(captured)
    if rarely(promotion_of(move)):
        gain += exchange_value(promotion_of(move)) - exchange_value(PAWN)
    return gain


cdef inline Bitboard left_standing(const Position* position, MoveCode move) noexcept nogil:
    return occupancy(position) & ~bit(origin_of(move)) & ~bit(victim_square(move))


cdef inline int lift_cheapest(
    const Position* position, Bitboard attackers, Bitboard* occupied
) noexcept nogil:
    """Takes the least valuable attacker off its square, and returns its type."""
    cdef int piece = PAWN
    while not attackers & position.pieces[piece]:
        piece += 1
    occupied[0] ^= bit(lowest(attackers & position.pieces[piece]))
    return piece


cdef inline bint exchange_reaches(
    const Position* position, MoveCode move, int mover, int captured, int threshold
) noexcept nogil:
    """`see_at_least`, for a caller that knows the types of the two pieces. Not for a null move."""
    if kind_of(move) == CASTLING:
        return threshold <= 0
    cdef int target = target_of(move), side = position.turn, piece = promotion_of(move) or mover
    # The margin by which the side that captured last is ahead of what it needs.
    cdef int surplus = immediate_gain(move, captured) - threshold
    if surplus < 0 or surplus >= exchange_value(piece):
        return surplus >= 0
    cdef Bitboard occupied = left_standing(position, move), attackers
    while True:
        attackers = attackers_of(position, side ^ 1, target, occupied) & occupied
        if not attackers:
            break
        if piece == KING:  # the last capture was not legal
            side ^= 1
            break
        surplus = exchange_value(piece) - surplus - 1
        if surplus < 0:  # recapturing is not enough
            break
        side ^= 1
        piece = lift_cheapest(position, attackers, &occupied)
    return side == position.turn


cdef inline bint see_at_least(
    const Position* position, MoveCode move, int threshold
) noexcept nogil:
    """Whether `see` would reach the threshold. It stops as soon as that is settled."""
    if move == NULL_MOVE:
        return threshold <= 0
    return exchange_reaches(
        position,
        move,
        piece_on(position, origin_of(move)),
        piece_on(position, victim_square(move)),
        max(-<int>BEYOND_ANY_EXCHANGE, min(<int>BEYOND_ANY_EXCHANGE, threshold)),
    )


cdef inline int see(const Position* position, MoveCode move) noexcept nogil:
    """Centipawns for the side to move, for a playable or null move."""
    if kind_of(move) == CASTLING or move == NULL_MOVE:
        return 0
    cdef int target = target_of(move), side = position.turn, captures = 0, answer = 0
    cdef int piece = promotion_of(move) or piece_on(position, origin_of(move))
    cdef Bitboard occupied = left_standing(position, move), attackers
    cdef int taken[64]  # by each recapture
    while True:
        side ^= 1
        attackers = attackers_of(position, side, target, occupied) & occupied
        if not attackers:
            break
        if piece == KING:  # the last capture was not legal
            captures = max(0, captures - 1)
            break
        taken[captures] = exchange_value(piece)
        captures += 1
        piece = lift_cheapest(position, attackers, &occupied)
    while captures:
        captures -= 1
        answer = max(0, taken[captures] - answer)
    return immediate_gain(move, piece_on(position, victim_square(move))) - answer
