# Setting a board up, making and taking back moves, and copying. Part of board.pyx.


cdef inline int clear_stack(Board board) except -1:
    board.history.length = 0
    if board.listed_moves is not None:
        board.listed_moves.clear()
    return 0


cdef inline int forget_moves(Board board) except -1:
    if is_subclassed(board):
        board.clear_stack()
    else:
        clear_stack(board)
    return 0


cdef inline int set_up(Board board, const Setup* setup) except -1:
    board.setup = setup[0]
    board.contradictory = False
    return forget_moves(board)


cdef inline int set_fen(Board board, object fen) except -1:
    cdef Setup setup
    parse_fen(fen, board.is_chess960, &setup)
    return set_up(board, &setup)


cdef int64_t as_counter(object value) except? -1:
    value = as_int(value)
    if not -MAX_COUNTER <= value <= MAX_COUNTER:
        raise OverflowError("a move counter cannot exceed 10^18")
    return value


cdef int play(Board board, MoveCode move) except -1:
    """Pushes a playable or null move."""
    return play_here(board, move)


cdef inline int push_standard(Board board, move) except -1:
    """Nearly every move is an ordinary one, for which this is compiled without the rest."""
    cdef MoveCode fields = fields_of(move)
    if kind_of(fields) == PLAIN and fields != NULL_MOVE:
        if is_ordinary_move(position_of(board), origin_of(fields), target_of(fields)):
            return play_here(board, fields)
    return play(board, require_playable(board, move))


cdef inline int play_here(Board board, MoveCode move) except -1:
    cdef Setup* setup = &board.setup
    reserve_one_more(&board.history)
    if board.listed_moves is not None:
        board.listed_moves.append(shared_move(move, board.is_chess960))
    save(&board.history.records[board.history.length], setup, move, board.is_chess960)
    board.history.length += 1
    make_move_or_pass(&setup.position, &setup.position, move)
    if rarely(setup.promoted or promotion_of(move)):
        setup.promoted = promoted_after(setup.promoted, move)
    setup.castling_rights = setup.position.castling
    board.contradictory = False
    return 0


cdef inline Move play_and_return(Board board, MoveCode move):
    play(board, move)
    return shared_move(move, board.is_chess960)


cdef inline void return_to(Board board, const Undo* record) noexcept:
    restore(&board.setup, record)
    board.contradictory = False
    if rarely(record.chess960 != board.is_chess960):
        board.rederive()


cdef inline Move recorded_move(const Undo* record):
    return shared_move(record.move, record.chess960)


cdef inline object take_back(Board board):
    """For a board that has a move on its stack."""
    if rarely(board.rules != NULL):
        hold_as_at(board, board, board.history.length - 1)
    board.history.length -= 1
    cdef const Undo* record = &board.history.records[board.history.length]
    return_to(board, record)
    return recorded_move(record) if board.listed_moves is None else board.listed_moves.pop()


cdef inline Board blank_like(Board board):
    if not is_subclassed(board):
        return board_to_overwrite()
    cdef type kind = type(board)
    return <Board>kind.__new__(kind) if changes_of(board) & BUILT_IN else <Board?>kind(None)


cdef Board blank_of_built_in_class(Board board):
    cdef type kind
    if board.rules:
        for kind in type(board).__mro__:
            if "__rules__" in vars(kind):
                return <Board?>kind.__new__(kind)
    return Board.__new__(Board)


cdef inline int copy_state(Board copy, Board board, Py_ssize_t first_ply) except -1:
    """Copies the position, and the history from that ply on."""
    cdef Py_ssize_t kept
    with cython.critical_section(copy, board):
        kept = max(0, board.history.length - first_ply)
        if kept:
            reserve(&copy.history, kept + 1)  # copying is usually followed by one push
            memmove(copy.history.records, board.history.records + first_ply, kept * sizeof(Undo))
        copy.history.length = kept
        copy.copy_from(board)
        if rarely(board.rules != NULL):
            board.copy_held(copy)
    return 0


cdef Board plain_copy(Board board):
    """A copy that has none of a subclass's overrides."""
    cdef Board copy = blank_of_built_in_class(board)
    copy_state(copy, board, 0)
    return copy


cdef Board duplicate(Board board, Py_ssize_t first_ply):
    cdef Board copy = blank_like(board)
    copy_state(copy, board, first_ply)
    return copy


cdef tuple identity_of(board):
    return board.halfmove_clock, board.fullmove_number, board._transposition_key()


cdef inline int status_flags(Board board) except -1:
    if has_changed(board, VARIANT | RIGHTS):
        return status_by_rules(board)
    return status_of(position_of(board), board.setup.castling_rights)
