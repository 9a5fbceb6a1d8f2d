# chesscore for other Cython extensions. This is the only public .pxd; see docs/extending.md.
# It is stable as source, not as a binary: rebuild your extension when you upgrade chesscore.
#
# Colours, piece types, squares and bitboards are the numbers that Python sees. Functions that need
# the GIL check their arguments. The `nogil` ones trust them.

cimport cython
from libc.stdint cimport uint16_t, uint64_t

from chesscore cimport _bitboard, _bits

ctypedef _bitboard.Position _Opaque

# Copy it by assignment; read it only through the functions below.
ctypedef struct Position:
    _Opaque opaque

# The origin, plus 64 times the target, plus 4096 times a number for the kind of move.
ctypedef uint16_t MoveCode

cdef enum:
    MAX_MOVES = 768  # enough for any arrangement of pieces
    NULL_MOVE = 0  # no move has this code

cdef enum:
    BLACK = 0
    WHITE = 1

cdef enum:
    PAWN = 1
    KNIGHT
    BISHOP
    ROOK
    QUEEN
    KING

# To and from Python objects.
cdef int read_board(object board, Position* position) except -1
cdef object python_board(const Position* position, bint chess960)  # with no move stack
cdef int read_move(const Position* position, object move) except -1  # the code of a legal Move
cdef object python_move(MoveCode move, bint chess960)
# The keys from before each of the board's last moves, oldest first. Returns how many it wrote.
cdef Py_ssize_t game_keys(object board, uint64_t* keys, Py_ssize_t room) except -1

# `moves` has room for MAX_MOVES. The order of the moves is unspecified.
cdef int legal_moves(const Position* position, MoveCode* moves) noexcept nogil
cdef int legal_captures(const Position* position, MoveCode* moves) noexcept nogil
cdef int legal_quiets(const Position* position, MoveCode* moves) noexcept nogil  # all the others
cdef int count_legal_moves(const Position* position) noexcept nogil
# It takes any code at all, such as one remembered from another position.
cdef bint is_legal(const Position* position, MoveCode move) noexcept nogil

# `move` must be legal in the position. `after` may be `before`.
cdef void make_move(const Position* before, Position* after, MoveCode move) noexcept nogil
cdef void make_null_move(const Position* before, Position* after) noexcept nogil
cdef bint gives_check(const Position* position, MoveCode move) noexcept nogil
cdef bint is_capture(const Position* position, MoveCode move) noexcept nogil
cdef int captured_piece_type(const Position* position, MoveCode move) noexcept nogil  # or 0
cdef int see(const Position* position, MoveCode move) noexcept nogil
cdef bint see_at_least(const Position* position, MoveCode move, int threshold) noexcept nogil

cdef bint is_check(const Position* position) noexcept nogil
cdef bint is_insufficient_material(const Position* position) noexcept nogil


# Evaluation(weights) takes what `search.evaluate` does. Threads may share one.
@cython.final
cdef class Evaluation:
    cdef object _chosen
    cdef object _owner
    cdef void* _shared

# Centipawns for the side to move. Each side has one king, and no pawn is on a back rank.
cdef int evaluate(const Position* position, Evaluation evaluation) noexcept nogil


# StopFlag(turn) follows a bot's `turn.stopped`.
@cython.final
cdef class StopFlag:
    cdef object _owner
    cdef const void* _signals

cdef bint stopped(StopFlag flag) noexcept nogil

# Your own evaluation, as an object that `Searcher(evaluate=...)` and self-play take. Declare the
# function `noexcept nogil`, or `except FAILED nogil` if it raises exceptions.
cdef enum:
    FAILED = -2147483647
ctypedef int (*EvaluationFunction)(const Position* position) except? FAILED nogil
cdef object for_search(EvaluationFunction function)


cdef inline int turn(const Position* position) noexcept nogil:
    return position.opaque.turn


cdef inline uint64_t key(const Position* position) noexcept nogil:
    return position.opaque.key


cdef inline long long halfmove_clock(const Position* position) noexcept nogil:
    return position.opaque.halfmove_clock


cdef inline long long fullmove_number(const Position* position) noexcept nogil:
    return position.opaque.fullmove_number


cdef inline uint64_t castling_rights(const Position* position) noexcept nogil:
    """The rooks that may still castle."""
    return position.opaque.castling


cdef inline int ep_square(const Position* position) noexcept nogil:
    """The target of a legal capture en passant, or -1."""
    return <int>position.opaque.ep_square if position.opaque.ep_legal else -1


cdef inline uint64_t occupied(const Position* position) noexcept nogil:
    return _bitboard.occupancy(&position.opaque)


cdef inline uint64_t occupied_co(const Position* position, int color) noexcept nogil:
    return position.opaque.colors[color != 0]


cdef inline uint64_t pieces(const Position* position, int piece_type, int color) noexcept nogil:
    if not PAWN <= piece_type <= KING:
        return 0
    return _bitboard.pieces_of(&position.opaque, piece_type, color != 0)


cdef inline int piece_type_at(const Position* position, int square) noexcept nogil:
    """0 if the square is empty."""
    return _bitboard.piece_on(&position.opaque, square & 63)


cdef inline int king(const Position* position, int color) noexcept nogil:
    """Its square, or -1."""
    return msb(pieces(position, KING, color))


cdef inline uint64_t piece_attacks(
    int piece_type, int color, int square, uint64_t blockers
) noexcept nogil:
    """What such a piece would attack from the square."""
    return _bitboard.piece_attacks(piece_type, color != 0, square, blockers)


cdef inline uint64_t attacks(const Position* position, int square) noexcept nogil:
    """What the piece on the square attacks."""
    cdef int color = _bits.contains(occupied_co(position, WHITE), square)
    return piece_attacks(piece_type_at(position, square), color, square, occupied(position))


cdef inline uint64_t attackers(const Position* position, int color, int square) noexcept nogil:
    """That side's pieces that attack the square."""
    return _bitboard.attackers_of(&position.opaque, color != 0, square, occupied(position))


cdef inline uint64_t checkers(const Position* position) noexcept nogil:
    return _bitboard.checkers_of(&position.opaque, turn(position))


cdef inline int from_square(MoveCode move) noexcept nogil:
    return _bits.origin_of(move)


cdef inline int to_square(MoveCode move) noexcept nogil:
    """For castling, the rook's square."""
    return _bits.target_of(move)


cdef inline int promotion(MoveCode move) noexcept nogil:
    """The new piece's type, or 0."""
    return _bits.promotion_of(move)


cdef inline bint is_castling(MoveCode move) noexcept nogil:
    return _bits.kind_of(move) == _bits.CASTLING


cdef inline bint is_en_passant(MoveCode move) noexcept nogil:
    return _bits.kind_of(move) == _bits.EN_PASSANT


cdef inline int popcount(uint64_t squares) noexcept nogil:
    return _bits.popcount(squares)


cdef inline int lsb(uint64_t squares) noexcept nogil:
    """The lowest square, or -1."""
    return _bits.lowest(squares) if squares else -1


cdef inline int msb(uint64_t squares) noexcept nogil:
    """The highest square, or -1."""
    return _bits.highest(squares) if squares else -1
