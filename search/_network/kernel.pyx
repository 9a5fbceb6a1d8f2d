"""The network's arithmetic. One source is built for each processor level.

It uses integers only, so every level gives the same scores.
"""

cimport chesscore._machine.inlining
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int16_t, int32_t, int64_t
from libc.string cimport memcpy

from chesscore._bitboard cimport Position, occupancy, piece_on
from chesscore._bits cimport (
    PAWN,
    Bitboard,
    MoveCode,
    contains,
    origin_of,
    pop_lowest,
    several,
    target_of,
)
from chesscore.search._network.layers cimport (
    CENTIPAWNS,
    INPUT_ONE,
    MAX_WIDTH,
    OUTPUT_ONE,
    WIDTH_STEP,
    Kernel,
    Net,
    Refresh,
    View,
    changes,
    row_for,
    stage_of,
    view_of,
)

# Cython is told that these vectors are numbers, so + and - work at any width.
cdef extern from * nogil:
    """
    #ifndef VECTOR_BYTES
    #define VECTOR_BYTES 16
    #endif
    typedef unsigned short shorts __attribute__((vector_size(VECTOR_BYTES), aligned(2), may_alias));
    enum { SHORT_LANES = VECTOR_BYTES / 2 };
    """
    ctypedef unsigned int shorts
    enum:
        SHORT_LANES

cdef enum:
    SAFE_NEURONS = 128  # the output's terms for this many, on both sides, cannot overflow 32 bits

cdef int16_t NOTHING[MAX_WIDTH]
cdef Position EMPTY_BOARD


cdef inline const shorts* row_of(
    const Net* net, View view, bint own, int piece, int square
) noexcept nogil:
    return <shorts*>(net.rows + net.shape.width * row_for(view, own, piece, square))


cdef inline const shorts* next_row(
    const Net* net, const Position* position, int color, View view, Bitboard* squares
) noexcept nogil:
    """Takes one of the squares, and returns the weights of the piece on it."""
    if not squares[0]:
        return <shorts*>NOTHING
    cdef int square = pop_lowest(squares)
    return row_of(
        net, view, contains(position.colors[color], square), piece_on(position, square), square
    )


cdef inline void follow(
    const Net* net, int color, View view, Bitboard changed, const Position* earlier,
    const shorts* before, const Position* position, shorts* after,
) noexcept nogil:
    """One side's values for `position`, from those for `earlier`. A capture takes one pass."""
    cdef Bitboard arrived = changed & occupancy(position), left = changed & occupancy(earlier)
    cdef const shorts* added
    cdef const shorts* removed
    cdef const shorts* taken
    cdef int index, count = net.shape.width // SHORT_LANES
    cdef bint is_capture
    while True:
        is_capture = several(left)
        added = next_row(net, position, color, view, &arrived)
        removed = next_row(net, earlier, color, view, &left)
        if is_capture:
            taken = next_row(net, earlier, color, view, &left)
            for index in range(count):
                after[index] = before[index] + added[index] - removed[index] - taken[index]
        else:
            for index in range(count):
                after[index] = before[index] + added[index] - removed[index]
        if not arrived | left:
            return
        before = after


cdef void refresh(
    const Net* net, Refresh* cache, int color, View view, const Position* position, int16_t* values
) noexcept nogil:
    """For a king that has changed its view: starts from the last position that had this one."""
    cdef const Position* earlier = &EMPTY_BOARD
    cdef const int16_t* before = net.biases
    if cache:
        cache += 2 * (2 * view.bucket + (view.flip & 1)) + color
        if occupancy(&cache.seen.position):
            earlier, before = &cache.seen.position, cache.values
    follow(
        net, color, view, changes(earlier, position), earlier, <shorts*>before, position,
        <shorts*>values,
    )
    if cache:
        cache.seen.position = position[0]
        memcpy(cache.values, values, net.shape.width * sizeof(int16_t))


cdef void update(
    const Net* net, Refresh* cache, const Position* earlier, const int16_t* earlier_accumulator,
    const Position* position, int16_t* accumulator,
) noexcept nogil:
    cdef Bitboard changed = changes(earlier, position) if earlier else 0
    cdef int color, start
    cdef View view, earlier_view
    for color in range(2):
        view, start = view_of(&net.shape, position, color), color * net.shape.width
        earlier_view = view_of(&net.shape, earlier, color) if earlier else View(-1, -1)
        if view.flip == earlier_view.flip and view.bucket == earlier_view.bucket:
            follow(
                net, color, view, changed, earlier, <shorts*>(earlier_accumulator + start),
                position, <shorts*>(accumulator + start),
            )
        else:
            refresh(net, cache, color, view, position, accumulator + start)


cdef void advance(
    const Net* net, const Position* position, MoveCode move, int piece, int captured,
    const int16_t* earlier_accumulator, int16_t* accumulator,
) noexcept nogil:
    cdef Py_ssize_t color, index, count = net.shape.width // SHORT_LANES
    cdef const shorts* added[2]
    cdef const shorts* removed[2]
    cdef const shorts* taken[2]
    cdef const shorts* before = <shorts*>earlier_accumulator
    cdef shorts* after = <shorts*>accumulator
    cdef View view
    cdef shorts values
    cdef bint own
    for color in range(2):
        view, own = view_of(&net.shape, position, color), color != position.turn
        added[color] = row_of(net, view, own, piece, target_of(move))
        removed[color] = row_of(net, view, own, piece, origin_of(move))
        taken[color] = row_of(net, view, not own, captured or PAWN, target_of(move))
    for index in range(count):
        for color in range(2):
            values = before[color * count + index] + added[color][index] - removed[color][index]
            after[color * count + index] = values - taken[color][index] if captured else values


cdef inline int32_t weighed(int16_t value, int16_t weight) noexcept nogil:
    """Written so that compilers see a 16-bit dot product, which is one instruction."""
    cdef int16_t clipped = max(value, <int16_t>0)
    clipped = min(clipped, <int16_t>INPUT_ONE)
    return <int16_t>(clipped * weight) * clipped


cdef int output(const Net* net, const Position* position, const int16_t* values) noexcept nogil:
    cdef Py_ssize_t stage = stage_of(position), width = net.shape.width, first, index
    cdef const int16_t* ours = values + position.turn * width
    cdef const int16_t* theirs = values + (position.turn ^ 1) * width
    cdef const int16_t* weights = net.outputs + 2 * stage * width
    cdef int64_t total = <int64_t>net.output_biases[stage] * INPUT_ONE
    cdef int32_t our_part, their_part
    for first from 0 <= first < width by SAFE_NEURONS:
        our_part = their_part = 0
        for index in range(min(<Py_ssize_t>SAFE_NEURONS, width - first) & -WIDTH_STEP):
            our_part += weighed(ours[first + index], weights[first + index])
            their_part += weighed(theirs[first + index], weights[width + first + index])
        total += our_part + their_part
    return total * CENTIPAWNS // (INPUT_ONE * INPUT_ONE * OUTPUT_ONE)


cdef Kernel KERNEL = Kernel(update, output, advance)
ENTRY_POINT = PyCapsule_New(&KERNEL, "chesscore.search kernel", NULL)
