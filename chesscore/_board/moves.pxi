# What can be asked about one move, about check and about castling. Part of board.pyx.


cdef int refuse_move(Board board, move) except -1:
    raise IllegalMoveError(f"illegal move: {move!r} cannot be played in {Board.fen(board)}")


cdef inline MoveCode require_playable(Board board, object move) except NO_MOVE:
    cdef MoveCode code = playable(position_of(board), fields_of(move))
    if rarely(code == NO_MOVE):
        refuse_move(board, move)
    return code


cdef inline MoveCode require_standard_move(Board board, object move) except NO_MOVE:
    require_standard_rules(board)
    return require_playable(board, move)


cdef inline MoveCode legal_code(Board board, MoveCode fields) noexcept:
    if fields == NO_MOVE:
        return NO_MOVE
    return legal_move(
        position_of(board), origin_of(fields), target_of(fields), kind_of(fields), board.is_chess960
    )


cdef inline MoveCode find_legal(Board board, Move move) except? NO_MOVE:
    if has_changed(board, OTHER_MOVES):
        return legal_code_by_rules(board, move)
    return legal_code(board, move.fields)


cdef inline MoveCode squares_of(object move) except NO_MOVE:
    """Where any move starts and ends, playable or not."""
    cdef MoveCode fields = fields_of(move)
    if rarely(fields == NO_MOVE):
        given = as_move(move)
        return move_code(as_square(given._from_square), as_square(given._to_square), PLAIN)
    return fields & 0xFFF


cdef inline bint looks_like_en_passant(const Position* position, MoveCode move) noexcept:
    return (
        target_of(move) == position.ep_square
        and contains(position.pieces[<int>PAWN], origin_of(move))
        and abs(target_of(move) - origin_of(move)) in (7, 9)
        and not contains(occupancy(position), target_of(move))
    )


cdef inline bint looks_like_castling(const Position* position, MoveCode move) noexcept:
    return contains(position.pieces[<int>KING], origin_of(move)) and (
        abs((origin_of(move) & 7) - (target_of(move) & 7)) > 1
        or contains(pieces_of(position, ROOK, position.turn), target_of(move))
    )


cdef inline Bitboard touched_by(MoveCode move) noexcept:
    return bit(origin_of(move)) ^ bit(target_of(move))  # nothing, for the null move


cdef inline bint zeroes_clock(const Position* position, MoveCode move) noexcept:
    return touched_by(move) & (position.pieces[<int>PAWN] | position.colors[position.turn ^ 1]) != 0


cdef bint is_irreversible_as_written(Board board, MoveCode move) except -1:
    cdef Position room
    cdef const Position* position = for_castling(board, &room)
    cdef Bitboard holders = position.castling
    cdef int color
    for color in range(2):
        if position.castling & position.colors[color]:
            holders |= pieces_of(position, KING, color)
    if touched_by(move) & holders:
        return True
    if rules_of(board).extra == POCKETS:  # drops can undo all else
        return False
    return zeroes_clock(position, move) or position.ep_legal != 0


cdef inline bint is_in_check(const Position* position) noexcept:
    """Most often no slider is even on a line with the king, and none need be looked up."""
    cdef int them = position.turn ^ 1, king
    cdef Bitboard kings = pieces_of(position, KING, position.turn)
    if rarely(not kings or several(kings)):
        return checkers_of(position, position.turn) != 0
    king = lowest(kings)
    if snipers_of(position, them, king):
        return attackers_of(position, them, king, occupancy(position)) != 0
    return position.colors[them] & (
        TABLES.pawn[position.turn][king] & position.pieces[<int>PAWN]
        | TABLES.knight[king] & position.pieces[<int>KNIGHT]
        | TABLES.king[king] & position.pieces[<int>KING]
    ) != 0


cdef inline Bitboard checkers(Board board, bint of_mover) except? 0xFFFFFFFFFFFFFFFF:
    if rarely(board.rules != NULL):
        return checkers_by_rules(board, of_mover)
    return checkers_of(position_of(board), board.setup.position.turn ^ (not of_mover))


cdef inline bint is_into_check(const Position* position, Move move) except -1:
    cdef MoveCode squares = squares_of(move)
    cdef MoveCode code = playable(position, move.fields)
    if code == NULL_MOVE:
        return is_in_check(position)
    if code == NO_MOVE:
        return exposes_king(position, origin_of(squares), target_of(squares), target_of(squares))
    return not is_safe(position, code)


cdef inline Bitboard rooks_towards(const Position* position, int owner, int side) noexcept:
    cdef Bitboard below = pieces_of(position, KING, owner) - 1
    cdef Bitboard rooks = position.castling & relative_rank(owner, 0)
    return rooks & ~below if side > 0 else rooks & below if side < 0 else rooks


cdef inline Bitboard castling_rooks_of(Board board, color, int side) except? 0xFFFFFFFFFFFFFFFF:
    """Those towards the h-file for a `side` of 1, the a-file for -1, or both for 0."""
    cdef int owner = color is True if color is True or color is False else as_color(color)
    if not board.setup.castling_rights:
        return 0
    if rarely((changes_of(board) if board.rules else changes_if_any(board)) & OTHER_RIGHTS):
        return castling_rooks_as_written(board, owner, side)
    return rooks_towards(position_of(board), owner, side)


cdef Bitboard castling_rooks_as_written(
    Board board, int owner, int side
) except? 0xFFFFFFFFFFFFFFFF:
    cdef Position room
    return rooks_towards(for_castling(board, &room), owner, side)
