# Racing kings: no move may give check, and the first king on the eighth rank wins. If Black's
# arrives just after White's, it is a draw. Part of table.pyx.

from chesscore._bitboard cimport (
    MAX_MOVES,
    TABLES,
    Position,
    attackers_of,
    checkers_of,
    list_moves,
    occupancy,
    pieces_of,
)
from chesscore._bits cimport (
    ALL_SQUARES,
    BLACK,
    KING,
    KNIGHT,
    NO_SQUARE,
    PAWN,
    QUEEN,
    WHITE,
    Bitboard,
    MoveCode,
    highest,
    pop_lowest,
    popcount,
    relative_rank,
)
from chesscore._checks cimport Checks, find_checks, is_check
from chesscore._status cimport IMPOSSIBLE_CHECK, INVALID_EP_SQUARE, TOO_MUCH_MATERIAL


cdef inline int without_checks(const Position* position, MoveCode* moves, int count) noexcept nogil:
    cdef int them = position.turn ^ 1, kept = 0, index
    cdef Checks checks
    if popcount(pieces_of(position, KING, them)) == 1 and not checkers_of(position, them):
        checks = find_checks(position)
    else:
        checks.screens = ALL_SQUARES  # so every move is tried
    for index in range(count):
        moves[kept] = moves[index]
        kept += not is_check(position, &checks, moves[index])
    return kept


cdef int racing_legal(
    const State* state, Bitboard origins, Bitboard targets, MoveCode* moves
) noexcept nogil:
    cdef int count = standard_legal(state, origins, targets, moves)
    return without_checks(&state.setup.position, moves, count)


cdef int racing_count(const State* state) noexcept nogil:
    cdef MoveCode moves[MAX_MOVES]
    return without_checks(&state.setup.position, moves, list_moves(&state.setup.position, moves))


cdef inline bint has_arrived(const Position* position, int color) noexcept nogil:
    return pieces_of(position, KING, color) & relative_rank(WHITE, 7) != 0


cdef bint is_race_over(const State* state) noexcept nogil:
    cdef const Position* position = &state.setup.position
    cdef Bitboard chasers = pieces_of(position, KING, BLACK), steps
    if has_arrived(position, BLACK) or not has_arrived(position, WHITE):
        return has_arrived(position, BLACK)
    if position.turn == WHITE or not chasers:
        return True
    steps = TABLES.king[highest(chasers)] & relative_rank(WHITE, 7) & ~position.colors[<int>BLACK]
    while steps:
        if not attackers_of(position, WHITE, pop_lowest(&steps), occupancy(position)):
            return False
    return True


cdef int racing_verdict(const State* state) noexcept nogil:
    cdef const Position* position = &state.setup.position
    if not is_race_over(state):
        return 0
    if not has_arrived(position, position.turn):
        return LOST
    return DRAWN if has_arrived(position, position.turn ^ 1) else WON


cdef int racing_status(const State* state, int status) noexcept nogil:
    cdef const Position* position = &state.setup.position
    cdef int color, piece
    if checkers_of(position, position.turn):
        status |= IMPOSSIBLE_CHECK
    if position.turn == BLACK and has_arrived(position, WHITE) and has_arrived(position, BLACK):
        status |= VARIANT_STATUS
    if position.ep_square != NO_SQUARE:
        status |= INVALID_EP_SQUARE
    if position.pieces[<int>PAWN]:
        status |= VARIANT_STATUS
    for color in range(2):
        for piece in range(KNIGHT, QUEEN + 1):
            if popcount(pieces_of(position, piece, color)) > (1 if piece == QUEEN else 2):
                status |= TOO_MUCH_MATERIAL
    return status


cdef Rules racing_kings() noexcept:
    cdef Rules rules = standard()
    rules.has_castling, rules.list_legal, rules.count_legal = False, racing_legal, racing_count
    rules.is_over, rules.verdict, rules.status = is_race_over, racing_verdict, racing_status
    return rules
