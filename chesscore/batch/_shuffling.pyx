"""Positions on their way to a training batch, as records of one size that own no memory.

A record is a Sample, then a History if the layout shows earlier positions, and then its labels,
which only Python reads. Arrays of records come as memoryviews with a row of bytes for each.
"""

cimport chesscore._machine.inlining
cimport cython
from libc.math cimport NAN
from libc.stdint cimport (
    INT16_MAX,
    INT16_MIN,
    INT32_MAX,
    int16_t,
    int32_t,
    int64_t,
    uint64_t,
    uint8_t,
    uintptr_t,
)
from libc.string cimport memcpy, memmove

from chesscore._bitboard cimport Position
from chesscore._bits cimport NO_MOVE, Bitboard, MoveCode
from chesscore._machine.buffers cimport address_of
from chesscore._machine.intrinsics cimport scaled, split_mix
from chesscore._position cimport make_move_or_pass
from chesscore.batch._actions cimport leela_index_of, move_of
from chesscore.batch._planes cimport LEELA, OWN, Encoder, PlaneLayout, policy_index
from chesscore.batch._state cimport BoardState, Link, Segment, advance, begin_at, link_before
from chesscore.batch._store cimport Store
from chesscore.pgn._reader.mainlines cimport Mainline, Mainlines

include "_rows.pxi"

cdef extern from * nogil:
    """
    #define prefetch_far(address) __builtin_prefetch((const void*)(address), 0, 2)
    """
    void prefetch_far(uintptr_t address) noexcept  # into the second cache

cdef enum:
    KEPT_MOVES = 8  # no layout looks further back
    AHEAD = 12  # how many records ahead a shuffle fetches

# What planes and masks need of a BoardState. A shuffle takes time for every byte.
cdef struct Sample:
    int32_t ply
    int16_t action
    uint8_t turn
    uint8_t chess960
    Bitboard pieces[6]
    Bitboard colors[2]
    Bitboard castling
    uint64_t key
    int16_t halfmove_clock  # no plane counts as high as these two can
    int16_t fullmove_number
    uint8_t ep_square
    uint8_t ep_legal
    uint8_t repeats

# Laid out as a game's own Segment is, so that the planes can follow it.
cdef struct History:
    Segment segment
    Link links[KEPT_MOVES]

SAMPLE_SIZE, HISTORY_SIZE = sizeof(Sample), sizeof(History)

cdef struct Records:
    char* data
    Py_ssize_t count
    Py_ssize_t size


cdef Records records_in(object view, bint has_history) except *:
    count, size = view.shape
    if size % 8 or size < SAMPLE_SIZE + HISTORY_SIZE * has_history:
        raise ValueError(f"a record cannot have {size} bytes")
    return Records(<char*>address_of(view, count * size, 8, True), count, size)


cdef inline Sample* sample_at(Records records, Py_ssize_t index) noexcept nogil:
    return <Sample*>(records.data + index * records.size)


cdef inline void fetch_sample(Records records, Py_ssize_t index) noexcept nogil:
    fetch(<uintptr_t>records.data + index * records.size, 2)


cdef inline int16_t shortened(int64_t counter) noexcept nogil:
    return max(INT16_MIN, min(counter, INT16_MAX))


cdef inline void write_sample(Sample* out, const BoardState* state, bint history) noexcept nogil:
    cdef const Position* position = &state.position
    cdef int64_t ply = 2 * position.fullmove_number - 1 - position.turn
    out.ply, out.turn, out.chess960 = min(ply, INT32_MAX), position.turn, state.chess960
    memcpy(out.pieces, &position.pieces[1], sizeof(out.pieces))
    memcpy(out.colors, position.colors, sizeof(out.colors))
    out.castling, out.key = position.castling, position.key
    out.halfmove_clock = shortened(position.halfmove_clock)
    out.fullmove_number = shortened(position.fullmove_number)
    out.ep_square, out.ep_legal, out.repeats = position.ep_square, position.ep_legal, state.repeats
    if history:
        write_history(<History*>(out + 1), state.past)


cdef inline void read_sample(const Sample* sample, BoardState* out, bint history) noexcept nogil:
    cdef Position* position = &out.position
    cdef const History* earlier = <const History*>(sample + 1)
    position.pieces[0] = sample.colors[0] | sample.colors[1]
    memcpy(&position.pieces[1], sample.pieces, sizeof(sample.pieces))
    memcpy(position.colors, sample.colors, sizeof(sample.colors))
    position.castling, position.key, position.turn = sample.castling, sample.key, sample.turn
    position.halfmove_clock = sample.halfmove_clock
    position.fullmove_number = sample.fullmove_number
    position.ep_square, position.ep_legal = sample.ep_square, sample.ep_legal
    out.past, out.reversible, out.repeats, out.chess960 = NULL, 0, sample.repeats, sample.chess960
    if history and earlier.segment.used:
        out.past = &earlier.links[earlier.segment.used - 1]


cdef void write_history(History* history, const Link* link) noexcept nogil:
    cdef const Link* latest[KEPT_MOVES]
    cdef int count = 0, slot
    while link and count < KEPT_MOVES:
        latest[count], link = link, link_before(link)
        count += 1
    history.segment = Segment(NULL, 1, count, KEPT_MOVES)
    for slot in range(count):
        history.links[slot] = latest[count - 1 - slot][0]
        history.links[slot].slot = slot


@cython.final
cdef class Replay:
    """Gives the position before each move of some games, a few at a time."""

    cdef Mainlines games
    cdef Store scratch
    cdef bint with_history
    cdef Py_ssize_t next_game
    cdef Py_ssize_t ply

    def __cinit__(self, Mainlines games not None, bint with_history):
        self.games, self.scratch, self.with_history = games, Store(1), with_history

    cdef inline void arrive(self, BoardState* state) noexcept nogil:
        """If the next move is a game's first, this sets up that game."""
        cdef Mainline* game
        while self.next_game < self.games.game_count:
            game = &self.games.games[self.next_game]
            if game.first_move > self.ply:
                break
            begin_at(state, &game.start, game.chess960)
            self.next_game += 1

    def fill(self, view):
        cdef Records records = records_in(view, self.with_history)
        cdef BoardState* state = self.scratch.states
        cdef Py_ssize_t index
        cdef MoveCode move
        if records.count > self.games.move_count - self.ply:
            raise IndexError("the games do not have that many more positions")
        with nogil:
            for index in range(records.count):
                fetch_sample(records, index + AHEAD)
                self.arrive(state)
                move = self.games.moves[self.ply]
                self.ply += 1
                write_sample(sample_at(records, index), state, self.with_history)
                sample_at(records, index).action = policy_index(state, OWN, move)
                if self.with_history:
                    advance(state, move)
                else:
                    make_move_or_pass(&state.position, &state.position, move)


def copy_boards(Store boards not None, Py_ssize_t start, bint with_history, view):
    """Fills the records from `start` on, but for their actions."""
    cdef Records records = records_in(view, with_history)
    cdef Py_ssize_t index
    boards.check(start, start + records.count)
    with nogil:
        for index in range(records.count):
            write_sample(sample_at(records, index), &boards.states[start + index], with_history)


cdef inline char* drawn(Records held, uint64_t number, Py_ssize_t among) noexcept nogil:
    """The record that the draw of that number picks among the first few."""
    return <char*>sample_at(held, scaled(split_mix(&number), among))


cdef inline void fetch_record(const char* record, Py_ssize_t size) noexcept nogil:
    cdef uintptr_t address = <uintptr_t>record & -CACHE_LINE
    while address < <uintptr_t>record + size:
        prefetch_far(address)
        address += CACHE_LINE


def exchange(buffer, incoming, outgoing, uint64_t seed):
    """Each incoming record takes the place of one that is drawn from the buffer, and goes out."""
    cdef Records held = records_in(buffer, False)
    cdef Records given = records_in(incoming, False), taken = records_in(outgoing, False)
    cdef Py_ssize_t size = held.size, index
    cdef char* place
    if (given.size, taken.size, taken.count) != (size, size, given.count):
        raise ValueError("the records differ in size or in number")
    with nogil:
        for index in range(given.count):
            fetch_record(drawn(held, seed + index + AHEAD, held.count), size)
            fetch_sample(taken, index + AHEAD)
            place = drawn(held, seed + index, held.count)
            memmove(sample_at(taken, index), place, size)
            memmove(place, sample_at(given, index), size)


def drain(buffer, view, uint64_t seed):
    """Fills the view with records drawn from the buffer, whose last records take their places."""
    cdef Records held = records_in(buffer, False), records = records_in(view, False)
    cdef Py_ssize_t size = held.size, index, left
    cdef char* place
    if records.size != size or records.count > held.count:
        raise ValueError("the buffer does not have such records")
    with nogil:
        for index in range(records.count):
            left = held.count - index
            fetch_record(drawn(held, seed + index + AHEAD, max(1, left - AHEAD)), size)
            place = drawn(held, seed + index, left)
            memmove(sample_at(records, index), place, size)
            memmove(place, sample_at(held, left - 1), size)


cdef const char* label_in(Records records, Py_ssize_t offset, Py_ssize_t size) except NULL:
    if not 0 <= offset <= records.size - size:
        raise IndexError("the label lies outside the record")
    return records.data + offset


def pick_ratings(view, Py_ssize_t offset, bint opponents, out):
    """From White's and Black's int16, of which 0 is unknown, as float32."""
    cdef Records records = records_in(view, False)
    cdef const char* pairs = label_in(records, offset, 4)
    cdef float* picked = <float*>address_of(out, 4 * records.count, 4, True)
    cdef Py_ssize_t index
    cdef int16_t rating
    for index in range(records.count):
        memcpy(&rating, pairs + 2 * (sample_at(records, index).turn == opponents), 2)
        picked[index] = <float>rating if rating else NAN
        pairs += records.size


def pick_clocks(view, Py_ssize_t offset, bint opponents, out):
    """From White's and Black's float32."""
    cdef Records records = records_in(view, False)
    cdef const char* pairs = label_in(records, offset, 8)
    cdef float* picked = <float*>address_of(out, 4 * records.count, 4, True)
    cdef Py_ssize_t index
    for index in range(records.count):
        memcpy(&picked[index], pairs + 4 * (sample_at(records, index).turn == opponents), 4)
        pairs += records.size


def encode(
    Encoder encoder not None, view, planes, masks, actions, Py_ssize_t start, Py_ssize_t stop
):
    """Writes those rows of a batch."""
    cdef PlaneLayout layout = encoder.format.layout
    cdef Records records = records_in(view, layout != OWN)
    cdef Py_ssize_t size = encoder.format.planes_size, width = encoder.format.mask_size, row
    cdef uint8_t* cells = <uint8_t*>address_of(planes, records.count * size, 1, True)
    cdef uint8_t* mask = <uint8_t*>address_of(masks, records.count * width, 1, True)
    cdef int64_t* played = <int64_t*>address_of(actions, records.count * 8, 8, True)
    cdef Sample* sample
    cdef BoardState state
    cdef MoveCode move
    if not 0 <= start <= stop <= records.count:
        raise IndexError("the range lies outside the batch")
    with nogil:
        for row in range(start, stop):
            sample = sample_at(records, row)
            fetch_sample(records, row + 2)
            read_sample(sample, &state, layout != OWN)
            write_row(&state, &encoder.format, cells + row * size, mask + row * width)
            played[row] = sample.action
            if layout == LEELA:
                move = move_of(&state.position, sample.action, state.chess960)
                if move == NO_MOVE:
                    with gil:
                        raise ValueError(f"arrays are damaged: action {sample.action} is illegal")
                played[row] = leela_index_of(move, sample.turn)
