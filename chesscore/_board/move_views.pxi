# Iterating over a board's moves, and the live views behind `legal_moves`. Part of board.pyx.

cdef enum:
    INLINE_MOVES = 64  # more than nearly any real position has; the rest go on the heap

    # Sets of move kinds, one bit for each.
    ANY_KIND = 0xFFFF
    ONLY_DROPS = 0xFF00
    ONLY_EN_PASSANT = 1 << EN_PASSANT
    ONLY_CASTLING = 1 << CASTLING


@cython.final
@cython.internal
@cython.no_gc
@cython.freelist(32)
cdef class MoveIterator:
    """The moves of one position. Changing the board afterwards does not change them."""

    cdef MoveCode* cursor
    cdef MoveCode* end
    cdef bytes overflow
    cdef bint chess960
    cdef MoveCode embedded[INLINE_MOVES]

    def __iter__(self):
        return self

    def __next__(self):
        cdef MoveCode* cursor = self.cursor  # read once, in case threads share the iterator
        if cursor == self.end:
            raise StopIteration
        self.cursor = cursor + 1
        return <object>SHARED_MOVES[spoken(cursor[0], self.chess960)]


cdef object iterate(Board board, const MoveCode* moves, int count):
    cdef bint chess960 = board.is_chess960
    cdef MoveIterator iterator = MoveIterator.__new__(MoveIterator)
    if count <= INLINE_MOVES:
        iterator.cursor = iterator.embedded
        memcpy(iterator.cursor, moves, sizeof(iterator.embedded))  # a fixed size copies faster
    else:
        iterator.overflow = (<const char*>moves)[:count * sizeof(MoveCode)]
        iterator.cursor = <MoveCode*><char*>iterator.overflow
    iterator.end = iterator.cursor + count
    iterator.chess960 = chess960
    return iterator


cdef inline int keep_kinds(MoveCode* moves, int count, int kinds) noexcept:
    cdef int kept = 0, index
    for index in range(count):
        moves[kept] = moves[index]
        kept += kinds >> kind_of(moves[index]) & 1
    return kept


cdef int select_moves(
    Board board, bint legal, Bitboard origins, Bitboard targets, int kinds, MoveCode* moves
) noexcept:
    cdef int count = list_in_order(position_of(board), legal, origins, targets, moves)
    return count if kinds == ANY_KIND else keep_kinds(moves, count, kinds)


cdef object some_moves(Board board, bint legal, from_mask, to_mask, int kinds):
    cdef MoveCode moves[MAX_MOVES]
    cdef Bitboard origins = as_bitboard(from_mask), targets = as_bitboard(to_mask)
    return iterate(board, moves, select_moves(board, legal, origins, targets, kinds, moves))


cdef object captures(Board board, bint legal, from_mask, to_mask):
    cdef MoveCode moves[2 * MAX_MOVES]
    cdef Bitboard origins = as_bitboard(from_mask), targets = as_bitboard(to_mask)
    if has_changed(board, OTHER_MOVES):
        return captures_by_rules(board, legal, origins, targets)
    cdef const Position* position = position_of(board)
    cdef Bitboard victims = targets & position.colors[position.turn ^ 1]
    cdef int count = list_in_order(position, legal, origins, victims, moves)
    if position.ep_square != NO_SQUARE:
        count += select_moves(board, legal, origins, targets, ONLY_EN_PASSANT, moves + count)
    return iterate(board, moves, count)


cdef str list_in_repr(object view, Board board):
    sans = ", ".join([board.san(move) if board.is_legal(move) else move.uci() for move in view])
    return f"<{type(view).__name__} at {id(view):#x} ({sans})>"


@cython.freelist(16)
cdef class LegalMoveGenerator:
    """A live view of a board's legal moves: iterate, count, or test with ``in``."""

    cdef Board viewed
    # `list` asks for the length as well as the moves, in some versions twice.
    cdef uint64_t counted_key
    cdef Py_ssize_t counted

    def __init__(self, Board board not None):
        if FREE_THREADED and self.viewed is not None:
            raise TypeError("a move generator cannot be given another board")
        self.viewed = board

    @property
    def board(self):
        """The board whose moves these are."""
        return self.viewed

    def count(self):
        """The number of moves, found without listing them."""
        return count_legal(viewed_board(self.viewed))

    def __len__(self):
        cdef uint64_t key = position_of(viewed_board(self.viewed)).key
        if not self.counted or key != self.counted_key or is_subclassed(self.viewed):
            self.counted, self.counted_key = count_legal(self.viewed), key
        return self.counted

    def __bool__(self):
        cdef Board board = viewed_board(self.viewed)
        with cython.critical_section(board):
            return has_legal_moves(board)

    def __iter__(self):
        if has_changed(viewed_board(self.viewed), OTHER_MOVES):
            return iter(self.viewed.generate_legal_moves())
        cdef MoveCode moves[MAX_MOVES]
        cdef Board board = self.viewed
        cdef int count
        with cython.critical_section(board):
            count = list_in_order(position_of(board), True, ALL_SQUARES, ALL_SQUARES, moves)
            self.counted, self.counted_key = count, position_of(board).key
        return iterate(board, moves, count)

    def __contains__(self, move):
        if is_subclassed(viewed_board(self.viewed)) or FREE_THREADED:
            return self.viewed.is_legal(move)
        return move is not None and legal_code(self.viewed, fields_of(move)) != NO_MOVE

    def __repr__(self):
        return list_in_repr(self, self.viewed)

    def __reduce__(self):
        return type(self), (self.viewed,)


cdef inline Board viewed_board(Board board):
    if rarely(board is None):
        raise ValueError("this move generator was never given a board")
    return board


cdef inline Py_ssize_t count_legal(Board board) except -1:
    with cython.critical_section(board):
        if has_changed(board, OTHER_MOVES):
            return count_by_rules(board)
        return count_moves(position_of(board))


cdef class PseudoLegalMoveGenerator:
    """Like LegalMoveGenerator, but with the moves that leave the king attacked."""

    cdef readonly object board
    """The board whose moves these are."""

    def __init__(self, Board board not None):
        self.board = board

    def count(self):
        """The number of moves."""
        return len(self)

    def __len__(self):
        return len(list(iter(self)))

    def __iter__(self):
        return iter(self.board.generate_pseudo_legal_moves())

    def __contains__(self, move):
        return self.board.is_pseudo_legal(move)

    def __repr__(self):
        return list_in_repr(self, self.board)

    def __reduce__(self):
        return type(self), (self.board,)


publish_as(LegalMoveGenerator, "chesscore.LegalMoveGenerator")
publish_as(PseudoLegalMoveGenerator, "chesscore.PseudoLegalMoveGenerator")
