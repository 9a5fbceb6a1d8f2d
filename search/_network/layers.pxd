# The efficiently updatable network: its layout, and the kernels' entry points.
#
# Each side sees the board from its own end, mirrored if need be so that its king is on files a to
# d. Each piece on a square adds one row of weights to that side's accumulator. Its values are
# clipped to 0..1 and squared, and the output weighs the mover's and then the opponent's, with a
# set of weights for each stage of the game.

from libc.stdint cimport int16_t, int32_t

from chesscore._bitboard cimport Position, occupancy, pieces_of
from chesscore._bits cimport KING, lowest, popcount
from chesscore.search._network.record cimport Record

cdef enum:
    INPUTS = 2 * 6 * 64
    STAGES = 8
    WIDTH_STEP = 32  # the widest vector's count of 16-bit values
    MAX_WIDTH = 512
    INPUT_ONE = 255  # 1.0 in the first layer
    OUTPUT_ONE = 128  # 1.0 in the second, whose weights stay below it
    CENTIPAWNS = 200  # an output of 1.0: the log-odds of winning

cdef struct Net:
    int width
    const int16_t* rows  # [INPUTS + 1][width]; the last is the bias
    const int16_t* outputs  # [STAGES][2][width]
    const int32_t* output_biases  # [STAGES]

cdef struct Accumulator:
    int16_t values[2][MAX_WIDTH]  # by colour

cdef struct Kernel:
    # Works out `accumulator` from that of any other position, or afresh if `earlier` is NULL.
    void (*update)(
        const Net* net, const Position* earlier, const Accumulator* earlier_accumulator,
        const Position* position, Accumulator* accumulator,
    ) noexcept nogil
    int (*output)(
        const Net* net, const Position* position, const Accumulator* accumulator
    ) noexcept nogil
    # Returns the squared error. `weights` are floats in the order of Net's, and so is `gradient`,
    # which is added to unless it is NULL.
    double (*learn)(
        int width, const float* weights, float* gradient, const Record* records,
        const float* targets, Py_ssize_t count,
    ) noexcept nogil


cdef class Layers:
    cdef Net net
    cdef const Kernel* kernel
    cdef void* memory


cdef inline int view_from(int color, int king) noexcept nogil:
    """What to XOR a square with to see it as that side does."""
    return (0 if color else 56) ^ (7 if king & 4 else 0)


cdef inline int view_of(const Position* position, int color) noexcept nogil:
    return view_from(color, lowest(pieces_of(position, KING, color)))


cdef inline int input_for(bint own, int piece, int seen_square) noexcept nogil:
    return 64 * (piece - 1 + (0 if own else 6)) + seen_square


cdef inline int stage_of(const Position* position) noexcept nogil:
    return min(<int>STAGES - 1, (popcount(occupancy(position)) - 1) // 4)
