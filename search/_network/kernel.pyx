"""The network's arithmetic. One source is built for each processor level.

Playing uses integers only, so every level gives the same scores.
"""

cimport chesscore._machine.inlining
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int16_t, int32_t, int64_t

from chesscore._bitboard cimport Position, occupancy, piece_on
from chesscore._bits cimport KING, PAWN, Bitboard, contains, pop_lowest
from chesscore.search._network.layers cimport (
    CENTIPAWNS,
    INPUT_ONE,
    INPUTS,
    MAX_WIDTH,
    OUTPUT_ONE,
    WIDTH_STEP,
    Accumulator,
    Kernel,
    Net,
    input_for,
    stage_of,
    view_of,
)

# Cython is told that these vectors are numbers, so + and - work at any width.
cdef extern from * nogil:
    """
    #ifndef VECTOR_BYTES
    #define VECTOR_BYTES 16
    #endif
    #define VECTOR __attribute__((vector_size(VECTOR_BYTES), aligned(2), may_alias))
    typedef unsigned short shorts VECTOR;
    typedef float floats VECTOR;
    enum { SHORT_LANES = VECTOR_BYTES / 2, FLOAT_LANES = VECTOR_BYTES / 4 };
    """
    ctypedef unsigned int shorts
    ctypedef float floats
    enum:
        SHORT_LANES
        FLOAT_LANES

cdef enum:
    SAFE_TERMS = 256  # this many of the output's terms cannot overflow 32 bits

cdef int16_t NOTHING[MAX_WIDTH]

include "learning.pxi"


cdef inline void swap_rows(
    int width, const int16_t* before, const int16_t* added, const int16_t* removed, int16_t* after
) noexcept nogil:
    cdef int index
    for index in range(width // SHORT_LANES):
        (<shorts*>after)[index] = (
            (<shorts*>before)[index] + (<shorts*>added)[index] - (<shorts*>removed)[index]
        )


cdef inline const int16_t* next_row(
    const Net* net, const Position* position, int color, int view, Bitboard* squares
) noexcept nogil:
    """Takes one of the squares, and returns the weights of the piece on it."""
    if not squares[0]:
        return NOTHING
    cdef int square = pop_lowest(squares)
    return net.rows + net.width * input_for(
        contains(position.colors[color], square), piece_on(position, square), square ^ view
    )


cdef void update(
    const Net* net, const Position* earlier, const Accumulator* earlier_accumulator,
    const Position* position, Accumulator* accumulator,
) noexcept nogil:
    # Comparing the boards leaves no special case for castling, promotion or en passant.
    cdef Bitboard changed = 0, arrived, left
    cdef const int16_t* before
    cdef int color, piece, view
    if earlier:
        changed = earlier.colors[0] ^ position.colors[0]
        for piece in range(PAWN, KING + 1):
            changed |= earlier.pieces[piece] ^ position.pieces[piece]
    for color in range(2):
        view = view_of(position, color)
        if earlier and view_of(earlier, color) == view:
            before = earlier_accumulator.values[color]
            arrived, left = changed & occupancy(position), changed & occupancy(earlier)
        else:
            before, arrived, left = net.rows + INPUTS * net.width, occupancy(position), 0
        while True:
            swap_rows(
                net.width, before, next_row(net, position, color, view, &arrived),
                next_row(net, earlier, color, view, &left), accumulator.values[color],
            )
            before = accumulator.values[color]
            if not arrived | left:
                break


cdef inline int32_t weigh(const int16_t* values, const int16_t* weights, int count) noexcept nogil:
    """Written so that compilers see a 16-bit dot product, which is one instruction."""
    cdef int32_t total = 0
    cdef int16_t clipped, product
    cdef int index
    for index in range(count & -WIDTH_STEP):
        clipped = max(values[index], <int16_t>0)
        clipped = min(clipped, <int16_t>INPUT_ONE)
        product = clipped * weights[index]
        total += product * clipped
    return total


cdef int output(
    const Net* net, const Position* position, const Accumulator* accumulator
) noexcept nogil:
    cdef int stage = stage_of(position), width = net.width, side, first
    cdef int64_t total = <int64_t>net.output_biases[stage] * INPUT_ONE
    for side in range(2):
        for first from 0 <= first < width by SAFE_TERMS:
            total += weigh(
                &accumulator.values[position.turn ^ side][first],
                net.outputs + (2 * stage + side) * width + first,
                min(<int>SAFE_TERMS, width - first),
            )
    return total * CENTIPAWNS // (INPUT_ONE * INPUT_ONE * OUTPUT_ONE)


cdef Kernel KERNEL = Kernel(update, output, learn)
ENTRY_POINT = PyCapsule_New(&KERNEL, "chesscore.search kernel", NULL)
