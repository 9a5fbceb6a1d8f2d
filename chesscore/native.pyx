"""The functions that native.pxd offers to other Cython extensions. Nothing here is for Python."""

from chesscore cimport _bitboard, _bits, _position
from chesscore._board.baseboard cimport position_copy
from chesscore._board.board cimport Board, require_standard_rules
from chesscore._values.move cimport SHARED_MOVES, shared_move, spoken

from chesscore._values.errors import type_name

assert sizeof(_bitboard.Position) <= sizeof(Position) and <int>_bitboard.MAX_MOVES <= <int>MAX_MOVES


cdef inline _bitboard.Position* opened(const Position* position) noexcept nogil:
    return <_bitboard.Position*>position


cdef int read_board(object board, Position* position) except -1:
    if not isinstance(board, Board):
        raise TypeError(f"expected a chesscore.Board, not {type_name(board)}")
    require_standard_rules(board)
    opened(position)[0] = position_copy(board)
    return 0


cdef object python_move(MoveCode move, bint chess960):
    if _bits.kind_of(move) <= _bits.CASTLING and SHARED_MOVES[spoken(move, chess960)]:
        return shared_move(move, chess960)
    raise ValueError(f"{move} is not the code of a generated move")


cdef int legal_moves(const Position* position, MoveCode* moves) noexcept nogil:
    return _bitboard.list_moves(opened(position), moves)


cdef int legal_captures(const Position* position, MoveCode* moves) noexcept nogil:
    return _bitboard.list_captures(opened(position), moves)


cdef int count_legal_moves(const Position* position) noexcept nogil:
    return _bitboard.count_moves(opened(position))


cdef void make_move(const Position* before, Position* after, MoveCode move) noexcept nogil:
    _position.make_move(opened(before), opened(after), move)


cdef bint is_check(const Position* position) noexcept nogil:
    return _bitboard.checkers_of(opened(position), turn(position)) != 0


cdef int turn(const Position* position) noexcept nogil:
    return opened(position).turn


cdef uint64_t key(const Position* position) noexcept nogil:
    return opened(position).key


cdef long long halfmove_clock(const Position* position) noexcept nogil:
    return opened(position).halfmove_clock


cdef uint64_t pieces(const Position* position, int piece_type, int color) noexcept nogil:
    if not _bits.PAWN <= piece_type <= _bits.KING:
        return 0
    return _bitboard.pieces_of(opened(position), piece_type, color != 0)


cdef int piece_type_at(const Position* position, int square) noexcept nogil:
    return _bitboard.piece_on(opened(position), square & 63)


cdef int from_square(MoveCode move) noexcept nogil:
    return _bits.origin_of(move)


cdef int to_square(MoveCode move) noexcept nogil:
    return _bits.target_of(move)


cdef int promotion(MoveCode move) noexcept nogil:
    return _bits.promotion_of(move)
