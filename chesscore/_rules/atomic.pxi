# Atomic: a capture blows up the capturer and all pieces but pawns around the square. Blowing up
# the other king wins. Part of table.pyx.

from chesscore._bitboard cimport (
    MAX_MOVES,
    TABLES,
    Position,
    attackers_of,
    attackers_of_any,
    castling_room,
    checkers_of,
    occupancy,
    piece_on,
    pieces_of,
)
from chesscore._bits cimport (
    ALL_SQUARES,
    BISHOP,
    DARK_SQUARES,
    KING,
    KNIGHT,
    NO_SQUARE,
    PAWN,
    PLAIN,
    QUEEN,
    Bitboard,
    MoveCode,
    bit,
    castled_king,
    castled_rook,
    contains,
    kind_of,
    lowest,
    origin_of,
    pop_lowest,
    popcount,
    target_of,
)
from chesscore._moveset cimport Constraints, find_checks_and_pins
from chesscore._position cimport castling_key, toggle_piece, usable_castling
from chesscore._status cimport IMPOSSIBLE_CHECK, INVALID_EP_SQUARE, MISSING_KING, OPPOSITE_CHECK


cdef inline Bitboard beside_kings(const Position* position, int color) noexcept nogil:
    cdef Bitboard kings = pieces_of(position, KING, color), squares = 0
    while kings:
        squares |= TABLES.king[pop_lowest(&kings)]
    return squares


cdef Bitboard atomic_checkers(const State* state, int color) noexcept nogil:
    """A king cannot be taken while it touches the other, which would be blown up too."""
    cdef const Position* position = &state.setup.position
    cdef Bitboard beside = beside_kings(position, color ^ 1)
    if not beside or beside & pieces_of(position, KING, color):
        return 0
    return checkers_of(position, color)


cdef void atomic_make(const State* before, State* after, MoveCode move) noexcept nogil:
    cdef Position* position = &after.setup.position
    cdef Bitboard blast, rights
    cdef int square
    standard_make(before, after, move)
    if takes_a_man(&before.setup.position, move):
        blast = TABLES.king[target_of(move)] & occupancy(position) & ~position.pieces[<int>PAWN]
        blast |= bit(target_of(move))
        after.setup.promoted &= ~blast
        while blast:
            square = pop_lowest(&blast)
            toggle_piece(
                position, contains(position.colors[1], square), piece_on(position, square), square
            )
        if position.castling:
            rights = usable_castling(position, position.castling, True)
            position.key ^= castling_key(position.castling ^ rights)
            after.setup.castling_rights = position.castling = rights


cdef int atomic_pseudo_legal(
    const State* state, Bitboard origins, Bitboard targets, MoveCode* moves
) noexcept nogil:
    cdef const Position* position = &state.setup.position
    cdef int them = position.turn ^ 1, king = 0, rook, arrival
    cdef Bitboard rights = position.castling & position.colors[position.turn], rooks = 0
    cdef Bitboard exposed, occupied
    while rights:
        king, rook = lowest(pieces_of(position, KING, position.turn)), pop_lowest(&rights)
        if castling_room(king, rook) & occupancy(position):
            continue
        arrival, occupied = castled_king(king, rook), occupancy(position) ^ bit(king)
        exposed = ~beside_kings(position, them)
        # A check may pass along the rank through a square that is exempt, so the rook matters.
        if not attackers_of_any(
            position, them, (TABLES.between[king][arrival] | bit(king)) & exposed, occupied
        ) and not attackers_of_any(
            position, them, bit(arrival) & exposed,
            occupied ^ bit(rook) ^ bit(castled_rook(king, rook)),
        ):
            rooks |= bit(rook)
    return list_with_castling(position, king, rooks, origins, targets, moves)


cdef inline Bitboard needing_care(const State* state) noexcept nogil:
    """The pieces whose quiet moves could leave the king in check."""
    cdef const Position* position = &state.setup.position
    cdef Bitboard kings = pieces_of(position, KING, position.turn)
    cdef Constraints limits = Constraints(0, 0, 0, 0)
    if popcount(kings) != 1:
        return ALL_SQUARES
    limits.king = lowest(kings)
    return ALL_SQUARES if find_checks_and_pins(position, &limits) else limits.pinned | kings


cdef inline bint survives(const State* state, MoveCode move) noexcept nogil:
    """Whether the mover still has a king afterwards, and is not in check."""
    cdef const Position* position = &state.setup.position
    cdef int us = position.turn, origin = origin_of(move), target = target_of(move), king
    cdef Bitboard kings = pieces_of(position, KING, us), other = pieces_of(position, KING, us ^ 1)
    cdef Bitboard left = occupancy(position) ^ bit(origin) ^ bit(target)
    cdef State after
    if kind_of(move) != PLAIN or popcount(kings) != 1 or popcount(other) != 1:
        atomic_make(state, &after, move)
        return pieces_of(&after.setup.position, KING, us) and not atomic_checkers(&after, us)
    king = target if contains(kings, origin) else lowest(kings)
    if contains(occupancy(position), target):
        left &= ~TABLES.king[target] | position.pieces[<int>PAWN]
        if not left & kings or not left & other:
            return left & kings != 0
    return TABLES.king[king] & other or not attackers_of(position, us ^ 1, king, left) & left


cdef int atomic_legal(
    const State* state, Bitboard origins, Bitboard targets, MoveCode* moves
) noexcept nogil:
    cdef Bitboard careful = needing_care(state), occupied = occupancy(&state.setup.position)
    cdef int kept = 0, index
    cdef MoveCode move
    for index in range(atomic_pseudo_legal(state, origins, targets, moves)):
        move = moves[kept] = moves[index]
        kept += not (
            contains(careful, origin_of(move)) | contains(occupied, target_of(move))
            | (kind_of(move) != PLAIN)
        ) or survives(state, move)
    return kept


cdef int atomic_count(const State* state) noexcept nogil:
    cdef MoveCode moves[MAX_MOVES]
    return atomic_legal(state, ALL_SQUARES, ALL_SQUARES, moves)


cdef bint has_lost_a_king(const State* state) noexcept nogil:
    cdef const Position* position = &state.setup.position
    return not (pieces_of(position, KING, 0) and pieces_of(position, KING, 1))


cdef int atomic_verdict(const State* state) noexcept nogil:
    cdef const Position* position = &state.setup.position
    if not position.pieces[<int>KING] or not has_lost_a_king(state):
        return 0
    return WON if pieces_of(position, KING, position.turn) else LOST


cdef bint cannot_blow_up(const State* state, int color) noexcept nogil:
    cdef const Position* position = &state.setup.position
    cdef Bitboard men = occupancy(position) & ~position.pieces[<int>KING]
    cdef Bitboard ours = men & position.colors[color], theirs = men ^ ours
    if not pieces_of(position, KING, color ^ 1):
        return False
    if not ours:
        return True
    # One of theirs could be taken next to its king, unless the bishops never meet. Even then, two
    # of them can hem their king into a corner.
    if theirs:
        return men == position.pieces[<int>BISHOP] and popcount(theirs) == 1 and (
            men & DARK_SQUARES == ours or men & DARK_SQUARES == theirs
        )
    if men & (position.pieces[<int>PAWN] | position.pieces[<int>QUEEN]):
        return False
    return popcount(men) <= 1 + (men == position.pieces[<int>KNIGHT])


cdef int atomic_status(const State* state, int status) noexcept nogil:
    cdef const Position* position = &state.setup.position
    if not atomic_checkers(state, position.turn ^ 1):
        status &= ~OPPOSITE_CHECK
    if pieces_of(position, KING, position.turn ^ 1):
        status &= ~MISSING_KING
    if position.ep_square == NO_SQUARE or status & INVALID_EP_SQUARE or (
        not atomic_checkers(state, position.turn)
    ):
        status &= ~IMPOSSIBLE_CHECK  # a blast can uncover any number of checks
    return status


cdef Rules atomic() noexcept:
    return Rules(
        NO_EXTRA, False, True, atomic_legal, atomic_pseudo_legal, atomic_count, atomic_make,
        atomic_checkers, has_lost_a_king, atomic_verdict, cannot_blow_up, atomic_status,
        no_verdict,
    )
