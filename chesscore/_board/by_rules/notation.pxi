# Moves and positions as text, under a variant's rules and a program's hooks. Part of board.pyx.


cdef str suffix_in(Board board, View* view):
    if verdict_on(board, view) & (WON | LOST):
        return "#"
    if not holds(board, view, "is_check", has_checkers):
        return ""
    return "#" if holds(board, view, "is_checkmate", is_mated) else "+"


cdef str suffix_now(Board board):
    cdef View view
    look_at(board, &view)
    return suffix_in(board, &view)


cdef str suffix_after(Board board, const View* view, MoveCode code):
    cdef View after
    if view.changes & ENDINGS:
        return after_push(board, shared_move(code, board.is_chess960), suffix_now)
    after.rules, after.changes = view.rules, view.changes
    view.rules.make(&view.state, &after.state, code)
    return suffix_in(board, &after)


cdef str name_by_rules(Board board, Move move, bint full):
    cdef View view
    look_at(board, &view)
    cdef const Position* position = &view.state.setup.position
    cdef MoveCode code = require_code(board, &view.state, move)
    cdef int piece = piece_on(position, origin_of(code)), index
    cdef Bitboard others = pieces_of(position, piece, position.turn) ^ bit(origin_of(code))
    cdef Bitboard rivals = 0
    cdef char text[MAX_SAN_LENGTH + 1]
    cdef char* end
    cdef Moves moves
    if code == NULL_MOVE:
        return "--"
    if kind_of(code) > DROP:
        text[0] = piece_letter(WHITE, kind_of(code) - DROP)
        end = text + (kind_of(code) != DROP + PAWN)
        end[0] = c"@"
        end = write_square(end + 1, target_of(code))
    elif kind_of(code) == KING_PROMOTION:
        end = write_without_suffix(text, position, code & 0xFFF | QUEEN << 12, full, 0)
        end[-1] = c"K"
    else:
        if piece != PAWN and others and not full:
            list_legal(board, &view, others, bit(target_of(code)), &moves)
            for index in range(moves.count):
                rivals |= bit(origin_of(moves.codes[index]))
        end = write_without_suffix(text, position, code, full, rivals)
    return ascii_string(text, end) + suffix_after(board, &view, code)


cdef MoveCode read_drop(Board board, str san) except? NO_MOVE:
    cdef str uci = san.rstrip("+#")
    try:
        move = Move.from_uci(f"P{uci}" if uci.startswith("@") else uci)
    except ValueError:
        return MALFORMED_SAN
    return legal_code_by_rules(board, move)


cdef MoveCode read_san_by_rules(Board board, san) except? NO_MOVE:
    """As `read_san` does for standard chess."""
    cdef Py_ssize_t length
    cdef const char* text = ascii_of(san, &length)
    if rules_of(board).extra == POCKETS and "@" in san:
        return read_drop(board, san)
    cdef San parts
    cdef Wording wording = split_san(text, length, &parts)
    if wording == PASS or wording == MALFORMED:
        return NULL_MOVE if wording == PASS else <MoveCode>MALFORMED_SAN
    cdef View view
    look_at(board, &view)
    cdef const Position* position = &view.state.setup.position
    cdef Bitboard own = position.colors[position.turn]
    cdef MoveCode found = NO_MOVE, code
    cdef Moves moves
    cdef int index
    if wording == SHORT_CASTLING or wording == LONG_CASTLING:
        for move in board.generate_castling_moves():
            code = code_of(board, &view.state, as_move(move))
            if (target_of(code) > origin_of(code)) == (wording == SHORT_CASTLING):
                found = code if is_in_table(board, &view, True, code) else found
        return found
    if not parts.piece:
        move = Move(lowest(parts.origins), parts.target, parts.promotion or None)
        return legal_code_by_rules(board, move)
    parts.origins &= position.pieces[parts.piece]
    list_legal(board, &view, parts.origins, bit(parts.target) & ~own, &moves)
    for index in range(moves.count):
        code = moves.codes[index]
        if (KING if kind_of(code) == KING_PROMOTION else promotion_of(code)) == parts.promotion:
            found = code if found == NO_MOVE else <MoveCode>AMBIGUOUS_SAN
    return found


cdef MoveCode read_uci_by_rules(Board board, uci) except? NO_MOVE:
    cdef Move move = Move.from_uci(uci)
    cdef State state
    load(board, &state)
    cdef MoveCode code = code_of(board, &state, move)
    if code == NO_MOVE or code == NULL_MOVE or board.is_legal(shared_move(code, board.is_chess960)):
        return code
    return NO_MOVE


cdef str describe_by_rules(
    Board board, bint shredder, EnPassantStyle style, promoted, bint counters
):
    cdef bint marks_all = promoted is not None and bool(promoted)
    cdef char text[MAX_FEN_LENGTH]
    cdef Position position
    write_down(board, &position)
    cdef Bitboard marked = shown_as_promoted(board)
    cdef Bitboard shown = marked if promoted is None else board.setup.promoted if marks_all else 0
    cdef int skipped = shown_ep_square(&position, style)
    placement = ascii_string(text, write_placement(text, &position, shown))
    position.pieces[<int>KING] &= ~marked
    text[0], text[1] = c"w" if position.turn else c"b", c" "
    cdef char* end = write_castling(text + 2, &position, shredder)
    end[0], end[1] = c" ", c"-"
    rights = ascii_string(text, end + 2 if skipped == NO_SQUARE else write_square(end + 1, skipped))
    if rules_of(board).extra:
        fields = board._position_text(placement, rights)
    else:
        fields = f"{placement} {rights}"
    return fields + ascii_string(text, write_counters(text, &position) if counters else text)
