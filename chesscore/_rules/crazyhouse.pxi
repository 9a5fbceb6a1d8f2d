# Crazyhouse: a captured man goes to the capturer's pocket, and can be dropped on an empty square.
# Part of table.pyx.

from chesscore._bitboard cimport TABLES, Position, attackers_of, occupancy, piece_on, pieces_of
from chesscore._bits cimport (
    BACK_RANKS,
    BISHOP,
    DROP,
    KING,
    KNIGHT,
    NULL_MOVE,
    PAWN,
    QUEEN,
    ROOK,
    Bitboard,
    MoveCode,
    bit,
    contains,
    kind_of,
    move_code,
    pop_lowest,
    popcount,
    target_of,
)
from chesscore._position cimport placement_key, settle, toggle_piece, victim_square
from chesscore._status cimport TOO_MANY_KINGS, TOO_MUCH_MATERIAL


cdef Bitboard legal_drop_squares(const State* state) noexcept nogil:
    """In check, a drop has to block it."""
    cdef const Position* position = &state.setup.position
    cdef Bitboard kings = pieces_of(position, KING, position.turn), squares = ~occupancy(position)
    cdef Bitboard checkers
    cdef int king
    while kings:
        king = pop_lowest(&kings)
        checkers = attackers_of(position, position.turn ^ 1, king, occupancy(position))
        while checkers:
            squares &= TABLES.between[king][pop_lowest(&checkers)]
    return squares


cdef int list_drops(const State* state, Bitboard targets, MoveCode* moves) noexcept nogil:
    cdef const Position* position = &state.setup.position
    cdef Bitboard squares
    cdef int count = 0, square, piece
    for piece in range(PAWN, KING + 1):
        squares = targets & ~occupancy(position) & ~(BACK_RANKS if piece == PAWN else 0)
        while squares and state.held.counts[position.turn][piece] > 0:
            square = pop_lowest(&squares)
            moves[count] = move_code(square, square, DROP + piece)
            count += 1
    return count


cdef int crazyhouse_legal(
    const State* state, Bitboard origins, Bitboard targets, MoveCode* moves
) noexcept nogil:
    cdef int count = standard_legal(state, origins, targets, moves)
    return count + list_drops(state, legal_drop_squares(state) & origins & targets, moves + count)


cdef int crazyhouse_count(const State* state) noexcept nogil:
    cdef int us = state.setup.position.turn, pieces = 0, piece
    cdef bint has_pawn = state.held.counts[us][<int>PAWN] > 0
    for piece in range(KNIGHT, KING + 1):
        pieces += state.held.counts[us][piece] > 0
    cdef Bitboard squares = legal_drop_squares(state) if pieces or has_pawn else 0
    return (
        standard_count(state)
        + pieces * popcount(squares) + has_pawn * popcount(squares & ~BACK_RANKS)
    )


cdef void crazyhouse_make(const State* before, State* after, MoveCode move) noexcept nogil:
    cdef Position* position = &after.setup.position
    cdef int us = before.setup.position.turn, piece = kind_of(move) - DROP
    if piece < PAWN:
        standard_make(before, after, move)
        if takes_a_man(&before.setup.position, move):
            piece = piece_on(&before.setup.position, victim_square(move))
            if contains(before.setup.promoted, victim_square(move)):
                piece = PAWN
            after.held.counts[us][piece] += after.held.counts[us][piece] < MAX_HELD
        return
    standard_make(before, after, NULL_MOVE)
    toggle_piece(position, us, piece, target_of(move))
    after.held.counts[us][piece] -= 1
    after.setup.promoted &= ~bit(target_of(move))
    if piece == KING:
        settle(position, placement_key(position), position.castling, True)


cdef inline int in_play(const State* state, int piece) noexcept nogil:
    """On the board and in both pockets, with promoted men as the pawns that they were."""
    cdef const Position* position = &state.setup.position
    cdef Bitboard promoted = state.setup.promoted & ~position.pieces[<int>KING]
    cdef Bitboard men = position.pieces[piece]
    return state.held.counts[0][piece] + state.held.counts[1][piece] + popcount(
        men | promoted if piece == PAWN else men & ~promoted
    )


cdef bint has_too_little_to_drop(const State* state, int color) noexcept nogil:
    """Nothing ever leaves the game, and either side may come to hold it."""
    return not (in_play(state, PAWN) or in_play(state, ROOK) or in_play(state, QUEEN)) and (
        in_play(state, KNIGHT) + in_play(state, BISHOP) + in_play(state, KING) <= 3
    )


cdef int crazyhouse_status(const State* state, int status) noexcept nogil:
    cdef int men = popcount(occupancy(&state.setup.position)), piece
    status &= ~TOO_MUCH_MATERIAL
    if in_play(state, PAWN) > 16 or in_play(state, QUEEN) > 2 or max(
        in_play(state, KNIGHT), in_play(state, BISHOP), in_play(state, ROOK)
    ) > 4:
        status |= TOO_MUCH_MATERIAL
    if state.held.counts[0][<int>KING] or state.held.counts[1][<int>KING]:
        status |= TOO_MANY_KINGS
    for piece in range(PAWN, KING + 1):
        men += state.held.counts[0][piece] + state.held.counts[1][piece]
    if men > 64:
        status |= VARIANT_STATUS
    return status


cdef Rules crazyhouse() noexcept:
    cdef Rules rules = standard()
    rules.extra, rules.make = POCKETS, crazyhouse_make
    rules.list_legal, rules.count_legal = crazyhouse_legal, crazyhouse_count
    rules.cannot_win, rules.status = has_too_little_to_drop, crazyhouse_status
    return rules
