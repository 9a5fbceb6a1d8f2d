# Playing a whole line on a new board, for `GameNode.board`. Part of board.pyx.
#
# Programs ask for one node's board after another, so the last line is remembered and the plies
# that the next one shares with it are copied. They are compared move by move, from the same
# start, so there is nothing that a change to a game could leave stale.

cdef Board LAST_LINE = None
cdef Setup last_start


cdef inline bint starts_like_last_line(Board board) noexcept:
    cdef const Setup* setup = &board.setup
    return (
        board.is_chess960 == LAST_LINE.is_chess960
        and memcmp(setup, &last_start, sizeof(Layout)) == 0
        and setup.position.key == last_start.position.key
        and setup.position.ep_square == last_start.position.ep_square
        and setup.position.halfmove_clock == last_start.position.halfmove_clock
        and setup.position.fullmove_number == last_start.position.fullmove_number
        and setup.promoted == last_start.promoted
        and setup.castling_rights == last_start.castling_rights
    )


cdef bint replay(Board board, const MoveCode* fields, Py_ssize_t plies) except -1:
    """Pushes the moves with these fields. If it cannot, it returns False and changes nothing."""
    global last_start
    cdef Board line = LAST_LINE
    cdef Py_ssize_t shared = 0, known
    cdef MoveCode move
    if board.history.length or board.listed_moves is not None:
        return False
    reserve(&board.history, plies + 1)
    with cython.critical_section(line):
        if not starts_like_last_line(board):
            line.copy_from(board)
            line.history.length, last_start = 0, board.setup
        known = min(plies, line.history.length)
        while shared < known and (
            spoken(line.history.records[shared].move, line.is_chess960) == fields[shared]
        ):
            shared += 1
        if shared < line.history.length:
            restore(&line.setup, &line.history.records[shared])
            line.history.length = shared
        for shared in range(shared, plies):
            move = playable(position_of(line), fields[shared])
            if move == NO_MOVE:
                return False
            play(line, move)
        memcpy(board.history.records, line.history.records, plies * sizeof(Undo))
        board.history.length = plies
        board.copy_from(line)
    return True


cdef int start_last_line() except -1:
    global LAST_LINE, last_start
    LAST_LINE = Board()
    last_start = LAST_LINE.setup
    return 0
