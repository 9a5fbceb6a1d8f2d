# Counts the defender's legal replies, one child position in each lane. Part of _lanes.pyx.
# En passant replies are the caller's to add.

from chesscore._bitboard cimport TABLES
from chesscore._bits cimport (
    BACK_RANKS,
    WHITE,
    Bitboard,
    bit,
    lowest,
    pawn_step,
    pop_lowest,
    relative_rank,
)
from chesscore.perft._vectors cimport TALLY_BY_RANK, flip, lanes, splat, tally, total, where_zero

# The defender as it stood in the parent, shared by every lane.
cdef struct Defence:
    Bitboard men
    Bitboard pawns
    Bitboard knights
    Bitboard diagonal
    Bitboard straight
    Bitboard castling_rooks
    int king

# The side that has just moved.
cdef struct Army:
    lanes pawns
    lanes knights
    lanes diagonal
    lanes straight
    lanes king

# The defenders that may move along each axis, and the unpinned ones.
cdef struct Freedom:
    lanes vertical
    lanes horizontal
    lanes north_east
    lanes north_west
    lanes anywhere

cdef struct Threats:
    lanes attacked
    lanes checkers


cdef inline lanes tally_axis(lanes sliders, lanes empty, lanes targets, int step) noexcept nogil:
    return (
        tally(slide(sliders, empty, step) & targets) + tally(slide(sliders, empty, -step) & targets)
    )


cdef inline lanes tally_pawn_moves(
    const Defence* defence, const Freedom* free, lanes empty, lanes targets, int them
) noexcept nogil:
    cdef int step = pawn_step(them)
    cdef lanes victims = targets & ~empty, westward, eastward, promotions
    cdef lanes pushes = shifted(free.vertical & defence.pawns, step) & empty
    pushes = (pushes | shifted(pushes & relative_rank(them, 2), step) & empty) & targets
    westward, eastward = free.north_east, free.north_west
    if them == WHITE:
        westward, eastward = eastward, westward
    westward = stepped(westward & defence.pawns, step - 1) & victims | pushes
    eastward = stepped(eastward & defence.pawns, step + 1) & victims
    cdef lanes moves = tally(westward) + tally(eastward)
    if defence.pawns & relative_rank(them, 6):
        if TALLY_BY_RANK:
            promotions = moves & BACK_RANKS
        else:
            promotions = tally(westward & BACK_RANKS) + tally(eastward & BACK_RANKS)
        moves = moves + promotions + (promotions << 1)
    return moves


cdef inline lanes tally_men_moves(
    const Defence* defence, const Freedom* free, lanes empty, lanes targets, int them
) noexcept nogil:
    """Every move but the king's."""
    cdef lanes moves = tally_pawn_moves(defence, free, empty, targets, them), stuck
    cdef Bitboard knights = defence.knights
    while knights:
        stuck = where_zero(free.anywhere & (knights & -knights))  # pinned, or just captured
        moves = moves + tally(~stuck & targets & TABLES.knight[lowest(knights)])
        knights &= knights - 1
    if defence.straight:
        moves = moves + tally_axis(free.vertical & defence.straight, empty, targets, NORTH)
        moves = moves + tally_axis(free.horizontal & defence.straight, empty, targets, EAST)
    if defence.diagonal:
        moves = moves + tally_axis(free.north_east & defence.diagonal, empty, targets, NORTH_EAST)
        moves = moves + tally_axis(free.north_west & defence.diagonal, empty, targets, NORTH_WEST)
    return moves


cdef inline lanes count_castling(
    const Defence* defence, lanes attacked, lanes empty, lanes unpinned
) noexcept nogil:
    # A rook pinned along the rank is shielding a square that the king must reach (Chess960).
    cdef Bitboard rooks = defence.castling_rooks
    cdef lanes moves = splat(0)
    cdef int rook
    while rooks:
        rook = pop_lowest(&rooks)
        moves = moves - where_zero(
            attacked & CASTLING_WALKS[defence.king][rook & 7]
            | ~empty & CASTLING_ROOMS[defence.king][rook & 7]
            | ~unpinned & bit(rook)
        )
    return moves


cdef inline lanes threats_on_axis(
    int king, lanes sliders, lanes empty, int step, Threats* threats
) noexcept nogil:
    """Returns the squares seen both by the king and by a slider that faces it.

    A defender there is pinned, and an empty square there blocks a check.
    """
    cdef lanes upward = slide(sliders, empty, step), downward = slide(sliders, empty, -step)
    cdef lanes above = ray_up(RAYS_UP[king][step], ~empty), below
    if step == EAST:
        below = slide(splat(bit(king)), empty, -EAST)
    else:
        below = flip(ray_up(RAYS_UP[king ^ 56][16 - step], flip(~empty)))
    # The king does not shade the square behind it.
    threats.attacked = (
        threats.attacked | upward | downward
        | stepped(upward & bit(king), step) | stepped(downward & bit(king), -step)
    )
    threats.checkers = threats.checkers | (above | below) & sliders
    return upward & below | downward & above


cdef inline lanes count_sharp_replies(
    const Defence* defence, const Army* army, bint any_straight, bint any_diagonal, int them
) noexcept nogil:
    cdef int king = defence.king
    cdef lanes attackers = army.pawns | army.knights | army.diagonal | army.straight | army.king
    cdef lanes defenders = ~attackers & defence.men, empty = ~(attackers | defence.men)
    cdef Threats threats
    cdef Freedom free
    threats.attacked = (
        pawn_attacks(army.pawns, them ^ 1) | knight_jumps(army.knights) | king_steps(army.king)
    )
    threats.checkers = army.pawns & TABLES.pawn[them][king] | army.knights & TABLES.knight[king]
    free.vertical = free.horizontal = free.north_east = free.north_west = splat(0)
    if any_straight:
        free.vertical = threats_on_axis(king, army.straight, empty, NORTH, &threats)
        free.horizontal = threats_on_axis(king, army.straight, empty, EAST, &threats)
    if any_diagonal:
        free.north_east = threats_on_axis(king, army.diagonal, empty, NORTH_EAST, &threats)
        free.north_west = threats_on_axis(king, army.diagonal, empty, NORTH_WEST, &threats)
    cdef lanes lines = free.vertical | free.horizontal | free.north_east | free.north_west
    free.anywhere = defenders & ~lines
    free.vertical = free.anywhere | free.vertical & defenders
    free.horizontal = free.anywhere | free.horizontal & defenders
    free.north_east = free.anywhere | free.north_east & defenders
    free.north_west = free.anywhere | free.north_west & defenders

    cdef lanes checkers = threats.checkers
    cdef lanes targets = where_zero(checkers & (checkers - 1)) & (
        where_zero(checkers) & ~defenders | checkers | lines & empty
    )
    return count_castling(defence, threats.attacked, empty, free.anywhere) + total(
        tally(~(defenders | threats.attacked) & TABLES.king[king])
        + tally_men_moves(defence, &free, empty, targets, them)
    )
