# Which moves there are, under a variant's rules and a program's hooks. Part of board.pyx.
#
# Each hook is consulted by the same methods as in python-chess, since programs rely on that.

cdef struct Moves:
    int count
    MoveCode codes[MAX_VARIANT_MOVES]

cdef const Rules* ATOMIC = rules_named("atomic")
cdef MoveCode NO_MOVES[INLINE_MOVES]


cdef MoveCode code_of(Board board, const State* state, Move move) except? NO_MOVE:
    """The code of a move that `push` accepts, or NO_MOVE."""
    cdef const Position* position = &state.setup.position
    cdef MoveCode fields = move.fields, code
    cdef int piece, square
    cdef Position castler
    if fields == NO_MOVE:
        if rules_of(board).extra != POCKETS or move._promotion is not None:
            return NO_MOVE
        if move._drop not in range(PAWN, KING + 1) or move._to_square not in range(64):
            return NO_MOVE
        piece, square = move._drop, move._to_square
        if move._from_square != square or state.held.counts[position.turn][piece] <= 0:
            return NO_MOVE
        if contains(occupancy(position) | (BACK_RANKS if piece == PAWN else 0), square):
            return NO_MOVE
        return move_code(square, square, DROP + piece)
    if not rules_of(board).has_common_kings:
        return playable(position, fields)
    if kind_of(fields) == KING:
        code = playable(position, fields & 0xFFF | QUEEN << 12)
        return code if code == NO_MOVE else code & 0xFFF | KING_PROMOTION << 12
    castler = position[0]
    if not contains(state.setup.promoted, origin_of(fields)):
        castler.castling = state.setup.castling_rights
    return playable(&castler, fields)


cdef inline MoveCode require_code(Board board, const State* state, Move move) except NO_MOVE:
    cdef MoveCode code = code_of(board, state, move)
    if rarely(code == NO_MOVE):
        refuse_move(board, move)
    return code


cdef inline bint is_over(Board board, const View* view) except -1:
    return board.is_variant_end() if view.changes & MOVES else view.rules.is_over(&view.state)


cdef void keep_castling_with(Moves* moves, Bitboard rooks) noexcept:
    cdef int kept = 0, index
    cdef MoveCode code
    for index in range(moves.count):
        code = moves.codes[kept] = moves.codes[index]
        kept += kind_of(code) != CASTLING or contains(rooks, target_of(code))
    moves.count = kept


cdef inline int list_from_table(
    Board board, const View* view, bint legal, Bitboard origins, Bitboard targets, Moves* moves
) except -1:
    """Takes no notice of whether the game is over."""
    if legal:
        moves.count = view.rules.list_legal(&view.state, origins, targets, moves.codes)
    else:
        moves.count = view.rules.list_pseudo_legal(&view.state, origins, targets, moves.codes)
    if view.changes & RIGHTS:
        keep_castling_with(moves, as_bitboard(board.clean_castling_rights()))
    return 0


cdef bint is_in_table(Board board, const View* view, bint legal, MoveCode code) except -1:
    cdef Moves moves
    cdef int index
    list_from_table(board, view, legal, bit(origin_of(code)), bit(target_of(code)), &moves)
    for index in range(moves.count):
        if moves.codes[index] == code:
            return True
    return False


cdef object table_moves(
    Board board, const View* view, bint legal, Bitboard origins, Bitboard targets, int kinds
):
    cdef Moves moves
    list_from_table(board, view, legal, origins, targets, &moves)
    if kinds != ANY_KIND:
        moves.count = keep_kinds(moves.codes, moves.count, kinds)
    return iterate(board, moves.codes, moves.count)


cdef object pseudo_legal_moves_by_rules(Board board, Bitboard origins, Bitboard targets):
    cdef View view
    look_at(board, &view)
    cdef const Position* position = &view.state.setup.position
    cdef Bitboard pawns = position.pieces[<int>PAWN]
    cdef int kinds = ANY_KIND
    if not view.changes & OFFERS:
        if usable_rights(view.rules, &view.state) and is_over(board, &view):
            kinds &= ~ONLY_CASTLING
        return table_moves(board, &view, False, origins, targets, kinds)
    kinds &= ~(ONLY_CASTLING | ONLY_EN_PASSANT)
    moves = list(table_moves(board, &view, False, origins & ~pawns, targets, kinds))
    if origins & position.pieces[<int>KING]:
        moves += board.generate_castling_moves(origins, targets)
    moves += table_moves(board, &view, False, origins & pawns, targets, kinds)
    if position.ep_square != NO_SQUARE and origins & pawns:
        moves += board.generate_pseudo_legal_ep(origins, targets)
    return iter(moves)


cdef object legal_moves_by_rules(Board board, Bitboard origins, Bitboard targets):
    cdef View view
    look_at(board, &view)
    if is_over(board, &view):
        return iterate(board, NO_MOVES, 0)
    if view.changes & OFFERS:
        return iter(legal_among_offered(board, &view, origins, targets))
    return table_moves(board, &view, True, origins, targets, ANY_KIND)


cdef list legal_among_offered(Board board, const View* view, Bitboard origins, Bitboard targets):
    """A move that `push` does not know is the program's own, and need only leave the king safe."""
    cdef const Position* position = &view.state.setup.position
    cdef Bitboard kings = position.pieces[<int>KING]
    cdef set legal = set(table_moves(board, view, True, origins, targets, ANY_KIND))
    cdef list moves = []
    cdef Bitboard others = origins
    if view.rules != ATOMIC and view.rules.checkers(&view.state, position.turn):
        moves += table_moves(board, view, True, origins & kings, targets, ANY_KIND & ~ONLY_DROPS)
        others &= ~kings  # the king's own escapes come first
    for move in board.generate_pseudo_legal_moves(others, targets):
        if code_of(board, &view.state, as_move(move)) == NO_MOVE:
            if not is_into_check_by_rules(board, move):
                moves.append(move)
        elif move in legal and not move.drop:
            moves.append(move)
    return moves + list(table_moves(board, view, True, origins, targets, ONLY_DROPS))


cdef object castling_by_rules(Board board, Bitboard origins, Bitboard targets):
    cdef View view
    look_at(board, &view)
    targets &= view.state.setup.position.colors[view.state.setup.position.turn]
    if not usable_rights(view.rules, &view.state) or is_over(board, &view):
        return iterate(board, NO_MOVES, 0)
    return table_moves(board, &view, False, origins, targets, ANY_KIND)


cdef object legal_ep_by_rules(Board board, Bitboard origins, Bitboard targets):
    cdef View view
    look_at(board, &view)
    if not (view.changes & MOVES or ep_capturers(position_of(board))) or is_over(board, &view):
        return iterate(board, NO_MOVES, 0)
    if not view.changes & MOVES:
        targets &= bit(view.state.setup.position.ep_square)
        origins &= ep_capturers(&view.state.setup.position)
        return table_moves(board, &view, True, origins, targets, ONLY_EN_PASSANT)
    offered = board.generate_pseudo_legal_ep(origins, targets)
    return iter([move for move in offered if is_allowed(board, &view, as_move(move))])


cdef object captures_by_rules(Board board, bint legal, Bitboard origins, Bitboard targets):
    cdef Bitboard victims = targets & board.setup.position.colors[board.setup.position.turn ^ 1]
    if legal:
        direct = board.generate_legal_moves(origins, victims)
        return chain(direct, board.generate_legal_ep(origins, targets))
    direct = board.generate_pseudo_legal_moves(origins, victims)
    return chain(direct, board.generate_pseudo_legal_ep(origins, targets))


cdef int list_legal(
    Board board, const View* view, Bitboard origins, Bitboard targets, Moves* moves
) except -1:
    """The codes of what `generate_legal_moves` gives."""
    cdef MoveCode code
    moves.count = 0
    if view.changes & MOVES:
        for move in list(board.generate_legal_moves(origins, targets))[:MAX_VARIANT_MOVES]:
            code = moves.codes[moves.count] = code_of(board, &view.state, as_move(move))
            moves.count += code != NO_MOVE and code != NULL_MOVE
    elif not view.rules.is_over(&view.state):
        list_from_table(board, view, True, origins, targets, moves)
    return 0


cdef Py_ssize_t count_by_rules(Board board) except -1:
    cdef View view
    look_at(board, &view)
    if view.changes & MOVES:
        return len(list(board.generate_legal_moves()))
    return 0 if view.rules.is_over(&view.state) else view.rules.count_legal(&view.state)


cdef inline bint can_move(Board board, View* view) except -1:
    cdef const Rules* rules = view.rules
    cdef const Position* position = &view.state.setup.position
    if rarely(view.changes & MOVES):
        return any(board.generate_legal_moves())
    if rules.is_over(&view.state):
        return False
    if rules.extra == POCKETS or rules.list_legal == STANDARD.list_legal:
        # This stops at the first move, and is quick where that is a king's.
        if pieces_of(position, KING, position.turn) and has_moves(position):
            return True
    return rules.count_legal(&view.state) != 0


cdef inline bint is_well_formed(Board board, Move move, MoveCode code) noexcept:
    """Chess960 castling has only its own spelling."""
    if kind_of(code) == CASTLING and board.is_chess960:
        return target_of(move.fields) == target_of(code)
    return code != NO_MOVE and code != NULL_MOVE and kind_of(code) != DROP + KING


cdef bint is_pseudo_legal_by_rules(Board board, Move move) except -1:
    cdef View view
    look_at(board, &view)
    cdef MoveCode code = code_of(board, &view.state, move)
    if not is_well_formed(board, move, code):
        return False
    if kind_of(code) == CASTLING:
        if view.changes & OFFERS:
            return shared_move(code, board.is_chess960) in board.generate_castling_moves()
        return not is_over(board, &view) and is_in_table(board, &view, False, code)
    if view.changes & OFFERS and contains(board.setup.position.pieces[<int>PAWN], origin_of(code)):
        return move in board.generate_pseudo_legal_moves(bit(origin_of(code)), bit(target_of(code)))
    return True


cdef bint is_allowed(Board board, const View* view, Move move) except -1:
    """Whether a move that the hooks call pseudo-legal is legal, in a game that goes on."""
    cdef MoveCode code = code_of(board, &view.state, move)
    if code == NO_MOVE or view.changes & INTO_CHECK:
        if board.is_into_check(move):
            return False
        if code == NO_MOVE or is_into_check_by_rules(board, move):
            return True
    return is_in_table(board, view, True, code)


cdef bint is_legal_by_rules(Board board, Move move) except -1:
    cdef View view
    look_at(board, &view)
    if view.changes & MOVES:
        return (
            not board.is_variant_end() and board.is_pseudo_legal(move)
            and is_allowed(board, &view, move)
        )
    cdef MoveCode code = code_of(board, &view.state, move)
    return is_well_formed(board, move, code) and (
        not view.rules.is_over(&view.state) and is_in_table(board, &view, True, code)
    )


cdef MoveCode legal_code_by_rules(Board board, Move move) except? NO_MOVE:
    cdef State state
    if not board.is_legal(move):
        return NO_MOVE
    load(board, &state)
    return code_of(board, &state, move)


cdef bint is_into_check_by_rules(Board board, move) except -1:
    cdef Move given = as_move(move)
    cdef State state, after
    load(board, &state)
    cdef const Rules* rules = rules_of(board)
    cdef MoveCode code = code_of(board, &state, given)
    if rules.has_common_kings:
        return False
    if code == NO_MOVE or rules != ATOMIC and kind_of(code) < DROP:
        return is_into_check(&state.setup.position, given)
    rules.make(&state, &after, code)
    return rules.checkers(&after, state.setup.position.turn) != 0
