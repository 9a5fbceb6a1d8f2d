"""The network in floating point: backpropagation and AdamW. Built for each processor level."""

cimport chesscore._machine.inlining
from libc.math cimport expf, sqrtf

from chesscore._bitboard cimport Position
from chesscore._bits cimport Bitboard, pop_lowest, popcount
from chesscore.search._network.layers cimport (
    INPUTS,
    MAX_WIDTH,
    STAGES,
    WIDTH_STEP,
    Shape,
    View,
    checked_shape,
    row_for,
    stage_of,
    view_of,
)
from chesscore.search._network.record cimport Record, piece_code, read_record
from chesscore.search.training._arrays cimport floats_in, records_in

# Cython is told that these vectors are numbers, so + works at any width.
cdef extern from * nogil:
    """
    #ifndef VECTOR_BYTES
    #define VECTOR_BYTES 16
    #endif
    typedef float floats __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));
    enum { FLOAT_LANES = VECTOR_BYTES / 4 };
    """
    ctypedef float floats
    enum:
        FLOAT_LANES

cdef float MOMENTUM = 0.9, VARIANCE_MOMENTUM = 0.995
# Keeps unused weights' averages from decaying into subnormal numbers, which are slow.
cdef float EPSILON = 1e-8

cdef struct Sample:
    int count  # of inputs, the bias among them
    int rows[2][33]  # where their weights start, for the mover and then the opponent
    float active[2 * MAX_WIDTH]  # the clipped sums, and later their gradients


cdef inline void list_inputs(
    Sample* sample, const Record* record, const Position* position, const Shape* shape
) noexcept nogil:
    cdef Bitboard squares = record.occupied
    cdef int us = position.turn, width = shape.width, index, square, code
    cdef View ours = view_of(shape, position, us), theirs = view_of(shape, position, us ^ 1)
    sample.count = popcount(squares) + 1
    for index in range(sample.count - 1):
        square, code = pop_lowest(&squares), piece_code(record, index)
        sample.rows[0][index] = width * row_for(ours, code >> 3 == us, code & 7, square)
        sample.rows[1][index] = width * row_for(theirs, code >> 3 != us, code & 7, square)
    for index in range(2):
        sample.rows[index][sample.count - 1] = width * INPUTS * shape.bucket_count


cdef inline void gather_rows(
    const float* weights, const int* rows, int count, float* sums
) noexcept nogil:
    """WIDTH_STEP sums, which stay in registers."""
    cdef floats totals[WIDTH_STEP]
    cdef int index, part
    for part in range(WIDTH_STEP // FLOAT_LANES):
        totals[part] = (<floats*>(weights + rows[0]))[part]
    for index in range(1, count):
        for part in range(WIDTH_STEP // FLOAT_LANES):
            totals[part] = totals[part] + (<floats*>(weights + rows[index]))[part]
    for part in range(WIDTH_STEP // FLOAT_LANES):
        (<floats*>sums)[part] = totals[part]


cdef inline void scatter_rows(
    float* gradient, const int* rows, int count, const float* changes
) noexcept nogil:
    cdef floats parts[WIDTH_STEP]
    cdef floats* row
    cdef int index, part
    for part in range(WIDTH_STEP // FLOAT_LANES):
        parts[part] = (<floats*>changes)[part]
    for index in range(count):
        row = <floats*>(gradient + rows[index])
        for part in range(WIDTH_STEP // FLOAT_LANES):
            row[part] = row[part] + parts[part]


cdef inline float forwards(
    Sample* sample, int width, const float* weights, const float* outputs
) noexcept nogil:
    cdef float total = 0, clipped
    cdef int side, index
    for side in range(2):
        for index from 0 <= index < width by WIDTH_STEP:
            gather_rows(
                weights + index, sample.rows[side], sample.count,
                &sample.active[side * width + index],
            )
    for index in range(2 * width):
        clipped = min(max(sample.active[index], <float>0), <float>1)
        sample.active[index] = clipped
        total += clipped * clipped * outputs[index]
    return total


cdef inline void backwards(
    Sample* sample, int width, float slope, const float* outputs, float* gradient,
    float* output_gradient,
) noexcept nogil:
    cdef float clipped
    cdef int side, index
    for index in range(2 * width):
        clipped = sample.active[index]
        output_gradient[index] += slope * clipped * clipped
        clipped = clipped if clipped < <float>1 else <float>0
        sample.active[index] = <float>2 * slope * clipped * outputs[index]
    for side in range(2):
        for index from 0 <= index < width by WIDTH_STEP:
            scatter_rows(
                gradient + index, sample.rows[side], sample.count,
                &sample.active[side * width + index],
            )


cdef double backpropagate(
    const Shape* shape, const float* weights, float* gradient, const Record* records,
    const float* targets, Py_ssize_t count,
) noexcept nogil:
    """A target is White's expected score, from 0 to 1. Unsound records are passed over."""
    cdef Sample sample
    cdef Position position
    cdef double loss = 0
    cdef float chance, error, slope
    cdef int width = shape.width, rows = INPUTS * shape.bucket_count + 1, outputs, bias
    cdef Py_ssize_t index
    for index in range(count):
        if not read_record(&records[index], &position):
            continue
        outputs = (rows + 2 * stage_of(&position)) * width
        bias = (rows + 2 * STAGES) * width + stage_of(&position)
        list_inputs(&sample, &records[index], &position, shape)
        chance = weights[bias] + forwards(&sample, width, weights, weights + outputs)
        chance = <float>1 / (<float>1 + expf(min(-chance, <float>30)))
        error = chance - (targets[index] if position.turn else <float>1 - targets[index])
        loss += error * error
        if gradient:
            slope = <float>2 * error * chance * (<float>1 - chance)
            gradient[bias] += slope
            backwards(&sample, width, slope, weights + outputs, gradient, gradient + outputs)
    return loss


def learn(width, bytes king_buckets not None, weights, gradient, data, targets):
    """The records' summed squared error. Its gradient is added to `gradient`, if that is given.

    Both arrays are floats in the order of the Net struct.
    """
    cdef Shape shape = checked_shape(width, king_buckets)
    weights, data, targets = memoryview(weights), memoryview(data), memoryview(targets)
    gradient = None if gradient is None else memoryview(gradient)
    cdef Py_ssize_t size = (INPUTS * shape.bucket_count + 1 + 2 * STAGES) * shape.width + STAGES
    cdef Py_ssize_t count = len(targets)
    cdef const Record* records = records_in(data, count)
    cdef const float* values = floats_in(weights, size, False)
    cdef const float* wanted = floats_in(targets, count, False)
    cdef float* slopes = NULL if gradient is None else floats_in(gradient, size, True)
    cdef double loss
    with nogil:
        loss = backpropagate(&shape, values, slopes, records, wanted, count)
    return loss


def descend(weights, means, variances, gradient, double step, float rate, float decay, float limit):
    """AdamW's step of that number, from 1. It keeps the weights within `limit` of 0."""
    weights, means, variances, gradient = map(memoryview, (weights, means, variances, gradient))
    cdef Py_ssize_t count = len(weights), index
    cdef float* weight = floats_in(weights, count, True)
    cdef float* mean = floats_in(means, count, True)
    cdef float* variance = floats_in(variances, count, True)
    cdef const float* slope = floats_in(gradient, count, False)
    cdef float moved, kept = 1 - decay
    # The averages are kept as plain sums, which this scales.
    rate *= (1 - MOMENTUM) / (1 - <double>MOMENTUM ** step)
    rate /= sqrtf((1 - VARIANCE_MOMENTUM) / (1 - <double>VARIANCE_MOMENTUM ** step))
    with nogil:
        for index in range(count):
            mean[index] = MOMENTUM * mean[index] + (slope[index] + EPSILON * EPSILON)
            variance[index] = VARIANCE_MOMENTUM * variance[index] + (
                slope[index] * slope[index] + EPSILON
            )
            moved = kept * weight[index] - rate * mean[index] / sqrtf(variance[index])
            weight[index] = min(max(moved, -limit), limit)
