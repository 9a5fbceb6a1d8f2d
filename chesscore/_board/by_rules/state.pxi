# The seam between a board and any rules but the plain standard ones. Part of board.pyx.
#
# The files of this folder ask five questions: the moves, making one, the checkers, the verdict,
# and who cannot win. A table of rules answers them, unless the program has overridden a method
# that does. The board's own Setup stays as standard chess would have it, so all else is safe.

# A board at one moment. It is a copy, since a hook may move on the board while it answers.
cdef struct View:
    State state
    const Rules* rules
    int changes

cdef const Rules* STANDARD = rules_named("chess")


cdef inline const Rules* rules_of(Board board) noexcept:
    return board.rules if board.rules else STANDARD


cdef inline bint has_own_castling(const Rules* rules) noexcept:
    return rules.has_common_kings or not rules.has_castling


cdef inline int load_held(Board board, Py_ssize_t ply, State* state) except -1:
    cdef const Rules* rules = rules_of(board)
    if rules.extra:
        board.read_held(ply, &state.held)
    else:
        memset(&state.held, 0, sizeof(Held))
    if has_own_castling(rules):
        prepare_castling(rules, state, board.is_chess960)
    return 0


cdef int load(Board board, State* state) except -1:
    state.setup = board.setup
    return load_held(board, board.history.length, state)


cdef inline int look_at(Board board, View* view) except -1:
    view.changes, view.rules = changes_of(board), rules_of(board)
    view.state.setup = board.setup
    return load_held(board, board.history.length, &view.state)


cdef int load_after(Board board, move, State* after) except -1:
    cdef Move given = as_move(move)
    cdef State before
    load(board, &before)
    board.rules.make(&before, after, require_code(board, &before, given))
    return 0


cdef int push_by_rules(Board board, move) except -1:
    cdef Move given = as_move(move)
    cdef State before, after
    load(board, &before)
    cdef MoveCode code = require_code(board, &before, given)
    board.rules.make(&before, &after, code)
    reserve_one_more(&board.history)
    if board.rules.extra:
        board.remember_held(&before.held)
        board.write_held(&after.held)
    save(&board.history.records[board.history.length], &board.setup, code, board.is_chess960)
    board.history.length += 1
    board.setup, board.contradictory = after.setup, False
    if board.rules.has_common_kings and after.setup.castling_rights:
        board.rederive()
    if board.listed_moves is not None:
        board.listed_moves.append(shared_move(code, board.is_chess960))
    return 0


cdef int hold_as_at(Board board, Board source, Py_ssize_t ply) except -1:
    cdef Held held
    if board.rules.extra:
        source.read_held(ply, &held)
        board.write_held(&held)
    return 0


cdef Bitboard checkers_by_rules(Board board, bint of_mover) except? 0xFFFFFFFFFFFFFFFF:
    cdef State state
    load(board, &state)
    return board.rules.checkers(&state, state.setup.position.turn ^ (not of_mover))


cdef int legal_ep_square(const Rules* rules, const State* state) noexcept:
    cdef MoveCode moves[MAX_VARIANT_MOVES]
    cdef const Position* position = &state.setup.position
    cdef Bitboard origins = ep_capturers(position)
    cdef int index
    if origins and not rules.is_over(state):
        for index in range(rules.list_legal(state, origins, bit(position.ep_square), moves)):
            if kind_of(moves[index]) == EN_PASSANT:
                return position.ep_square
    return NO_SQUARE


cdef inline Bitboard usable_rights(const Rules* rules, const State* state) noexcept:
    return state.setup.castling_rights if rules.has_common_kings else state.setup.position.castling


cdef Bitboard shown_as_promoted(Board board) noexcept:
    """python-chess goes by the castling rights that are claimed, whether or not they hold."""
    cdef State claimed
    claimed.setup = board.setup
    return marked_as_promoted(rules_of(board), &claimed)


cdef int write_down(Board board, Position* position) except -1:
    """With the castling rights and the en passant capture that the rules allow."""
    cdef View view
    look_at(board, &view)
    position[0] = view.state.setup.position
    position.castling = usable_rights(view.rules, &view.state)
    position.ep_legal = legal_ep_square(view.rules, &view.state) != NO_SQUARE
    if view.changes & RIGHTS:
        position.castling &= as_bitboard(board.clean_castling_rights())
    return 0


cdef inline const Position* as_written(Board board, Position* room) except NULL:
    if has_changed(board, VARIANT | RIGHTS):
        write_down(board, room)
        return room
    return position_of(board)


cdef inline const Position* for_castling(Board board, Position* room) except NULL:
    """`as_written`, without the promoted kings, which cannot castle."""
    cdef const Position* position = as_written(board, room)
    if position == room:
        room.pieces[<int>KING] &= ~shown_as_promoted(board)
    return position


cdef uint64_t key_by_rules(const Rules* rules, const State* state) noexcept:
    cdef const Position* position = &state.setup.position
    cdef uint64_t key = position.key ^ extra_key(rules, state)
    if (legal_ep_square(rules, state) != NO_SQUARE) != position.ep_legal:
        key ^= ZOBRIST.ep_file[position.ep_square & 7]
    return key


cdef int status_by_rules(Board board) except -1:
    cdef View view
    look_at(board, &view)
    cdef Bitboard rights = usable_rights(view.rules, &view.state)
    if view.changes & RIGHTS:
        rights = as_bitboard(board.clean_castling_rights())
    cdef int status = status_of(position_of(board), 0) & ~INVALID_CASTLING_RIGHTS
    if rights != board.setup.castling_rights:
        status |= INVALID_CASTLING_RIGHTS
    return view.rules.status(&view.state, status)
