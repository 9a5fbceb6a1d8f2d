# The efficiently updatable network: its layout, and the kernels' entry points.
#
# Each side sees the board from its own end, mirrored if need be so that its king is on files a to
# d. The king's square picks a bucket of rows, and each piece on a square adds one of those rows to
# that side's accumulator. Its values are clipped to 0..1 and squared, and the output weighs the
# mover's and then the opponent's, with a set of weights for each stage of the game.

from libc.stdint cimport int16_t, int32_t, uint8_t

from chesscore._bitboard cimport Position, occupancy, pieces_of
from chesscore._bits cimport KING, PAWN, Bitboard, MoveCode, lowest, popcount

cdef enum:
    INPUTS = 2 * 6 * 64  # in each bucket
    KING_SQUARES = 32
    STAGES = 8
    WIDTH_STEP = 32  # the widest vector's count of 16-bit values
    MAX_WIDTH = 1024
    INPUT_ONE = 255  # 1.0 in the first layer
    OUTPUT_ONE = 128  # 1.0 in the second, whose weights stay below it
    CENTIPAWNS = 200  # an output of 1.0: the log-odds of winning

cdef struct Shape:
    int width
    int bucket_count
    uint8_t buckets[KING_SQUARES]  # a1 to d1, then a2 to d2, and so on

cdef struct Net:
    Shape shape
    const int16_t* rows  # [bucket_count][INPUTS][width]
    const int16_t* biases  # [width]
    const int16_t* outputs  # [STAGES][2][width]
    const int32_t* output_biases  # [STAGES]

# How one side sees the board.
cdef struct View:
    int flip  # what to XOR a square with
    int bucket

cdef union PaddedPosition:
    Position position
    char cache_lines[128]

# The refresh cache has one of these for each colour, bucket and mirroring: the last position that
# was seen that way. It starts as zeros.
cdef struct Refresh:
    int16_t values[MAX_WIDTH]
    PaddedPosition seen

# An accumulator is Black's `width` values, and then White's.
cdef struct Kernel:
    # Works out `accumulator` from that of any other position, or afresh if `earlier` is NULL.
    void (*update)(
        const Net* net, Refresh* cache, const Position* earlier, const int16_t* earlier_accumulator,
        const Position* position, int16_t* accumulator,
    ) noexcept nogil
    int (*output)(
        const Net* net, const Position* position, const int16_t* accumulator
    ) noexcept nogil
    # The same as `update`, but quicker, after a plain move that keeps both sides' views.
    void (*advance)(
        const Net* net, const Position* position, MoveCode move, int piece, int captured,
        const int16_t* earlier_accumulator, int16_t* accumulator,
    ) noexcept nogil


cdef class Layers:
    cdef Net net
    cdef const Kernel* kernel
    cdef void* memory


cdef Shape checked_shape(width, bytes king_buckets) except *


cdef inline Py_ssize_t refresh_count(const Shape* shape) noexcept nogil:
    return 2 * 2 * shape.bucket_count


cdef inline View view_of(const Shape* shape, const Position* position, int color) noexcept nogil:
    cdef int king = lowest(pieces_of(position, KING, color))
    cdef int flip = (0 if color else 56) ^ (7 if king & 4 else 0)
    king ^= flip
    return View(flip, shape.buckets[4 * (king >> 3) + (king & 3)])


cdef inline int row_for(View view, bint own, int piece, int square) noexcept nogil:
    return INPUTS * view.bucket + 64 * (piece - 1 + (0 if own else 6)) + (square ^ view.flip)


cdef inline Bitboard changes(const Position* earlier, const Position* position) noexcept nogil:
    """Comparing the boards leaves no special case for castling, promotion or en passant."""
    cdef Bitboard changed = earlier.colors[0] ^ position.colors[0]
    cdef int piece
    for piece in range(PAWN, KING + 1):
        changed |= earlier.pieces[piece] ^ position.pieces[piece]
    return changed


cdef inline int stage_of(const Position* position) noexcept nogil:
    return min(<int>STAGES - 1, (popcount(occupancy(position)) - 1) // 4)
