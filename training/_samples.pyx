"""Native passes over training records. Records come as arrays of bytes, 32 for each."""

from libc.math cimport exp, pow

from chesscore._bitboard cimport Position, checkers_of
from chesscore._bits cimport NO_MOVE, MoveCode, promotion_of
from chesscore._board.baseboard cimport position_of
from chesscore._board.board cimport Board
from chesscore._position cimport is_capture, legal_move
from chesscore._status cimport status_of
from chesscore.search._classical.evaluator cimport WEIGHT_COUNT, Blend, Evaluator, count_features
from chesscore.search._network.layers cimport CENTIPAWNS
from chesscore.search._network.record cimport UNSCORED, Record, read_record, write_record
from chesscore.search.training._arrays cimport floats_in, records_in

cdef enum:
    LONGEST_GAP = 12  # plies between two records of one game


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


def fill_targets(data, out, double lookahead, double result_share):
    """White's expected score for each record. Returns the first unsound one's index, or -1.

    The search's scores are blended backwards through each game, as in TD(lambda): a position keeps
    `lookahead` of the next ply's value, and the last position looks ahead to the result.
    """
    data, out = memoryview(data), memoryview(out)
    cdef Py_ssize_t count = len(out), index, unsound = -1
    cdef float* targets = floats_in(out, count, True)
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


def fill_features(Evaluator evaluator not None, data, counts, blends):
    """The classical features of each record, and its middlegame and endgame shares."""
    data, counts, blends = memoryview(data), memoryview(counts), memoryview(blends)
    cdef Py_ssize_t count = len(counts), index, feature
    cdef const Record* records = records_in(data, count)
    cdef float* rows = floats_in(counts, count * WEIGHT_COUNT, True)
    cdef Blend* shares = <Blend*>floats_in(blends, count * 2, True)
    cdef int found[WEIGHT_COUNT]
    cdef Position position
    with nogil:
        for index in range(count):
            if read_record(&records[index], &position):
                count_features(&evaluator.model, &position, found, &shares[index])
                for feature in range(WEIGHT_COUNT):
                    rows[index * WEIGHT_COUNT + feature] = found[feature]
