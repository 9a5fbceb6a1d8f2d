# The operations that Board's methods share, and standard chess's fast path. Part of board.pyx.
#
# Converting an argument or creating an object can run any Python code, which may change the
# board. So each method converts first, and holds no pointer into the history across such a step.

from libc.stdint cimport int64_t
from libc.string cimport memmove

from chesscore._bitboard cimport (
    MAX_MOVES,
    TABLES,
    Position,
    checkers_of,
    exposes_king,
    has_moves,
    list_moves,
    occupancy,
    pieces_of,
    snipers_of,
)
from chesscore._bits cimport (
    KING,
    KNIGHT,
    NO_MOVE,
    NULL_MOVE,
    PAWN,
    PLAIN,
    ROOK,
    Bitboard,
    MoveCode,
    bit,
    contains,
    kind_of,
    origin_of,
    pop_lowest,
    promotion_of,
    rarely,
    relative_rank,
    several,
    target_of,
)
from chesscore._board.baseboard cimport position_of
from chesscore._board.history cimport (
    Undo,
    has_occurred,
    occurrences,
    reserve,
    reserve_one_more,
    restore,
    save,
)
from chesscore._notation.fen cimport (
    MAX_COUNTER,
    MAX_FEN_LENGTH,
    EnPassantStyle,
    as_style,
    parse_fen,
    write_counters,
    write_epd,
)
from chesscore._notation.san cimport MAX_SAN_LENGTH, is_san_fault, read_san, san_error, write_san
from chesscore._ordinary cimport is_ordinary_move
from chesscore._position cimport (
    Setup,
    is_capture,
    is_safe,
    legal_move,
    make_move,
    make_move_or_pass,
    promoted_after,
)
from chesscore._status cimport (
    CHECKMATE,
    FIFTY_MOVES,
    NOT_OVER,
    THREEFOLD_REPETITION,
    Ending,
    ending_of,
)
from chesscore._values.arguments cimport as_int, as_square, ascii_of, ascii_string
from chesscore._values.move cimport Move, as_move, fields_of, read_uci, shared_move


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


cdef int refuse_move(Board board, move) except -1:
    raise IllegalMoveError(f"illegal move: {move!r} cannot be played in {Board.fen(board)}")


cdef inline MoveCode require_playable(Board board, object move) except NO_MOVE:
    cdef MoveCode code = playable(position_of(board), fields_of(move))
    if rarely(code == NO_MOVE):
        refuse_move(board, move)
    return code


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


cdef inline bint has_legal_moves(Board board) except -1:
    if has_changed(board, OTHER_MOVES):
        return answer(board, can_move)
    return has_moves(position_of(board))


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


cdef int64_t as_counter(object value) except? -1:
    value = as_int(value)
    if not -MAX_COUNTER <= value <= MAX_COUNTER:
        raise OverflowError("a move counter cannot exceed 10^18")
    return value


cdef inline str describe(Board board, bint shredder, en_passant, promoted, bint counters):
    cdef char text[MAX_FEN_LENGTH]
    cdef EnPassantStyle style = as_style(en_passant)
    if has_changed(board, VARIANT | RIGHTS):
        return describe_by_rules(board, shredder, style, promoted, counters)
    cdef Bitboard marked = board.setup.promoted if promoted else 0
    cdef char* end = write_epd(text, position_of(board), marked, shredder, style)
    return ascii_string(text, write_counters(end, position_of(board)) if counters else end)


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


cdef struct Squares:
    int origin
    int target


cdef inline Squares squares_of(object move) except *:
    """Where any move starts and ends, playable or not."""
    cdef Move given = as_move(move)
    if given.fields == NO_MOVE:
        return Squares(as_square(given._from_square), as_square(given._to_square))
    return Squares(origin_of(given.fields), target_of(given.fields))


cdef inline bint looks_like_en_passant(const Position* position, Squares move) noexcept:
    return (
        move.target == position.ep_square
        and contains(position.pieces[<int>PAWN], move.origin)
        and abs(move.target - move.origin) in (7, 9)
        and not contains(occupancy(position), move.target)
    )


cdef inline bint looks_like_castling(const Position* position, Squares move) noexcept:
    return contains(position.pieces[<int>KING], move.origin) and (
        abs((move.origin & 7) - (move.target & 7)) > 1
        or contains(pieces_of(position, ROOK, position.turn), move.target)
    )


cdef inline Bitboard touched_by(Squares move) noexcept:
    return bit(move.origin) ^ bit(move.target)  # nothing, for the null move


cdef inline bint zeroes_clock(const Position* position, Squares move) noexcept:
    return touched_by(move) & (position.pieces[<int>PAWN] | position.colors[position.turn ^ 1]) != 0


cdef inline bint is_in_check(const Position* position) noexcept:
    """Most often no slider is even on a line with the king, and none need be looked up."""
    cdef int them = position.turn ^ 1, king
    cdef Bitboard kings = pieces_of(position, KING, position.turn), suspects
    if rarely(not kings or several(kings)):
        return checkers_of(position, position.turn) != 0
    king = lowest(kings)
    if position.colors[them] & (
        TABLES.pawn[position.turn][king] & position.pieces[<int>PAWN]
        | TABLES.knight[king] & position.pieces[<int>KNIGHT]
        | TABLES.king[king] & position.pieces[<int>KING]
    ):
        return True
    suspects = snipers_of(position, them, king)
    while suspects:
        if not TABLES.between[king][pop_lowest(&suspects)] & occupancy(position):
            return True
    return False


cdef inline Bitboard checkers(Board board, bint of_mover) except? 0xFFFFFFFFFFFFFFFF:
    if rarely(board.rules != NULL):
        return checkers_by_rules(board, of_mover)
    return checkers_of(position_of(board), board.setup.position.turn ^ (not of_mover))


cdef inline bint is_into_check(const Position* position, Move move) except -1:
    cdef Squares squares = squares_of(move)
    cdef MoveCode code = playable(position, move.fields)
    if code == NULL_MOVE:
        return is_in_check(position)
    if code == NO_MOVE:
        return exposes_king(position, squares.origin, squares.target, squares.target)
    return not is_safe(position, code)


cdef inline Bitboard castling_rooks_of(Board board, color, int side) except? 0xFFFFFFFFFFFFFFFF:
    """Those towards the h-file for a `side` of 1, the a-file for -1, or both for 0."""
    cdef int owner = as_color(color)
    cdef Position room
    if has_changed(board, OTHER_RIGHTS):
        return rooks_towards(for_castling(board, &room), owner, side)
    return rooks_towards(position_of(board), owner, side)


cdef inline Bitboard castling_men(const Position* position) noexcept:
    """The rooks that may castle, and their kings."""
    cdef Bitboard men = position.castling
    cdef int color
    for color in range(2):
        if position.castling & position.colors[color]:
            men |= pieces_of(position, KING, color)
    return men


cdef inline Bitboard rooks_towards(const Position* position, int owner, int side) noexcept:
    cdef Bitboard below = pieces_of(position, KING, owner) - 1
    cdef Bitboard rooks = position.castling & relative_rank(owner, 0)
    return rooks & ~below if side > 0 else rooks & below if side < 0 else rooks


cdef inline str castling_field(Board board, bint shredder):
    cdef char text[4]
    cdef Position room
    return ascii_string(text, write_castling(text, for_castling(board, &room), shredder))


cdef inline int status_flags(Board board) except -1:
    if has_changed(board, VARIANT | RIGHTS):
        return status_by_rules(board)
    return status_of(position_of(board), board.setup.castling_rights)


cdef tuple identity_of(board):
    return board.halfmove_clock, board.fullmove_number, board._transposition_key()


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
