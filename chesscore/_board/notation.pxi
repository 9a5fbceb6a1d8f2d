# A board's FEN, SAN and UCI. Part of board.pyx.


cdef inline str describe(Board board, bint shredder, en_passant, promoted, bint counters):
    cdef char text[MAX_FEN_LENGTH]
    cdef EnPassantStyle style = as_style(en_passant)
    if has_changed(board, VARIANT | RIGHTS):
        return describe_by_rules(board, shredder, style, promoted, counters)
    cdef Bitboard marked = board.setup.promoted if promoted else 0
    cdef char* end = write_epd(text, position_of(board), marked, shredder, style)
    return ascii_string(text, write_counters(end, position_of(board)) if counters else end)


cdef inline str castling_field(Board board, bint shredder):
    cdef char text[4]
    cdef Position room
    return ascii_string(text, write_castling(text, for_castling(board, &room), shredder))


cdef inline str algebraic(const Position* position, MoveCode move, bint full):
    cdef char text[MAX_SAN_LENGTH + 1]
    return ascii_string(text, write_san(text, position, move, full))


cdef inline str name_move(Board board, object move, bint full):
    if has_changed(board, OTHER_ENDINGS):
        return name_by_rules(board, as_move(move), full)
    return algebraic(position_of(board), require_playable(board, move), full)


cdef inline MoveCode parse_san(Board board, object san) except NO_MOVE:
    cdef Py_ssize_t length
    cdef const char* text
    cdef MoveCode move
    if has_changed(board, OTHER_MOVES):
        move = read_san_by_rules(board, san)
    else:
        text = ascii_of(san, &length)
        move = read_san(position_of(board), text, length, board.is_chess960)
    if is_san_fault(move):
        raise san_error(move, san, Board.fen(board))
    return move


cdef MoveCode parse_uci(Board board, object uci) except NO_MOVE:
    cdef Py_ssize_t length
    cdef const char* text = ascii_of(uci, &length)
    cdef MoveCode move
    if has_changed(board, OTHER_MOVES):
        move = read_uci_by_rules(board, uci)
        if move != NO_MOVE:
            return move
    else:
        move = playable(position_of(board), read_uci(text, length))
        if move == NULL_MOVE or move != NO_MOVE and is_safe(position_of(board), move):
            return move
    Move.from_uci(uci)  # malformed text has its own error
    raise IllegalMoveError(f"illegal uci: {uci!r} is not a legal move in {Board.fen(board)}")
