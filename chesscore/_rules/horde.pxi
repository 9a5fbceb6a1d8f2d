# Horde: a side with no king must mate before it loses all of its men. Part of table.pyx.
#
# A small horde can only mate a king that its own men hem in, with none of them able to stop the
# check. `horde_cannot_mate` says which men each horde needs for that.

from chesscore._bitboard cimport Position, occupancy, pieces_of
from chesscore._bits cimport (
    ALL_SQUARES,
    BACK_RANKS,
    BISHOP,
    DARK_SQUARES,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    popcount,
    relative_rank,
    several,
)
from chesscore._status cimport (
    MISSING_KING,
    PAWNS_ON_BACKRANK,
    TOO_MANY_KINGS,
    TOO_MUCH_MATERIAL,
    has_too_much_material,
)


cdef struct Army:
    int pawns
    int knights
    int bishops[2]  # on light squares, and on dark ones
    int rooks
    int queens
    int size  # without the king


cdef inline Army army_of(const Position* position, int color) noexcept nogil:
    cdef Army army
    army.pawns = popcount(pieces_of(position, PAWN, color))
    army.knights = popcount(pieces_of(position, KNIGHT, color))
    army.bishops[0] = popcount(pieces_of(position, BISHOP, color) & ~DARK_SQUARES)
    army.bishops[1] = popcount(pieces_of(position, BISHOP, color) & DARK_SQUARES)
    army.rooks = popcount(pieces_of(position, ROOK, color))
    army.queens = popcount(pieces_of(position, QUEEN, color))
    army.size = popcount(position.colors[color] & ~position.pieces[<int>KING])
    return army


cdef inline bint lone_queen_can_mate(const Army* men) noexcept nogil:
    return men.pawns or men.rooks or max(men.bishops[0], men.bishops[1]) >= 2


cdef inline bint lone_knight_can_mate(const Army* men) noexcept nogil:
    """Three must smother the king, and a second queen or like bishop would take the knight."""
    cdef int bishops = (men.bishops[0] > 0) + (men.bishops[1] > 0)
    return men.pawns + men.knights + men.rooks + bishops + (men.queens > 0) >= 3 and (
        men.pawns or men.knights or men.rooks and bishops
    )


cdef bint horde_can_mate(const Army* horde, const Army* men) noexcept nogil:
    cdef int bishops = horde.bishops[0] + horde.bishops[1]
    cdef bint has_pair = horde.bishops[0] and horde.bishops[1]
    cdef int unlike = men.bishops[horde.bishops[0] > 0]  # on the colour that the horde lacks
    cdef int any_bishops = men.bishops[0] + men.bishops[1]
    if bishops and not has_pair:
        if bishops == horde.size:
            return men.pawns + unlike + (men.knights if bishops > 1 else 0) >= 2
        if horde.size == 2 and horde.knights:
            return men.pawns or unlike or men.knights + men.rooks + men.queens >= 2
        if horde.size == 2 and horde.rooks:
            return men.size > any_bishops - unlike
    if horde.size == 2 and has_pair:
        return men.pawns or any_bishops or men.knights and men.rooks + men.queens
    if horde.size == 2 == horde.knights:
        return men.pawns or men.knights or any_bishops
    if horde.size != 1:
        return horde.size > 1
    if horde.rooks:
        return men.pawns and men.pawns + men.knights + men.rooks >= 2 or men.knights and men.rooks
    return (
        not horde.knights and lone_queen_can_mate(men)
        or not horde.queens and lone_knight_can_mate(men)
    )


cdef bint horde_cannot_mate(const State* state, int color) noexcept nogil:
    cdef const Position* position = &state.setup.position
    cdef Army horde = army_of(position, color), men = army_of(position, color ^ 1)
    return color == WHITE and not horde_can_mate(&horde, &men)


cdef int horde_count(const State* state) noexcept nogil:
    cdef const Position* position = &state.setup.position
    if pieces_of(position, KING, position.turn):
        return standard_count(state)
    return count_ignoring_checks(position, ALL_SQUARES)


cdef int horde_verdict(const State* state) noexcept nogil:
    cdef const Position* position = &state.setup.position
    if not has_empty_side(state):
        return 0
    return WON if position.colors[position.turn] else LOST if occupancy(position) else DRAWN


cdef int horde_status(const State* state, int status) noexcept nogil:
    cdef const Position* position = &state.setup.position
    cdef int color
    status &= ~(MISSING_KING | PAWNS_ON_BACKRANK | TOO_MUCH_MATERIAL)
    if not position.pieces[<int>KING]:
        status |= MISSING_KING
    elif several(position.pieces[<int>KING]):
        status |= TOO_MANY_KINGS
    for color in range(2):
        if pieces_of(position, KING, color):
            status |= PAWNS_ON_BACKRANK if pieces_of(position, PAWN, color) & BACK_RANKS else 0
            status |= TOO_MUCH_MATERIAL if has_too_much_material(position, color) else 0
        else:
            if pieces_of(position, PAWN, color) & relative_rank(color, 7):
                status |= PAWNS_ON_BACKRANK
            status |= TOO_MUCH_MATERIAL if popcount(position.colors[color]) > 36 else 0
    return status


cdef Rules horde() noexcept:
    cdef Rules rules = standard()
    rules.is_over, rules.verdict = has_empty_side, horde_verdict
    rules.cannot_win, rules.status = horde_cannot_mate, horde_status
    rules.count_legal = horde_count
    return rules
