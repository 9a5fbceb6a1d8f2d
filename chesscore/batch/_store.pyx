"""Many positions side by side. Methods that take a range work on it without the GIL.

Arrays come as memoryviews, whose shapes and types the Python layer has checked.
"""

cimport cython
from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree
from libc.stdint cimport int16_t, int64_t, uint64_t, uint8_t
from libc.string cimport memset

from chesscore._bitboard cimport MAX_MOVES, Position, list_moves
from chesscore._bits cimport NO_MOVE, Bitboard, MoveCode
from chesscore._board.baseboard cimport position_of
from chesscore._board.board cimport Board, board_at, play
from chesscore._board.history cimport Undo, restore
from chesscore._io.texts cimport Cell, Texts
from chesscore._machine.buffers cimport address_of
from chesscore._machine.growing cimport Growing, append, release
from chesscore._machine.intrinsics cimport prefetch, scaled, split_mix
from chesscore._notation.fen cimport parse_fen, read_fen
from chesscore._position cimport Setup
from chesscore._status cimport ending_of
from chesscore._values.arguments cimport ascii_of
from chesscore.batch._actions cimport move_of
from chesscore.batch._planes cimport LEELA, OWN, Encoder, PlaneLayout, policy_index, write_planes
from chesscore.batch._state cimport (
    BoardState,
    Link,
    advance,
    begin_at,
    copy_into,
    first_position,
    forget,
    link_before,
)
from chesscore.pgn._reader.lexer cimport Text, length_of
from chesscore.pgn._reader.mainlines cimport Mainline, Mainlines
from chesscore.syzygy._probing cimport FAILED, Failure, Tables, probe_dtz, probe_wdl

include "_packing.pxi"

cdef enum:
    FENS_AT_ONCE = 256
    ROWS_CLEARED = 16  # of a mask, together: quicker than one by one, and they stay in the cache
    NO_ACTION = -1
    ILLEGAL = -2
    AHEAD = 8  # how many boards ahead a shuffle fetches


cdef uint8_t* bytes_at(
    view, Py_ssize_t item_size, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t count
) except NULL:
    if not 0 <= start < stop <= count:
        raise IndexError("the range lies outside the batch")
    return <uint8_t*>address_of(view, count * item_size, 1, True)


@cython.final
cdef class Store:
    def __cinit__(self, Py_ssize_t count):
        if count < 0:
            raise ValueError(f"a batch cannot have {count} boards")
        self.states = <BoardState*>PyMem_RawCalloc(count or 1, sizeof(BoardState))
        if not self.states:
            raise MemoryError(f"no memory for {count} boards")
        self.count = count

    def __dealloc__(self):
        forget_all(self.states, self.count)
        PyMem_RawFree(self.states)

    cdef int check(self, Py_ssize_t start, Py_ssize_t stop) except -1:
        if not 0 <= start <= stop <= self.count:
            raise IndexError("the range lies outside the batch")
        return 0

    def set_fens(self, tuple fens not None, bint chess960, Py_ssize_t start, Py_ssize_t stop):
        cdef Text texts[FENS_AT_ONCE]
        cdef Setup setup
        cdef Py_ssize_t index, length
        self.check(start, stop)
        while start < stop:
            length = min(FENS_AT_ONCE, stop - start)
            for index in range(length):
                texts[index] = fen_text(fens[start + index])
            with nogil:
                index = 0
                while index < length and not read_fen(
                    texts[index].start, length_of(texts[index]), chess960, &setup
                ):
                    begin_at(&self.states[start + index], &setup.position, chess960)
                    index += 1
            start += index
            if index < length:
                set_doubtful_fen(self.states, start, fens[start], chess960)
                start += 1

    def set_fen_cells(self, Texts fens not None, bint chess960, Py_ssize_t start):
        cdef Setup setup
        cdef Py_ssize_t row, length
        cdef Cell cell
        self.check(start, start + fens.count)
        with nogil:
            for row in range(fens.count):
                cell = fens.cell(row)
                length = cell.end - cell.start
                if length and not read_fen(cell.start, length, chess960, &setup):
                    begin_at(&self.states[start + row], &setup.position, chess960)
                    continue
                with gil:
                    fen = cell.start[:length].decode(errors="replace") if cell.start else None
                    set_doubtful_fen(self.states, start + row, fen, chess960)

    def set_board(self, Board board not None, Py_ssize_t index):
        """With its moves since it was last edited."""
        self.check(index, index + 1)
        cdef BoardState* state = &self.states[index]
        cdef const Undo* undo
        cdef Setup before
        cdef Py_ssize_t ply
        forget(state)
        for ply in range(board.history.length):
            undo = &board.history.records[ply]
            restore(&before, undo)
            arrive_at(state, &before.position)
            advance(state, undo.move)
        arrive_at(state, position_of(board))
        state.chess960 = board.is_chess960

    def set_games(
        self, Mainlines games not None, Py_ssize_t first_ply, Py_ssize_t start, Py_ssize_t stop,
        actions,
    ):
        """Fills a range with the positions before the games' moves, from their `first_ply` on."""
        cdef int16_t* played = <int16_t*>bytes_at(actions, 2, start, stop, self.count)
        cdef Store scratch = Store(1)
        cdef BoardState* state = scratch.states
        cdef Py_ssize_t game, ply, place
        cdef Mainline* record
        with nogil:
            for game in range(games.game_count):
                record = &games.games[game]
                place = start + record.first_move - first_ply
                if place >= stop:
                    break
                if place + record.move_count <= start:
                    continue
                begin_at(state, &record.start, record.chess960)
                for ply in range(record.first_move, record.first_move + record.move_count):
                    if place >= stop:
                        break
                    if place >= start:
                        copy_into(&self.states[place], state)
                        played[place] = policy_index(state, OWN, games.moves[ply])
                    advance(state, games.moves[ply])
                    place += 1

    def assign(self, Store source not None, pairs, Py_ssize_t start, Py_ssize_t stop):
        """Each pair is an index here, and the index in the source of what it becomes."""
        cdef const int64_t* at = <int64_t*>bytes_at(pairs, 16, start, stop, len(pairs))
        cdef Py_ssize_t index
        for index in range(start, stop):
            self.check(at[2 * index], at[2 * index] + 1)
            source.check(at[2 * index + 1], at[2 * index + 1] + 1)
        with nogil:
            for index in range(start, stop):
                if index + 2 * AHEAD < stop:
                    fetch_state(&self.states[at[2 * index + 4 * AHEAD]])
                    fetch_state(&source.states[at[2 * index + 4 * AHEAD + 1]])
                    prefetch(source.states[at[2 * index + 2 * AHEAD + 1]].past)
                copy_into(&self.states[at[2 * index]], &source.states[at[2 * index + 1]])

    def board(self, Py_ssize_t index, bint with_moves):
        self.check(index, index + 1)
        cdef BoardState* state = &self.states[index]
        cdef const Link* link = state.past
        cdef Growing moves = Growing(NULL, 0, 0)
        cdef Py_ssize_t ply
        cdef Board board
        if not link or not with_moves:
            return board_at(&state.position, state.chess960)
        try:
            while not append(&moves, &link.move, sizeof(MoveCode)) and link_before(link):
                link = link_before(link)
            board = board_at(first_position(link), state.chess960)
            for ply in reversed(range(moves.size // <Py_ssize_t>sizeof(MoveCode))):
                play(board, (<MoveCode*>moves.data)[ply])
        finally:
            release(&moves)
        board.setup.position = state.position  # its counters may have been assigned
        return board

    def pack(self, rows, pasts):
        """Writes each Row and the number of its last link. Returns the GameTable, as bytes."""
        cdef Row* out = <Row*>address_of(rows, self.count * sizeof(Row), 8, True)
        cdef int64_t* numbers = <int64_t*>address_of(pasts, 8 * self.count, 8, True)
        cdef GameTable table = GameTable()
        cdef Py_ssize_t index
        for index in range(self.count):
            write_row(&self.states[index].position, self.states[index].chess960, &out[index])
            numbers[index] = table.number_of(self.states[index].past)
        return table.as_bytes()

    def unpack_links(self, firsts, links, Py_ssize_t start, Py_ssize_t stop):
        """Makes this the positions after each link of a GameTable. Ranges must come in order."""
        cdef const Row* rows = <Row*>address_of(firsts, len(firsts) * sizeof(Row), 8, False)
        cdef const int64_t* pairs = <int64_t*>address_of(links, 16 * self.count, 8, False)
        cdef Py_ssize_t count = len(firsts), reached
        self.check(start, stop)
        with nogil:
            reached = read_links(rows, count, pairs, start, stop, self.states)
        if reached < stop:
            raise ValueError(f"move {reached} of its games cannot be played")

    def unpack(self, rows, pasts, Store games not None, Py_ssize_t start, Py_ssize_t stop):
        cdef const Row* given = <Row*>address_of(rows, self.count * sizeof(Row), 8, False)
        cdef const int64_t* numbers = <int64_t*>address_of(pasts, 8 * self.count, 8, False)
        cdef bint is_sound = True
        self.check(start, stop)
        with nogil:
            while is_sound and start < stop:
                if 0 <= numbers[start] < games.count:
                    copy_into(&self.states[start], &games.states[numbers[start]])
                    is_sound = continue_as(&given[start], &self.states[start])
                else:
                    is_sound = numbers[start] == -1 and read_row(&given[start], &self.states[start])
                start += is_sound
        if not is_sound:
            raise ValueError(f"position {start} contradicts itself or its game")

    def bitboards(self, out, Py_ssize_t start, Py_ssize_t stop):
        cdef Bitboard* rows = <Bitboard*>bytes_at(out, 96, start, stop, self.count)
        cdef Py_ssize_t index
        with nogil:
            for index in range(start, stop):
                write_men(&self.states[index].position, rows + 12 * index)

    def turns(self, out, Py_ssize_t start, Py_ssize_t stop):
        cdef uint8_t* turns = bytes_at(out, 1, start, stop, self.count)
        cdef Py_ssize_t index
        with nogil:
            for index in range(start, stop):
                turns[index] = self.states[index].position.turn

    def planes(self, Encoder encoder not None, out, Py_ssize_t start, Py_ssize_t stop):
        cdef Py_ssize_t size = encoder.format.planes_size, index
        cdef uint8_t* rows = bytes_at(out, size, start, stop, self.count)
        with nogil:
            for index in range(start, stop):
                write_planes(&self.states[index], &encoder.format, rows + size * index)

    def legal_mask(self, Encoder encoder not None, out, Py_ssize_t start, Py_ssize_t stop):
        cdef Py_ssize_t size = encoder.format.mask_size, index
        cdef uint8_t* row = bytes_at(out, size, start, stop, self.count) + size * start
        cdef PlaneLayout layout = encoder.format.layout
        cdef MoveCode moves[MAX_MOVES]
        cdef BoardState state
        cdef int move
        with nogil:
            for index in range(start, stop):
                if (index - start) % ROWS_CLEARED == 0:
                    memset(row, 0, size * min(stop - index, <Py_ssize_t>ROWS_CLEARED))
                state = self.states[index]  # a copy, which writing to the row cannot change
                for move in range(list_moves(&self.states[index].position, moves)):
                    row[policy_index(&state, layout, moves[move])] = True
                row += size

    def translate(self, bint to_leela, indices, Py_ssize_t start, Py_ssize_t stop):
        """Turns actions into Leela's indices in place, or back; an illegal one becomes -2."""
        cdef int64_t* given = <int64_t*>bytes_at(indices, 8, start, stop, self.count)
        cdef PlaneLayout source = OWN if to_leela else LEELA, target = LEELA if to_leela else OWN
        cdef MoveCode moves[MAX_MOVES]
        cdef const BoardState* state
        cdef Py_ssize_t index
        cdef int64_t found
        cdef int move
        with nogil:
            for index in range(start, stop):
                state, found = &self.states[index], NO_ACTION if given[index] == -1 else ILLEGAL
                for move in range(list_moves(&state.position, moves)):
                    if policy_index(state, source, moves[move]) == given[index]:
                        found = policy_index(state, target, moves[move])
                given[index] = found

    def probe(
        self, Tables tables not None, bint distances, default, out, Py_ssize_t start,
        Py_ssize_t stop,
    ):
        cdef int16_t* values = <int16_t*>bytes_at(out, 2, start, stop, self.count)
        cdef bint must_find = default is None
        cdef int16_t stand_in = default or 0
        cdef Py_ssize_t index
        cdef Failure failure
        with nogil:
            for index in range(start, stop):
                values[index] = (probe_dtz if distances else probe_wdl)(
                    &tables.library, &self.states[index].position, &failure
                )
                if values[index] == FAILED:
                    if must_find or failure.damaged:
                        with gil:
                            error = tables.error_for(&failure, &self.states[index].position)
                            error.add_note(f"at boards[{index}]")
                            raise error
                    values[index] = stand_in

    def random_actions(self, uint64_t seed, out, Py_ssize_t start, Py_ssize_t stop):
        cdef int64_t* actions = <int64_t*>bytes_at(out, 8, start, stop, self.count)
        cdef MoveCode moves[MAX_MOVES]
        cdef Py_ssize_t index
        cdef uint64_t noise
        cdef int count
        with nogil:
            for index in range(start, stop):
                noise, count = seed + index, list_moves(&self.states[index].position, moves)
                actions[index] = NO_ACTION
                if count:
                    count = scaled(split_mix(&noise), count)
                    actions[index] = policy_index(&self.states[index], OWN, moves[count])

    def decode(self, actions, Py_ssize_t start, Py_ssize_t stop):
        """Turns actions into move codes in place; an illegal one becomes -2."""
        cdef int64_t* codes = <int64_t*>bytes_at(actions, 8, start, stop, self.count)
        cdef const BoardState* state
        cdef Py_ssize_t index
        cdef MoveCode move
        with nogil:
            for index in range(start, stop):
                if codes[index] != NO_ACTION:
                    state = &self.states[index]
                    move = move_of(&state.position, codes[index], state.chess960)
                    codes[index] = ILLEGAL if move == NO_MOVE else <int64_t>move

    def step(self, decoded, bint claim_draw, out, Py_ssize_t start, Py_ssize_t stop):
        """Makes the moves that `decode` has just given, and writes how each game has ended.

        A move is struck out once it is made, so the same range can be given again.
        """
        cdef int64_t* codes = <int64_t*>bytes_at(decoded, 8, start, stop, self.count)
        cdef uint8_t* endings = bytes_at(out, 1, start, stop, self.count)
        cdef BoardState* state
        cdef Py_ssize_t index
        with nogil:
            for index in range(start, stop):
                state = &self.states[index]
                if index + AHEAD < stop and state[<int>AHEAD].past:
                    prefetch(state[<int>AHEAD].past - 4)
                    prefetch(state[<int>AHEAD].past)
                if codes[index] >= 0:
                    advance(state, <MoveCode>codes[index])
                    codes[index] = NO_ACTION
                endings[index] = ending_of(&state.position, state.repeats, claim_draw)


cdef void forget_all(BoardState* states, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t index
    for index in range(count):
        if index + AHEAD < count:
            prefetch(states[index + AHEAD].past)
        if states[index].past:
            forget(&states[index])


cdef inline void fetch_state(const BoardState* state) noexcept nogil:
    prefetch(state)
    prefetch(&state.position.castling)
    prefetch(&state.chess960)


cdef inline void arrive_at(BoardState* state, const Position* position) noexcept:
    """If its last move did not lead there, the board was edited, and a new game begins."""
    if state.position.key != position.key:
        forget(state)
    state.position = position[0]


cdef int set_doubtful_fen(BoardState* states, Py_ssize_t row, fen, bint chess960) except -1:
    """Lets the forgiving reader try, and word the error."""
    cdef Setup setup
    if fen is None or isinstance(fen, float) and fen != fen:
        raise ValueError(f"fens[{row}]: the FEN is missing")
    try:
        parse_fen(fen, chess960, &setup)
    except (ValueError, TypeError) as error:
        raise type(error)(f"fens[{row}]: {error}") from None
    begin_at(&states[row], &setup.position, chess960)
    return 0


cdef inline Text fen_text(object fen) except *:
    cdef Py_ssize_t length
    cdef const char* start = ascii_of(fen if isinstance(fen, str) else "", &length)
    return Text(start, start + length)
