# Endings and claims, under a variant's rules and a program's hooks. Part of board.pyx.

ctypedef bint (*Test)(Board board, View* view) except -1


cdef bint answer(Board board, Test test) except -1:
    """What one of the tests below says of the board as it stands."""
    cdef View view
    look_at(board, &view)
    return test(board, &view)


cdef inline bint holds(Board board, View* view, str method, Test test) except -1:
    """What the method says, without calling it if it is known to be that test."""
    return ask(board, method) if rarely(view.changes & ENDINGS) else test(board, view)


cdef bint ask(Board board, str method) except -1:
    return getattr(board, method)()


cdef int table_verdict(Board board) except -1:
    cdef State state
    load(board, &state)
    cdef int verdict = board.rules.verdict(&state)
    if verdict or not has_changed(board, MOVES):
        return verdict
    verdict = board.rules.if_stuck(&state)  # a hook may have left out the last moves
    return verdict if verdict and board.is_stalemate() else 0


cdef inline int verdict_on(Board board, const View* view) except -1:
    if not view.changes & MOVES:
        return view.rules.verdict(&view.state)
    if board.is_variant_loss():
        return LOST
    return WON if board.is_variant_win() else DRAWN if board.is_variant_draw() else 0


cdef inline bint has_checkers(Board board, View* view) except -1:
    return view.rules.checkers(&view.state, view.state.setup.position.turn) != 0


cdef bint is_mated(Board board, View* view) except -1:
    return holds(board, view, "is_check", has_checkers) and not can_move(board, view)


cdef bint is_stalemated(Board board, View* view) except -1:
    return not (
        holds(board, view, "is_check", has_checkers)
        or is_over(board, view) or can_move(board, view)
    )


cdef inline bint can_neither_win(Board board, View* view) except -1:
    if rarely(view.changes & ENDINGS):
        return board.has_insufficient_material(True) and board.has_insufficient_material(False)
    return view.rules.cannot_win(&view.state, 1) and view.rules.cannot_win(&view.state, 0)


cdef inline bint has_clock_reached(const View* view, int plies) noexcept:
    """Where men can be dropped, nothing is irreversible, and the clock ends no game."""
    return view.state.setup.position.halfmove_clock >= plies and view.rules.extra != POCKETS


cdef bint is_at_fifty(Board board, View* view) except -1:
    return has_clock_reached(view, 100) and can_move(board, view)


cdef inline bint is_at_seventy_five(Board board, View* view) except -1:
    return has_clock_reached(view, 150) and can_move(board, view)


cdef bint can_reach_fifty(Board board, View* view) except -1:
    return holds(board, view, "is_fifty_moves", is_at_fifty) or (
        has_clock_reached(view, 99) and not all(map(board.is_zeroing, board.generate_legal_moves()))
    )


cdef bint is_same(const Rules* rules, const State* one, const State* other) noexcept:
    """Under the repetition rule, but for the castling rights."""
    return (
        one.setup.position.turn == other.setup.position.turn
        and not memcmp(&one.setup.position, &other.setup.position, sizeof(Layout))
        and not memcmp(&one.held, &other.held, sizeof(Held))
        and marked_as_promoted(rules, one) == marked_as_promoted(rules, other)
        and legal_ep_square(rules, one) == legal_ep_square(rules, other)
    )


cdef bint had_same_rights(Board board, Py_ssize_t ply) except -1:
    """As the program's hook gives them, which can only be asked on a board."""
    earlier = board.copy()
    for _ in range(board.history.length - ply):
        earlier.pop()
    return earlier.clean_castling_rights() == board.clean_castling_rights()


cdef bint has_stood(Board board, const State* state, Py_ssize_t times) except -1:
    """Whether the history holds the state that often. A drop can undo a capture or a pawn move."""
    cdef const Rules* rules = rules_of(board)
    cdef const Position* position = &state.setup.position
    cdef Py_ssize_t ply = board.history.length
    cdef State earlier
    while 0 < times <= ply <= board.history.length:  # a hook may have shortened it
        ply -= 1
        if board.history.records[ply].types[0] != position.pieces[1]:
            if rules.extra != POCKETS:
                break
        elif board.history.records[ply].white == position.colors[1]:
            restore(&earlier.setup, &board.history.records[ply])
            load_held(board, ply, &earlier)
            times -= is_same(rules, state, &earlier) and (
                had_same_rights(board, ply) if has_changed(board, RIGHTS)
                else usable_rights(rules, state) == usable_rights(rules, &earlier)
            )
    return times <= 0


cdef inline bint is_fivefold(Board board, View* view) except -1:
    if rarely(view.changes & ENDINGS):
        return board.is_repetition(5)
    return has_stood(board, &view.state, 4)


cdef bint can_reach_threefold(Board board, View* view) except -1:
    cdef State after
    cdef Moves moves
    cdef int index
    if has_stood(board, &view.state, 2):
        return True
    if view.changes & RIGHTS:
        is_third = methodcaller("is_repetition", 3)
        for move in list(board.generate_legal_moves()):
            if after_push(board, move, is_third):
                return True
        return False
    list_legal(board, view, ALL_SQUARES, ALL_SQUARES, &moves)
    for index in range(moves.count):
        view.rules.make(&view.state, &after, moves.codes[index])
        if has_stood(board, &after, 2):
            return True
    return False


cdef tuple ending_by_rules(Board board, bint claim_draw):
    """The Termination and the winner, or None."""
    cdef View view
    look_at(board, &view)
    cdef bint turn = view.state.setup.position.turn
    cdef int verdict = verdict_on(board, &view)
    if verdict & LOST:
        return Termination.VARIANT_LOSS, not turn
    if verdict & WON:
        return Termination.VARIANT_WIN, turn
    if verdict & DRAWN:
        return Termination.VARIANT_DRAW, None
    cdef bint is_stuck = not can_move(board, &view)
    if (is_stuck or view.changes & ENDINGS) and holds(board, &view, "is_checkmate", is_mated):
        return Termination.CHECKMATE, not turn
    if holds(board, &view, "is_insufficient_material", can_neither_win):
        return Termination.INSUFFICIENT_MATERIAL, None
    if is_stuck:
        return Termination.STALEMATE, None
    if holds(board, &view, "is_seventyfive_moves", is_at_seventy_five):
        return Termination.SEVENTYFIVE_MOVES, None
    if holds(board, &view, "is_fivefold_repetition", is_fivefold):
        return Termination.FIVEFOLD_REPETITION, None
    if claim_draw and holds(board, &view, "can_claim_fifty_moves", can_reach_fifty):
        return Termination.FIFTY_MOVES, None
    if claim_draw and holds(board, &view, "can_claim_threefold_repetition", can_reach_threefold):
        return Termination.THREEFOLD_REPETITION, None
    return None


cdef object after_push(Board board, move, question):
    """A hook may look at anything on the board, so the move is really made."""
    board.push(move)
    try:
        return question(board)
    finally:
        board.pop()
