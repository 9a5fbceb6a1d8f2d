# A board's past: one record for each move made, holding the state from before it.

from cpython.mem cimport PyMem_Realloc
from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.string cimport memcmp, memcpy

from chesscore._bitboard cimport Position
from chesscore._bits cimport Bitboard, MoveCode, popcount, rarely
from chesscore._position cimport Setup

cdef struct Undo:
    Bitboard types[6]
    Bitboard white
    Bitboard promoted
    Bitboard castling_rights
    uint64_t key
    int64_t halfmove_clock
    int64_t fullmove_number
    MoveCode move
    uint8_t white_castling  # Position.castling, a back rank at a time
    uint8_t black_castling
    uint8_t turn
    uint8_t ep_square
    uint8_t ep_legal
    uint8_t chess960

cdef struct History:
    Undo* records  # NULL, `first`, or memory of its own
    Py_ssize_t length
    Py_ssize_t capacity
    Undo first  # many boards only ever try one move, which then allocates nothing


cdef inline int reserve(History* history, Py_ssize_t capacity) except -1:
    cdef Undo* owned = history.records if history.capacity > 1 else NULL
    cdef Undo* records = &history.first
    if history.capacity >= capacity:
        return 0
    if capacity > 1:
        records = <Undo*>PyMem_Realloc(owned, capacity * sizeof(Undo))
        if not records:
            raise MemoryError("no memory for the board's move stack")
        if not owned:
            records[0] = history.first
    history.records, history.capacity = records, capacity
    return 0


cdef inline int reserve_one_more(History* history) except -1:
    if rarely(history.length == history.capacity):
        reserve(history, history.length + history.length // 4 + 3 if history.length else 1)
    return 0


cdef inline Bitboard undo_occupancy(const Undo* record) noexcept nogil:
    cdef const Bitboard* types = &record.types[0]
    return types[0] | types[1] | types[2] | types[3] | types[4] | types[5]


cdef inline void save(Undo* record, const Setup* setup, MoveCode move, bint chess960) noexcept:
    cdef const Position* position = &setup.position
    memcpy(record.types, &position.pieces[1], sizeof(record.types))
    record.white = position.colors[1]
    record.promoted = setup.promoted
    record.castling_rights = setup.castling_rights
    record.key = position.key
    record.halfmove_clock = position.halfmove_clock
    record.fullmove_number = position.fullmove_number
    record.move = move
    record.white_castling = <uint8_t>position.castling
    record.black_castling = <uint8_t>(position.castling >> 56)
    record.turn = position.turn
    record.ep_square = position.ep_square
    record.ep_legal = position.ep_legal
    record.chess960 = chess960


cdef inline void restore(Setup* setup, const Undo* record) noexcept nogil:
    cdef Position* position = &setup.position
    memcpy(&position.pieces[1], record.types, sizeof(record.types))
    position.pieces[0] = undo_occupancy(record)
    position.colors[0] = undo_occupancy(record) ^ record.white
    position.colors[1] = record.white
    setup.promoted = record.promoted
    setup.castling_rights = record.castling_rights
    position.key = record.key
    position.halfmove_clock = record.halfmove_clock
    position.fullmove_number = record.fullmove_number
    position.castling = record.white_castling | <Bitboard>record.black_castling << 56
    position.turn = record.turn
    position.ep_square = record.ep_square
    position.ep_legal = record.ep_legal


cdef inline Py_ssize_t occurrences(
    const History* history, const Position* position, Py_ssize_t most
) noexcept:
    """How often the records hold the position, counting no further than `most`.

    The search stops at the last pawn move or capture. It looks for those rather than trust the
    half-move clock, which programs can assign.
    """
    cdef Py_ssize_t index = history.length, found = 0
    cdef const Undo* record
    while index and found < most:
        index -= 1
        record = &history.records[index]
        if record.types[0] != position.pieces[1]:
            break
        if record.key == position.key:
            found += record.white == position.colors[1] and not memcmp(
                record.types, &position.pieces[1], sizeof(record.types)
            )
        elif index & 7 == 0 and popcount(undo_occupancy(record)) != popcount(position.pieces[0]):
            break
    return found


cdef inline bint has_occurred(
    const History* history, const Position* position, Py_ssize_t times
) noexcept:
    return times <= history.length and occurrences(history, position, times) >= times
