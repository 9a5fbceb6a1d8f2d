# Suicide, giveaway and antichess: captures are compulsory, and losing everything wins.
# Part of table.pyx.
#
# A side can have promoted kings beside the one that may castle, which a Position cannot express.
# So its `castling` is kept empty, and the Setup's `castling_rights` hold the usable rights.

from chesscore._bitboard cimport Position, castling_room, ep_capturers, occupancy, pieces_of
from chesscore._bits cimport (
    ALL_SQUARES,
    BISHOP,
    CASTLING,
    DARK_SQUARES,
    KING,
    KING_PROMOTION,
    KNIGHT,
    NULL_MOVE,
    PAWN,
    QUEEN,
    ROOK,
    Bitboard,
    MoveCode,
    bit,
    castled_king,
    castled_rook,
    contains,
    kind_of,
    lowest,
    move_code,
    origin_of,
    pop_lowest,
    popcount,
    relative_rank,
    target_of,
)
from chesscore._position cimport is_capture, toggle_piece
from chesscore._status cimport IMPOSSIBLE_CHECK, MISSING_KING, OPPOSITE_CHECK, TOO_MANY_KINGS


cdef inline int castling_king(const State* state) noexcept nogil:
    cdef const Position* position = &state.setup.position
    return lowest(pieces_of(position, KING, position.turn) & ~state.setup.promoted)


cdef inline Bitboard open_rooks(const State* state) noexcept nogil:
    """Those that can castle now."""
    cdef const Position* position = &state.setup.position
    cdef Bitboard rights = state.setup.castling_rights & position.colors[position.turn], rooks = 0
    cdef int rook
    while rights:
        rook = pop_lowest(&rights)
        rooks |= 0 if castling_room(castling_king(state), rook) & occupancy(position) else bit(rook)
    return rooks


cdef int losing_pseudo_legal(
    const State* state, Bitboard origins, Bitboard targets, MoveCode* moves
) noexcept nogil:
    cdef const Position* position = &state.setup.position
    cdef Bitboard rooks = open_rooks(state)
    cdef int king = castling_king(state) if rooks else 0, index, queens = 0
    cdef int count = list_with_castling(position, king, rooks, origins, targets, moves)
    if not pieces_of(position, PAWN, position.turn) & relative_rank(position.turn, 6):
        return count
    for index in range(count):
        queens += kind_of(moves[index]) == QUEEN
    count += queens
    for index in range(count - queens - 1, -1, -1):  # a king goes before each queen
        moves[index + queens] = moves[index]
        if kind_of(moves[index]) == QUEEN:
            queens -= 1
            moves[index + queens] = moves[index] & 0xFFF | KING_PROMOTION << 12
    return count


cdef int losing_legal(
    const State* state, Bitboard origins, Bitboard targets, MoveCode* moves
) noexcept nogil:
    cdef const Position* position = &state.setup.position
    cdef int count = losing_pseudo_legal(state, ALL_SQUARES, ALL_SQUARES, moves), kept = 0, index
    cdef bint must_capture = False
    cdef MoveCode move
    for index in range(count):
        must_capture |= is_capture(position, moves[index])
    if not must_capture and origins & targets == ALL_SQUARES:
        return count
    for index in range(count):
        move = moves[kept] = moves[index]
        kept += (
            (is_capture(position, move) == must_capture)
            & contains(origins, origin_of(move)) & contains(targets, target_of(move))
        )
    return kept


cdef int losing_count(const State* state) noexcept nogil:
    cdef MoveCode moves[MAX_VARIANT_MOVES]
    cdef const Position* position = &state.setup.position
    cdef int us = position.turn, count
    if pieces_of(position, PAWN, us) & relative_rank(us, 6) or open_rooks(state):
        return losing_legal(state, ALL_SQUARES, ALL_SQUARES, moves)
    count = count_ignoring_checks(position, position.colors[us ^ 1])
    count += popcount(ep_capturers(position))
    return count or count_ignoring_checks(position, ALL_SQUARES)


cdef void losing_make(const State* before, State* after, MoveCode move) noexcept nogil:
    cdef Position* position = &after.setup.position
    cdef int us = before.setup.position.turn, origin = origin_of(move), target = target_of(move)
    cdef int color
    cdef Bitboard rights = before.setup.castling_rights, touched = bit(origin) ^ bit(target)
    cdef Bitboard kings = before.setup.position.pieces[<int>KING] & ~before.setup.promoted & touched
    if kind_of(move) == CASTLING:
        standard_make(before, after, NULL_MOVE)
        toggle_piece(position, us, KING, origin)
        toggle_piece(position, us, ROOK, target)
        toggle_piece(position, us, KING, castled_king(origin, target))
        toggle_piece(position, us, ROOK, castled_rook(origin, target))
        after.setup.promoted &= ~touched
    elif kind_of(move) == KING_PROMOTION:
        standard_make(before, after, move_code(origin, target, QUEEN))
        toggle_piece(position, us, QUEEN, target)
        toggle_piece(position, us, KING, target)
    else:
        standard_make(before, after, move)
    for color in range(2):
        if kings & before.setup.position.colors[color]:
            rights &= ~relative_rank(color, 0)
    after.setup.castling_rights = rights & ~touched


cdef Bitboard no_checkers(const State* state, int color) noexcept nogil:
    return 0


cdef int fewer_men_win(const State* state) noexcept nogil:
    cdef const Position* position = &state.setup.position
    cdef int ours = popcount(position.colors[position.turn])
    cdef int theirs = popcount(position.colors[position.turn ^ 1])
    return WON if ours < theirs else LOST if ours > theirs else DRAWN


cdef int mover_wins(const State* state) noexcept nogil:
    return WON


cdef int suicide_verdict(const State* state) noexcept nogil:
    """Stalemate is won by the side with fewer men."""
    cdef const Position* position = &state.setup.position
    if not position.colors[position.turn]:
        return WON
    if not position.colors[position.turn ^ 1] or losing_count(state):
        return 0
    return fewer_men_win(state)


cdef int giveaway_verdict(const State* state) noexcept nogil:
    """Stalemate is won by the side that cannot move."""
    return WON if suicide_verdict(state) else 0


cdef bint cannot_lose_everything(const State* state, int color) noexcept nogil:
    cdef const Position* position = &state.setup.position
    cdef Bitboard ours = position.colors[color], theirs = position.colors[color ^ 1]
    if not ours or not theirs:
        return ours != 0
    if occupancy(position) == position.pieces[<int>BISHOP]:  # one of ours can never be taken
        return (
            ours & DARK_SQUARES and not theirs & DARK_SQUARES
            or ours & ~DARK_SQUARES and not theirs & ~DARK_SQUARES
        )
    if occupancy(position) == position.pieces[<int>KNIGHT] and popcount(occupancy(position)) == 2:
        # The colours of their squares settle which knight will be the one to capture.
        return (position.turn == color) == (popcount(occupancy(position) & DARK_SQUARES) == 1)
    return False


cdef int losing_status(const State* state, int status) noexcept nogil:
    if not state.setup.position.colors[state.setup.position.turn ^ 1]:
        status |= VARIANT_STATUS
    return status & ~(MISSING_KING | TOO_MANY_KINGS | OPPOSITE_CHECK | IMPOSSIBLE_CHECK)


cdef Rules suicide() noexcept:
    return Rules(
        NO_EXTRA, True, True, losing_legal, losing_pseudo_legal, losing_count, losing_make,
        no_checkers, has_empty_side, suicide_verdict, cannot_lose_everything, losing_status,
        fewer_men_win,
    )


cdef Rules giveaway() noexcept:
    cdef Rules rules = suicide()
    rules.verdict, rules.if_stuck = giveaway_verdict, mover_wins
    return rules


cdef Rules antichess() noexcept:
    cdef Rules rules = giveaway()
    rules.has_castling = False
    return rules
