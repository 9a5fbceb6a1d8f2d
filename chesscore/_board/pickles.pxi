# A board's pickle, which holds the state before each ply. Part of board.pyx.
#
# A variant's pickle also has what is held, as plain values, after each state.

cdef enum:
    PICKLE_VERSION = 1


cdef tuple reduce_board(Board board):
    cdef Board line = plain_copy(board)
    cdef list plies = []
    while line.history.length:
        line.is_chess960 = line.history.records[line.history.length - 1].chess960
        move = take_back(line)
        plies.append((line._state(), line._held(), move) if line.rules else (line._state(), move))
    plies.reverse()
    if board.rules:
        present, moves = (Board._state(board), board._held()), board.move_stack
    else:
        present, moves = Board._state(board), board.listed_moves
    return pickling.reduction(board, PICKLE_VERSION, present, plies, moves)


cdef int set_pickled(Board board, state) except -1:
    if board.rules:
        state, held = state
        board._hold(held)
    board._set_state(state)
    return 0


cdef int replay_pickled(Board board, plies) except -1:
    """Going through the setters and `push` checks every field of every ply."""
    for ply in plies:
        PyErr_CheckSignals()
        if board.rules:
            state, held, move = ply
            set_pickled(board, (state, held))
            if not board.rules.has_castling and board.is_castling(move):
                board.rules = with_castling(board.rules)
            push_by_rules(board, move)
        else:
            state, move = ply
            set_pickled(board, state)
            play(board, require_playable(board, move))
    return 0


cdef int restore_board(Board board, state) except -1:
    cdef Board loaded = blank_of_built_in_class(board)
    named = pickling.python_chess_fields(state)
    try:
        if named is None:
            present, plies, moves = pickling.restore(board, state, PICKLE_VERSION, 3)
        elif board.rules:
            present, plies, moves = board._from_python_chess(named)
        else:
            present, plies, moves = pickling.python_chess_game(board, named)
        replay_pickled(loaded, plies)
        set_pickled(loaded, present)
        loaded.listed_moves = moves
    except (TypeError, LookupError, OverflowError) as error:
        raise ValueError(f"damaged {type(loaded).__name__} pickle: {error}") from error
    copy_state(board, loaded, 0)
    board.listed_moves = loaded.listed_moves
    return 0
