"""Judgements about a position as a whole: validity, mating material and pins."""

from chesscore._bitboard cimport (
    TABLES,
    attackers_of_any,
    checkers_of,
    diagonal_sliders,
    occupancy,
    pieces_of,
    snipers_of,
    straight_sliders,
)
from chesscore._bits cimport (
    ALL_SQUARES,
    BACK_RANKS,
    BISHOP,
    DARK_SQUARES,
    KING,
    KNIGHT,
    NO_SQUARE,
    PAWN,
    QUEEN,
    ROOK,
    bit,
    contains,
    highest,
    lowest,
    pawn_step,
    pop_lowest,
    popcount,
    relative_rank,
    several,
)


cdef bint cannot_win(const Position* position, int color) noexcept nogil:
    """Whether no mate by that side can be built from the material, even with help."""
    cdef const Bitboard* by_type = &position.pieces[0]
    cdef Bitboard own = position.colors[color], bishops = by_type[<int>BISHOP]
    if own & (by_type[<int>PAWN] | straight_sliders(position)):
        return False
    if own & by_type[<int>KNIGHT]:
        # A lone knight mates only a king hemmed in by its own men, and a queen would take it.
        return popcount(own) <= 2 and not (
            position.colors[color ^ 1] & ~(by_type[<int>KING] | by_type[<int>QUEEN])
        )
    if own & bishops:
        return (
            not (bishops & DARK_SQUARES and bishops & ~DARK_SQUARES)
            and not by_type[<int>PAWN] | by_type[<int>KNIGHT]
        )
    return True


cdef Bitboard pin_line(const Position* position, int color, int square) noexcept nogil:
    """Where a piece on the square may go without uncovering a king of that side."""
    cdef Bitboard kings = pieces_of(position, KING, color), allowed = ALL_SQUARES, snipers, between
    cdef int king
    while kings:
        king = pop_lowest(&kings)
        snipers = snipers_of(position, color ^ 1, king)
        while snipers:
            between = TABLES.between[king][pop_lowest(&snipers)]
            if between & (occupancy(position) | bit(square)) == bit(square):
                allowed &= TABLES.line[king][square]
    return allowed


cdef inline int beyond(Bitboard pieces, int at_start) noexcept nogil:
    return max(0, popcount(pieces) - at_start)


cdef bint has_too_much_material(const Position* position, int color) noexcept nogil:
    """Every piece beyond the starting set must once have been one of eight pawns."""
    cdef Bitboard bishops = pieces_of(position, BISHOP, color)
    return (
        popcount(pieces_of(position, PAWN, color))
        + beyond(pieces_of(position, KNIGHT, color), 2)
        + beyond(bishops & DARK_SQUARES, 1)
        + beyond(bishops & ~DARK_SQUARES, 1)
        + beyond(pieces_of(position, ROOK, color), 2)
        + beyond(pieces_of(position, QUEEN, color), 1)
        + beyond(pieces_of(position, KING, color), 1)
    ) > 8


cdef bint follows_double_push(const Position* position) noexcept nogil:
    cdef int us = position.turn, skipped = position.ep_square
    return (
        skipped != NO_SQUARE
        and contains(relative_rank(us, 5), skipped)
        and contains(pieces_of(position, PAWN, us ^ 1), skipped - pawn_step(us))
        and not occupancy(position) & (bit(skipped) | bit(skipped + pawn_step(us)))
    )


cdef bint has_impossible_check(const Position* position) noexcept nogil:
    """Whether no single move can have given the check that is on the board."""
    cdef int us = position.turn, pushed = position.ep_square - pawn_step(us)
    cdef Bitboard checkers = checkers_of(position, us), kings = pieces_of(position, KING, us)
    cdef Bitboard before
    if checkers and follows_double_push(position):
        before = occupancy(position) ^ bit(pushed) ^ bit(position.ep_square + pawn_step(us))
        return several(checkers) or (
            checkers != bit(pushed) and attackers_of_any(position, us ^ 1, kings, before) != 0
        )
    return several(checkers) and (
        popcount(checkers) > 2
        or TABLES.line[lowest(checkers)][highest(checkers)] & kings != 0
        or not checkers & (diagonal_sliders(position) | straight_sliders(position))
    )


cdef int status_of(const Position* position, Bitboard castling_rights) noexcept nogil:
    cdef int status = 0 if occupancy(position) else EMPTY_BOARD, color
    for color in range(2):
        if not pieces_of(position, KING, color):
            status |= MISSING_KING
        if several(pieces_of(position, KING, color)):
            status |= TOO_MANY_KINGS
        if has_too_much_material(position, color):
            status |= TOO_MUCH_MATERIAL
    if position.pieces[<int>PAWN] & BACK_RANKS:
        status |= PAWNS_ON_BACKRANK
    if castling_rights != position.castling:
        status |= INVALID_CASTLING_RIGHTS
    if position.ep_square != NO_SQUARE and not follows_double_push(position):
        status |= INVALID_EP_SQUARE
    if checkers_of(position, position.turn ^ 1):
        status |= OPPOSITE_CHECK
    if has_impossible_check(position):
        status |= IMPOSSIBLE_CHECK
    return status
