# The rules that a variant keeps unless it says otherwise. Part of table.pyx.

from chesscore._bitboard cimport Position, checkers_of, count_moves, list_in_order, occupancy
from chesscore._bits cimport (
    ALL_SQUARES,
    CASTLING,
    PAWN,
    Bitboard,
    MoveCode,
    contains,
    move_code,
    pop_highest,
    promotion_of,
    rarely,
)
from chesscore._moveset cimport ONLY_COUNT, MoveSet, find_moves
from chesscore._position cimport is_capture, make_move_or_pass, promoted_after, victim_square


cdef int standard_legal(
    const State* state, Bitboard origins, Bitboard targets, MoveCode* moves
) noexcept nogil:
    return list_in_order(&state.setup.position, True, origins, targets, moves)


cdef int standard_pseudo_legal(
    const State* state, Bitboard origins, Bitboard targets, MoveCode* moves
) noexcept nogil:
    return list_in_order(&state.setup.position, False, origins, targets, moves)


cdef int standard_count(const State* state) noexcept nogil:
    return count_moves(&state.setup.position)


cdef inline int count_ignoring_checks(const Position* position, Bitboard targets) noexcept nogil:
    cdef MoveSet found
    find_moves(position, False, ALL_SQUARES, targets, ONLY_COUNT, &found)
    return found.count


cdef void standard_make(const State* before, State* after, MoveCode move) noexcept nogil:
    """In every variant, `after` must not be `before`."""
    make_move_or_pass(&before.setup.position, &after.setup.position, move)
    after.setup.promoted = before.setup.promoted
    if rarely(before.setup.promoted or promotion_of(move)):
        after.setup.promoted = promoted_after(before.setup.promoted, move)
    after.setup.castling_rights, after.held = after.setup.position.castling, before.held


cdef inline bint takes_a_man(const Position* position, MoveCode move) noexcept nogil:
    """An en passant square from a FEN may have no pawn behind it."""
    return is_capture(position, move) and contains(occupancy(position), victim_square(move))


cdef Bitboard standard_checkers(const State* state, int color) noexcept nogil:
    return checkers_of(&state.setup.position, color)


cdef bint is_never_over(const State* state) noexcept nogil:
    return False


cdef int no_verdict(const State* state) noexcept nogil:
    return 0


cdef bint can_always_win(const State* state, int color) noexcept nogil:
    return False


cdef int same_status(const State* state, int status) noexcept nogil:
    return status


cdef bint has_empty_side(const State* state) noexcept nogil:
    return not (state.setup.position.colors[0] and state.setup.position.colors[1])


cdef inline int list_with_castling(
    const Position* position, int king, Bitboard rooks, Bitboard origins, Bitboard targets,
    MoveCode* moves,
) noexcept nogil:
    """Pseudo-legal moves, for a variant that has its own idea of which rooks can castle."""
    cdef Position plain = position[0]
    cdef Bitboard pawns = position.pieces[<int>PAWN]
    plain.castling = 0
    rooks &= targets if contains(origins, king) else 0
    if not rooks:
        return list_in_order(&plain, False, origins, targets, moves)
    cdef int count = list_in_order(&plain, False, origins & ~pawns, targets, moves)
    while rooks:
        moves[count] = move_code(king, pop_highest(&rooks), CASTLING)
        count += 1
    return count + list_in_order(&plain, False, origins & pawns, targets, moves + count)


cdef Rules standard() noexcept:
    return Rules(
        NO_EXTRA, False, True, standard_legal, standard_pseudo_legal, standard_count, standard_make,
        standard_checkers, is_never_over, no_verdict, can_always_win, same_status, no_verdict,
    )
