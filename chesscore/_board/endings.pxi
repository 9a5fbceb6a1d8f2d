# Endings and claims on standard chess's fast path. Part of board.pyx.


cdef inline bint has_legal_moves(Board board) except -1:
    if has_changed(board, OTHER_MOVES):
        return answer(board, can_move)
    return has_moves(position_of(board))


cdef bint can_claim_fifty_moves(const Position* position) noexcept:
    cdef MoveCode moves[MAX_MOVES]
    cdef int index
    if position.halfmove_clock != 99:
        return position.halfmove_clock > 99 and has_moves(position)
    for index in range(list_moves(position, moves)):
        if not is_capture(position, moves[index]):
            if not contains(position.pieces[<int>PAWN], origin_of(moves[index])):
                return True
    return False


cdef bint can_claim_threefold(Board board) noexcept:
    cdef MoveCode moves[MAX_MOVES]
    cdef Position after
    cdef int index
    if has_occurred(&board.history, position_of(board), 2):
        return True
    if board.history.length < 2:
        return False
    for index in range(list_moves(position_of(board), moves)):
        make_move(position_of(board), &after, moves[index])
        if has_occurred(&board.history, &after, 2):
            return True
    return False


cdef inline Ending ending_now(Board board, bint claim) noexcept:
    return ending_of(position_of(board), occurrences(&board.history, position_of(board), 4), claim)


cdef inline Ending game_ending(Board board, bint claim_draw) noexcept:
    """A claim may rest on the move that the player is about to make."""
    cdef Ending ending = ending_now(board, False)
    if ending != NOT_OVER or not claim_draw:
        return ending
    if can_claim_fifty_moves(position_of(board)):
        return FIFTY_MOVES
    return THREEFOLD_REPETITION if can_claim_threefold(board) else NOT_OVER


cdef object outcome_of(Board board, Ending ending):
    if ending == NOT_OVER:
        return None
    winner = (board.setup.position.turn == 0) if ending == CHECKMATE else None
    return Outcome(Termination(<int>ending), winner)


def refereed_outcome(Board board not None):
    """The outcome if every draw is claimed as soon as it stands on the board."""
    with cython.critical_section(board):
        return outcome_of(board, ending_now(board, True))
