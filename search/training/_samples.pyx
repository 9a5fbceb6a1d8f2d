"""Native passes over training records. Records come as arrays of bytes, 32 for each."""

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.math cimport exp, pow
from libc.stdint cimport uint8_t, uintptr_t

from chesscore._bitboard cimport Position, checkers_of
from chesscore._bits cimport NO_MOVE, MoveCode, promotion_of
from chesscore._board.baseboard cimport position_of
from chesscore._board.board cimport Board
from chesscore._position cimport is_capture, legal_move
from chesscore._status cimport status_of
from chesscore.search._classical.evaluator cimport WEIGHT_COUNT, Blend, Evaluator, count_features
from chesscore.search._network.layers cimport CENTIPAWNS, INPUTS, STAGES, Kernel
from chesscore.search._network.record cimport UNSCORED, Record, read_record, write_record

from chesscore.search._network.layers import size_for

cdef enum:
    LONGEST_GAP = 12  # plies between two records of one game


cdef const Record* records_in(const uint8_t[::1] data, Py_ssize_t count) except NULL:
    if not count or <size_t>data.shape[0] != count * sizeof(Record) or <uintptr_t>&data[0] % 8:
        raise ValueError(f"expected {count} whole, aligned records")
    return <const Record*>&data[0]


def quiet_record(Board board not None, move, int result):
    """The unscored record of a position and the move played, or None unless both are quiet."""
    cdef const Position* position = position_of(board)
    cdef Record record
    cdef MoveCode code = legal_move(
        position, move.from_square & 63, move.to_square & 63, (move.promotion or 0) & 7, False
    )
    if code == NO_MOVE or is_capture(position, code) or promotion_of(code):
        return None
    if status_of(position, position.castling) or checkers_of(position, position.turn):
        return None
    write_record(&record, position, UNSCORED, code)
    record.result = result
    return (<char*>&record)[:sizeof(Record)]


def fill_targets(
    const uint8_t[::1] data not None, float[::1] targets not None, double lookahead,
    double result_share,
):
    """White's expected score for each record. Returns the first unsound one's index, or -1.

    The search's scores are blended backwards through each game, as in TD(lambda): a position keeps
    `lookahead` of the next ply's value, and the last position looks ahead to the result.
    """
    cdef Py_ssize_t count = targets.shape[0], index, unsound = -1
    cdef const Record* records = records_in(data, count)
    cdef const Record* record
    cdef Position position
    cdef double value = 0, result, own, kept
    cdef double shares[LONGEST_GAP + 1]
    cdef int gap
    for gap in range(LONGEST_GAP + 1):
        shares[gap] = pow(lookahead, gap)
    with nogil:
        for index in range(count - 1, -1, -1):
            record = &records[index]
            if not read_record(record, &position):
                unsound = index
            result = 0.5 + 0.5 * record.result
            own = 1 / (1 + exp(-record.score / <double>CENTIPAWNS))
            gap = record[1].ply - record.ply if index + 1 < count else LONGEST_GAP
            if index + 1 == count or gap <= 0 or record[1].result != record.result:
                value, gap = result, LONGEST_GAP // 2
            kept = shares[min(gap, <int>LONGEST_GAP)]
            value = result if record.score == UNSCORED else own + kept * (value - own)
            targets[index] = value + result_share * (result - value)
    return unsound


def learn(
    kernel, int width, const float[::1] weights not None, float[::1] gradient,
    const uint8_t[::1] data not None, const float[::1] targets not None,
):
    """The records' summed squared error. Its gradient is added to `gradient`, if that is given."""
    cdef const Kernel* native = <Kernel*>PyCapsule_GetPointer(kernel, "chesscore.search kernel")
    cdef const Record* records = records_in(data, targets.shape[0])
    cdef Py_ssize_t size = (INPUTS + 1 + 2 * STAGES) * width + STAGES
    cdef double loss
    size_for(width)
    if weights.shape[0] != size or gradient is not None and gradient.shape[0] != size:
        raise ValueError(f"expected {size} weights")
    cdef float* slopes = NULL if gradient is None else &gradient[0]
    with nogil:
        loss = native.learn(width, &weights[0], slopes, records, &targets[0], targets.shape[0])
    return loss


def fill_features(
    Evaluator evaluator not None, const uint8_t[::1] data not None, float[:, ::1] counts not None,
    float[:, ::1] blends not None,
):
    """The classical features of each record, and its middlegame and endgame shares."""
    cdef const Record* records = records_in(data, counts.shape[0])
    cdef int found[WEIGHT_COUNT]
    cdef Position position
    cdef Blend blend
    cdef Py_ssize_t index, feature
    if counts.shape[1] != WEIGHT_COUNT or blends.shape[0] != len(counts) or blends.shape[1] != 2:
        raise ValueError("the arrays have the wrong shape")
    with nogil:
        for index in range(counts.shape[0]):
            if read_record(&records[index], &position):
                count_features(&evaluator.model, &position, found, &blend)
                blends[index, 0], blends[index, 1] = blend.early, blend.late
                for feature in range(WEIGHT_COUNT):
                    counts[index, feature] = found[feature]
