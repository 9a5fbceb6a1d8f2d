"""Positions on their way to a training batch, as records of one size that own no memory.

A record is a Sample, then a History if the layout shows earlier positions, and then its labels,
which only Python reads. Arrays of records come as memoryviews with a row of bytes for each.
"""

cimport chesscore._machine.inlining
cimport cython
from libc.stdint cimport INT32_MAX, int16_t, int32_t, int64_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from chesscore._bitboard cimport MAX_MOVES, list_moves
from chesscore._bits cimport NO_MOVE, MoveCode
from chesscore._machine.buffers cimport address_of
from chesscore._machine.growing cimport Growing, append, release
from chesscore._machine.intrinsics cimport prefetch, scaled, split_mix
from chesscore._position cimport make_move_or_pass
from chesscore.batch._actions cimport leela_index_of, move_of
from chesscore.batch._planes cimport LEELA, OWN, Encoder, PlaneLayout, policy_index, write_planes
from chesscore.batch._state cimport BoardState, Link, Segment, advance, begin_at, link_before
from chesscore.batch._store cimport Store
from chesscore.pgn._reader.mainlines cimport Mainline, Mainlines

cdef enum:
    KEPT_MOVES = 8  # no layout looks further back
    ROWS_CLEARED = 16  # of a mask, together: quicker than one by one, and they stay in the cache
    AHEAD = 8  # how many records ahead a shuffle fetches

cdef struct Sample:
    int32_t ply
    int16_t action
    uint8_t turn
    BoardState state  # its `past` is NULL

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


cdef inline void write_sample(Sample* out, const BoardState* state, bint history) noexcept nogil:
    cdef int64_t ply = 2 * state.position.fullmove_number - 1 - state.position.turn
    out.ply, out.turn, out.state = min(ply, INT32_MAX), state.position.turn, state[0]
    out.state.past = NULL
    if history:
        write_history(<History*>(out + 1), state.past)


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

    def fill(self, view):
        cdef Records records = records_in(view, self.with_history)
        cdef BoardState* state = self.scratch.states
        cdef Py_ssize_t index
        cdef Mainline* game
        cdef MoveCode move
        if records.count > self.games.move_count - self.ply:
            raise IndexError("the games do not have that many more positions")
        with nogil:
            for index in range(records.count):
                while self.next_game < self.games.game_count:
                    game = &self.games.games[self.next_game]
                    if game.first_move > self.ply:
                        break
                    begin_at(state, &game.start, game.chess960)
                    self.next_game += 1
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


cdef inline void swap_bytes(char* one, char* other, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t word
    cdef uint64_t held
    for word in range(size // 8):
        memcpy(&held, one + 8 * word, 8)
        memcpy(one + 8 * word, other + 8 * word, 8)
        memcpy(other + 8 * word, &held, 8)


@cython.final
cdef class Buffer:
    """Shuffles records. It takes memory only as it fills."""

    cdef Growing memory
    cdef Py_ssize_t capacity
    cdef Py_ssize_t size  # of a record
    cdef uint64_t draws
    cdef readonly Py_ssize_t count

    def __cinit__(self, Py_ssize_t capacity, Py_ssize_t size, uint64_t seed):
        if capacity < 1:
            raise ValueError("a buffer must have room for a record")
        self.capacity, self.size, self.draws = capacity, size, seed

    def __dealloc__(self):
        release(&self.memory)

    cdef Records own_kind(self, object view) except *:
        if view.shape[1] != self.size:
            raise ValueError(f"the buffer is for records of {self.size} bytes")
        return records_in(view, False)

    cdef inline char* drawn(self, uint64_t number, Py_ssize_t among) noexcept nogil:
        return self.memory.data + scaled(split_mix(&number), among) * self.size

    cdef inline char* draw(self, Py_ssize_t among_later) noexcept nogil:
        """A record at random. A later draw, which will be among that many, is fetched."""
        cdef const char* later = self.drawn(self.draws + AHEAD, among_later)
        cdef Py_ssize_t line
        for line in range((self.size + 63) // 64):
            prefetch(later + 64 * line)
        prefetch(later + self.size - 1)
        self.draws += 1
        return self.drawn(self.draws - 1, self.count)

    def exchange(self, view):
        """Keeps the first records, as many as fit, and returns their number.

        Each of the others changes places with one that is drawn from the buffer.
        """
        cdef Records records = self.own_kind(view)
        cdef Py_ssize_t kept = min(records.count, self.capacity - self.count), index
        with nogil:
            append(&self.memory, records.data, kept * self.size)
            self.count += kept
            for index in range(kept, records.count):
                swap_bytes(self.draw(self.count), <char*>sample_at(records, index), self.size)
        return kept

    def drain(self, view):
        """Moves records that are drawn from the buffer into the view."""
        cdef Records records = self.own_kind(view)
        cdef Py_ssize_t index
        cdef char* place
        if records.count > self.count:
            raise IndexError("the buffer does not have that many records")
        with nogil:
            for index in range(records.count):
                place = self.draw(max(1, self.count - AHEAD))
                memcpy(sample_at(records, index), place, self.size)
                self.count -= 1
                self.memory.size -= self.size
                if place != self.memory.data + self.memory.size:
                    memcpy(place, self.memory.data + self.memory.size, self.size)


cdef inline void mark_moves(
    const BoardState* state, PlaneLayout layout, uint8_t* mask
) noexcept nogil:
    cdef MoveCode moves[MAX_MOVES]
    cdef BoardState own = state[0]  # a copy, which writing to the mask cannot change
    cdef int move
    for move in range(list_moves(&state.position, moves)):
        mask[policy_index(&own, layout, moves[move])] = True


def encode(
    Encoder encoder not None, view, planes, masks, actions, Py_ssize_t start, Py_ssize_t stop
):
    """Writes those rows of a batch. An action that is not legal gives Leela's index -1."""
    cdef PlaneLayout layout = encoder.format.layout
    cdef Records records = records_in(view, layout != OWN)
    cdef Py_ssize_t size = encoder.format.planes_size, width = encoder.format.mask_size, row
    cdef uint8_t* cells = <uint8_t*>address_of(planes, records.count * size, 1, True)
    cdef uint8_t* mask = <uint8_t*>address_of(masks, records.count * width, 1, True)
    cdef int64_t* played = <int64_t*>address_of(actions, records.count * 8, 8, True)
    cdef Sample* sample
    cdef History* history
    cdef BoardState state
    cdef MoveCode move
    if not 0 <= start <= stop <= records.count:
        raise IndexError("the range lies outside the batch")
    with nogil:
        for row in range(start, stop):
            sample = sample_at(records, row)
            state, history = sample.state, <History*>(sample + 1)
            if layout != OWN and history.segment.used:
                state.past = &history.links[history.segment.used - 1]
            if (row - start) % ROWS_CLEARED == 0:
                memset(mask + row * width, 0, width * min(stop - row, <Py_ssize_t>ROWS_CLEARED))
            write_planes(&state, &encoder.format, cells + row * size)
            mark_moves(&state, layout, mask + row * width)
            played[row] = sample.action
            if layout == LEELA:
                move = move_of(&state.position, sample.action, state.chess960)
                played[row] = -1 if move == NO_MOVE else leela_index_of(move, sample.turn)
