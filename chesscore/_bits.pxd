# Bitboards, squares and move codes. Square 0 is a1, 7 is h1 and 63 is h8.

from libc.stdint cimport uint16_t, uint64_t

ctypedef uint64_t Bitboard

# Origin in bits 0-5, target in bits 6-11, kind above. Castling is the king taking its own rook.
ctypedef uint16_t MoveCode

cdef enum:
    BLACK = 0
    WHITE = 1

    PAWN = 1
    KNIGHT = 2
    BISHOP = 3
    ROOK = 4
    QUEEN = 5
    KING = 6

    NO_SQUARE = 64

    # Kinds of move. A promotion's kind is the new piece's type, KNIGHT to QUEEN.
    PLAIN = 0
    EN_PASSANT = 1
    CASTLING = 6
    # Only in variants. A drop's kind is DROP plus the piece's type, and its origin is its target.
    KING_PROMOTION = 7
    DROP = 8

    NULL_MOVE = 0
    NO_MOVE = 0xFFFF

cdef extern from * nogil:
    int lowest "__builtin_ctzll"(Bitboard squares) noexcept  # of a non-empty set
    int leading_zeros "__builtin_clzll"(Bitboard squares) noexcept
    int popcount "__builtin_popcountll"(Bitboard squares) noexcept
    Bitboard flip_ranks "__builtin_bswap64"(Bitboard squares) noexcept
    bint rarely "unlikely"(bint condition) noexcept

    # C literals, so that they fold into the code of every module.
    const Bitboard ALL_SQUARES "0xffffffffffffffffULL"
    const Bitboard DARK_SQUARES "0xaa55aa55aa55aa55ULL"
    const Bitboard FILE_A "0x0101010101010101ULL"
    const Bitboard FILE_H "0x8080808080808080ULL"
    const Bitboard RANK_1 "0x00000000000000ffULL"
    const Bitboard BACK_RANKS "0xff000000000000ffULL"


cdef inline Bitboard bit(int square) noexcept nogil:
    return <Bitboard>1 << square


cdef inline bint contains(Bitboard squares, int square) noexcept nogil:
    return squares >> square & 1


cdef inline int highest(Bitboard squares) noexcept nogil:
    return 63 ^ leading_zeros(squares)


cdef inline int pop_lowest(Bitboard* squares) noexcept nogil:
    cdef int square = lowest(squares[0])
    squares[0] &= squares[0] - 1
    return square


cdef inline int pop_highest(Bitboard* squares) noexcept nogil:
    cdef int square = highest(squares[0])
    squares[0] ^= bit(square)
    return square


cdef inline bint several(Bitboard squares) noexcept nogil:
    return squares & (squares - 1) != 0


cdef inline Bitboard rotated(Bitboard squares, int step) noexcept nogil:
    """Shifts by a step of either sign without a branch. The caller keeps squares from wrapping."""
    return squares << (step & 63) | squares >> (-step & 63)


cdef inline Bitboard beside(Bitboard squares) noexcept nogil:
    return (squares & ~FILE_A) >> 1 | (squares & ~FILE_H) << 1


cdef inline Bitboard file_through(int square) noexcept nogil:
    return FILE_A << (square & 7)


cdef inline Bitboard rank_through(int square) noexcept nogil:
    return RANK_1 << (square & 56)


cdef inline Bitboard relative_rank(int color, int rank) noexcept nogil:
    """The rank as that side counts it: 0 is its back rank."""
    return RANK_1 << (8 * rank ^ 56 * (color ^ 1))


cdef inline int pawn_step(int color) noexcept nogil:
    return 16 * color - 8


cdef inline MoveCode move_code(int origin, int target, int kind) noexcept nogil:
    return <MoveCode>(origin | target << 6 | kind << 12)


cdef inline int origin_of(MoveCode move) noexcept nogil:
    return move & 63


cdef inline int target_of(MoveCode move) noexcept nogil:
    return move >> 6 & 63


cdef inline int kind_of(MoveCode move) noexcept nogil:
    return move >> 12


cdef inline int promotion_of(MoveCode move) noexcept nogil:
    """The new piece's type, or 0."""
    return kind_of(move) if KNIGHT <= kind_of(move) <= QUEEN else 0


cdef inline int castled_king(int king, int rook) noexcept nogil:
    return king & 56 | (6 if rook > king else 2)


cdef inline int castled_rook(int king, int rook) noexcept nogil:
    return king & 56 | (5 if rook > king else 3)
