"""What native.pxd offers to other Cython extensions, and through `chesscore.jit` to Numba."""

cimport cython
from libc.math cimport NAN

from chesscore cimport _exchange, _ordering, _position, _status
from chesscore._board.baseboard cimport position_copy
from chesscore._board.board cimport Board, board_at, require_standard_rules
from chesscore._values.move cimport SHARED_MOVES, as_move, shared_move, spoken
from chesscore.search._alphabeta.stopper cimport Signals, Stopper, is_due
from chesscore.search._compiled cimport compiled_function

from chesscore._board.intake import snapshot
from chesscore._values.errors import IllegalMoveError, type_name
from chesscore.search._door import Turn

include "_native_evaluation.pxi"

assert <int>_bitboard.MAX_MOVES <= <int>MAX_MOVES


cdef int read_board(object board, Position* position) except -1:
    if not isinstance(board, Board):
        raise TypeError(f"expected a chesscore.Board, not {type_name(board)}")
    require_standard_rules(board)
    position.opaque = position_copy(board)
    return 0


cdef object python_board(const Position* position, bint chess960):
    cdef Board board = board_at(&position.opaque, chess960)
    if not chess960 and _position.has_chess960_rights(&board.setup):
        raise ValueError("the position's castling rights need chess960=True")
    return board


cdef int read_move(const Position* position, object move) except -1:
    cdef MoveCode fields = as_move(move).fields, code = _bits.NO_MOVE
    if fields != _bits.NO_MOVE:
        code = _position.legal_move(
            &position.opaque, from_square(fields), to_square(fields), _bits.kind_of(fields), False
        )
    if code == _bits.NO_MOVE:
        raise IllegalMoveError(f"{move} is not legal in {board_at(&position.opaque, True).fen()}")
    return code


cdef object python_move(MoveCode move, bint chess960):
    if _bits.kind_of(move) <= _bits.CASTLING and SHARED_MOVES[spoken(move, chess960)]:
        return shared_move(move, chess960)
    raise ValueError(f"{move} is not the code of a generated move")


cdef Py_ssize_t game_keys(object board, uint64_t* keys, Py_ssize_t room) except -1:
    cdef Board game = snapshot(board)
    cdef Py_ssize_t count = max(0, min(room, game.history.length)), index
    for index in range(count):
        keys[index] = game.history.records[game.history.length - count + index].key
    return count


cdef int legal_moves(const Position* position, MoveCode* moves) noexcept nogil:
    return _bitboard.list_moves(&position.opaque, moves)


cdef int legal_captures(const Position* position, MoveCode* moves) noexcept nogil:
    return _bitboard.list_captures(&position.opaque, moves)


cdef int legal_quiets(const Position* position, MoveCode* moves) noexcept nogil:
    cdef uint64_t targets = ~occupied_co(position, not turn(position))
    cdef int count = _bitboard.list_in_order(
        &position.opaque, True, _bits.ALL_SQUARES, targets, moves
    )
    while count and is_en_passant(moves[count - 1]):  # they come last
        count -= 1
    return count


cdef int count_legal_moves(const Position* position) noexcept nogil:
    return _bitboard.count_moves(&position.opaque)


cdef bint is_legal(const Position* position, MoveCode move) noexcept nogil:
    return _ordering.is_legal(&position.opaque, move)


cdef void make_move(const Position* before, Position* after, MoveCode move) noexcept nogil:
    _position.make_move(&before.opaque, &after.opaque, move)


cdef void make_null_move(const Position* before, Position* after) noexcept nogil:
    _position.make_null_move(&before.opaque, &after.opaque)


cdef bint gives_check(const Position* position, MoveCode move) noexcept nogil:
    return _position.gives_check(&position.opaque, move)


cdef bint is_capture(const Position* position, MoveCode move) noexcept nogil:
    return _position.is_capture(&position.opaque, move)


cdef int captured_piece_type(const Position* position, MoveCode move) noexcept nogil:
    if not _position.is_capture(&position.opaque, move):
        return 0
    return piece_type_at(position, _position.victim_square(move))


cdef int see(const Position* position, MoveCode move) noexcept nogil:
    return _exchange.see(&position.opaque, move)


cdef bint see_at_least(const Position* position, MoveCode move, int threshold) noexcept nogil:
    return _exchange.see_at_least(&position.opaque, move, threshold)


cdef bint is_check(const Position* position) noexcept nogil:
    return checkers(position) != 0


cdef bint is_insufficient_material(const Position* position) noexcept nogil:
    return _status.is_dead_material(&position.opaque)


@cython.final
cdef class StopFlag:
    """A bot's ``turn.stopped``, in a form that compiled code can ask."""

    def __cinit__(self, turn):
        if not isinstance(turn, Turn):
            raise TypeError(f"expected a chesscore.search.Turn, not {type_name(turn)}")
        self._owner = turn._stopper
        self._signals = &(<Stopper?>self._owner).signals


cdef bint stopped(StopFlag flag) noexcept nogil:
    return is_due(<const Signals*>flag._signals)


# The search fetches any exception itself, so the call need not look for one.
ctypedef int (*Unchecked)(const Position* position) noexcept nogil


cdef double call_pointer(const _bitboard.Position* position, void* function) noexcept nogil:
    cdef Position own
    own.opaque = position[0]
    cdef int value = (<Unchecked>function)(&own)
    return NAN if value == FAILED else value


cdef object for_search(EvaluationFunction function):
    if not function:
        raise ValueError("the evaluation's pointer is NULL")
    return compiled_function(call_pointer, <void*>function)
