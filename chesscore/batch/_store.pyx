"""Many positions side by side. Methods that take a range work on it without the GIL.

Arrays are flat byte views, whose shapes and types the Python layer has checked.
"""

cimport cython
from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree, PyMem_RawMalloc
from libc.stdint cimport int8_t, int16_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from chesscore._bitboard cimport MAX_MOVES, Position, checkers_of, has_moves, list_moves, pieces_of
from chesscore._bits cimport (
    ALL_SQUARES,
    KING,
    NO_MOVE,
    PAWN,
    Bitboard,
    MoveCode,
    bit,
    flip_ranks,
    move_code,
    origin_of,
    promotion_of,
    target_of,
)
from chesscore._board.baseboard cimport position_of
from chesscore._board.board cimport Board
from chesscore._machine.intrinsics cimport scaled, split_mix
from chesscore._notation.fen cimport Setup, parse_fen, read_fen
from chesscore._position cimport make_move, make_move_or_pass
from chesscore._status cimport (
    CHECKMATE,
    FIFTY_MOVES,
    FIVEFOLD_REPETITION,
    INSUFFICIENT_MATERIAL,
    NOT_OVER,
    SEVENTYFIVE_MOVES,
    STALEMATE,
    THREEFOLD_REPETITION,
    is_dead_material,
)
from chesscore._values.arguments cimport ascii_of
from chesscore._values.move cimport spoken
from chesscore.batch._actions cimport ACTION_COUNT, action_of, move_of
from chesscore.pgn._lexer cimport Text, length_of
from chesscore.pgn._mainlines cimport GameRecord, Mainlines

cdef enum:
    PLANE_COUNT = 19
    REMEMBERED = 160  # positions; the seventy-five-move rule ends a game sooner
    NO_ACTION = -1
    PACKED_NULL_MOVE = 0x8000

PLANES = PLANE_COUNT
ACTIONS = ACTION_COUNT

# The keys of a game's earlier positions since its last pawn move or capture.
cdef struct Past:
    Py_ssize_t count
    uint64_t keys[REMEMBERED]

cdef uint64_t BYTES_OF_RANK[256]
cdef float FLOATS_OF_RANK[256][8]


cdef void fill_tables() noexcept:
    cdef int rank, file
    for rank in range(256):
        for file in range(8):
            (<uint8_t*>&BYTES_OF_RANK[rank])[file] = rank >> file & 1
            FLOATS_OF_RANK[rank][file] = rank >> file & 1


fill_tables()


cdef inline void fill_planes(
    const Position* position, bint relative, Bitboard* planes
) noexcept nogil:
    """All but the last plane, which is not made of bits."""
    cdef int first = position.turn if relative else 1, side, color, piece, index
    cdef Bitboard rooks, a_side
    for side in range(2):
        color = first ^ side
        for piece in range(PAWN, KING + 1):
            planes[6 * side + piece - 1] = pieces_of(position, piece, color)
        rooks, a_side = position.castling & position.colors[color], planes[6 * side + 5] - 1
        planes[13 + 2 * side] = ALL_SQUARES * (rooks & ~a_side != 0)
        planes[14 + 2 * side] = ALL_SQUARES * (rooks & a_side != 0)
    planes[12] = ALL_SQUARES * position.turn
    planes[17] = bit(position.ep_square) if position.ep_legal else 0
    for index in range(0 if first else PLANE_COUNT - 1):
        planes[index] = flip_ranks(planes[index])


cdef inline void write_planes(
    const Position* position, bint relative, bint as_floats, uint8_t* out
) noexcept nogil:
    cdef Bitboard planes[PLANE_COUNT - 1]
    cdef const uint8_t* ranks = <uint8_t*>planes
    cdef int row, rows = 8 * (PLANE_COUNT - 1), clock = max(0, min(255, position.halfmove_clock))
    cdef float clock_value = clock
    fill_planes(position, relative, planes)
    if as_floats:
        for row in range(rows):
            memcpy(out + 32 * row, FLOATS_OF_RANK[ranks[row]], 32)
        for row in range(64):
            memcpy(out + 32 * rows + 4 * row, &clock_value, 4)
    else:
        for row in range(rows):
            memcpy(out + 8 * row, &BYTES_OF_RANK[ranks[row]], 8)
        memset(out + 8 * rows, clock, 64)


cdef inline int ending_of(const Position* position, const Past* past, bint claim) noexcept nogil:
    cdef bint stuck = not has_moves(position)
    cdef Py_ssize_t index, occurrences = 1
    if stuck and checkers_of(position, position.turn):
        return CHECKMATE
    if is_dead_material(position):
        return INSUFFICIENT_MATERIAL
    if stuck:
        return STALEMATE
    for index in range(min(past.count, <Py_ssize_t>REMEMBERED)):
        occurrences += past.keys[index] == position.key
    if position.halfmove_clock >= 150:
        return SEVENTYFIVE_MOVES
    if occurrences >= 5:
        return FIVEFOLD_REPETITION
    if claim and position.halfmove_clock >= 100:
        return FIFTY_MOVES
    return THREEFOLD_REPETITION if claim and occurrences >= 3 else NOT_OVER


cdef inline void remember(Past* past, uint64_t key) noexcept nogil:
    past.keys[past.count % REMEMBERED] = key
    past.count += 1


cdef uint8_t* bytes_at(
    uint8_t[::1] array, Py_ssize_t item_size, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t count
) except NULL:
    if not 0 <= start < stop <= count or array.shape[0] != count * item_size:
        raise ValueError("the array or the range does not fit the batch")
    return &array[0]


@cython.final
cdef class Store:
    cdef readonly Py_ssize_t count
    cdef Position* positions
    cdef uint8_t* chess960
    # Only for a batch that is played on.
    cdef Position* starts
    cdef Past* pasts

    def __cinit__(self, Py_ssize_t count):
        if count < 0:
            raise ValueError(f"a batch cannot have {count} boards")
        self.positions = <Position*>PyMem_RawCalloc(count or 1, sizeof(Position))
        self.chess960 = <uint8_t*>PyMem_RawCalloc(count or 1, 1)
        if not self.positions or not self.chess960:
            raise MemoryError(f"no memory for {count} boards")
        self.count = count

    def __dealloc__(self):
        PyMem_RawFree(self.positions)
        PyMem_RawFree(self.chess960)
        PyMem_RawFree(self.starts)
        PyMem_RawFree(self.pasts)

    cdef int check(self, Py_ssize_t start, Py_ssize_t stop) except -1:
        if not 0 <= start <= stop <= self.count:
            raise IndexError("the range lies outside the batch")
        return 0

    def prepare_to_play(self):
        """Notes the positions that `reset` returns to."""
        if not self.pasts:
            PyMem_RawFree(self.starts)
            self.starts = <Position*>PyMem_RawMalloc(self.count * sizeof(Position) + 1)
            if self.starts:
                memcpy(self.starts, self.positions, self.count * sizeof(Position))
                self.pasts = <Past*>PyMem_RawCalloc(self.count or 1, sizeof(Past))
            if not self.pasts:
                raise MemoryError(f"no memory for the histories of {self.count} boards")

    def set_fens(self, tuple fens not None, bint chess960, Py_ssize_t start, Py_ssize_t stop):
        cdef Text texts[4096]
        cdef Setup setup
        cdef Py_ssize_t index, length
        self.check(start, stop)
        while start < stop:
            length = min(4096, stop - start)
            for index in range(length):
                texts[index] = text_of(fens[start + index])
            with nogil:
                index = 0
                while index < length and not read_fen(
                    texts[index].start, length_of(texts[index]), chess960, &setup
                ):
                    self.positions[start + index] = setup.position
                    self.chess960[start + index] = chess960
                    index += 1
            start += index
            if index < length:  # let the forgiving reader try, and word the error
                try:
                    parse_fen(fens[start], chess960, &setup)
                except ValueError as error:
                    raise ValueError(f"fens[{start}]: {error}") from None
                self.positions[start], self.chess960[start] = setup.position, chess960
                start += 1

    def set_board(self, Board board not None, Py_ssize_t start, Py_ssize_t stop):
        cdef Py_ssize_t index
        self.check(start, stop)
        for index in range(start, stop):
            self.positions[index], self.chess960[index] = position_of(board)[0], board.is_chess960

    def set_past(self, Board board not None, Py_ssize_t index):
        cdef Py_ssize_t ply, plies = board.history.length
        self.check(index, index + 1)
        if plies:
            self.prepare_to_play()
        for ply in range(max(0, plies - REMEMBERED), plies):
            remember(&self.pasts[index], board.history.records[ply].key)

    def set_games(
        self, Mainlines games not None, Py_ssize_t first_ply, Py_ssize_t start, Py_ssize_t stop,
        uint8_t[::1] actions not None,
    ):
        """Fills a range with the positions before the games' moves, from their `first_ply` on."""
        cdef int16_t* played = <int16_t*>bytes_at(actions, 2, start, stop, self.count)
        cdef Py_ssize_t game, ply, place
        cdef GameRecord* record
        cdef Position position
        with nogil:
            for game in range(games.game_count):
                record = &games.games[game]
                place, position = start + record.first_move - first_ply, record.start
                if place + record.move_count <= start:
                    continue
                for ply in range(record.first_move, record.first_move + record.move_count):
                    if place >= stop:
                        break
                    if place >= start:
                        self.positions[place], self.chess960[place] = position, record.chess960
                        played[place] = self.action(place, games.moves[ply])
                    make_move_or_pass(&position, &position, games.moves[ply])
                    place += 1

    def board(self, Py_ssize_t index):
        self.check(index, index + 1)
        cdef Board board = Board.__new__(Board)
        board.setup.position, board.is_chess960 = self.positions[index], self.chess960[index]
        board.setup.castling_rights = board.setup.position.castling
        return board

    def bitboards(self, uint8_t[::1] out not None, Py_ssize_t start, Py_ssize_t stop):
        cdef uint8_t* rows = bytes_at(out, 96, start, stop, self.count)
        cdef Bitboard planes[PLANE_COUNT - 1]
        cdef Py_ssize_t index
        with nogil:
            for index in range(start, stop):
                fill_planes(&self.positions[index], False, planes)
                memcpy(rows + 96 * index, planes, 96)

    def turns(self, uint8_t[::1] out not None, Py_ssize_t start, Py_ssize_t stop):
        cdef uint8_t* turns = bytes_at(out, 1, start, stop, self.count)
        cdef Py_ssize_t index
        with nogil:
            for index in range(start, stop):
                turns[index] = self.positions[index].turn

    def planes(
        self, bint relative, bint as_floats, uint8_t[::1] out not None, Py_ssize_t start,
        Py_ssize_t stop,
    ):
        cdef Py_ssize_t size = 64 * PLANE_COUNT * (4 if as_floats else 1), index
        cdef uint8_t* rows = bytes_at(out, size, start, stop, self.count)
        with nogil:
            for index in range(start, stop):
                write_planes(&self.positions[index], relative, as_floats, rows + size * index)

    def legal_mask(self, uint8_t[::1] out not None, Py_ssize_t start, Py_ssize_t stop):
        cdef uint8_t* rows = bytes_at(out, ACTION_COUNT, start, stop, self.count)
        cdef MoveCode moves[MAX_MOVES]
        cdef Py_ssize_t index
        cdef int move
        with nogil:
            for index in range(start, stop):
                memset(rows + ACTION_COUNT * index, 0, ACTION_COUNT)
                for move in range(list_moves(&self.positions[index], moves)):
                    rows[ACTION_COUNT * index + self.action(index, moves[move])] = True

    cdef inline int action(self, Py_ssize_t index, MoveCode move) noexcept nogil:
        return action_of(spoken(move, self.chess960[index]), self.positions[index].turn)

    def random_actions(
        self, uint64_t seed, uint8_t[::1] out not None, Py_ssize_t start, Py_ssize_t stop
    ):
        cdef int64_t* actions = <int64_t*>bytes_at(out, 8, start, stop, self.count)
        cdef MoveCode moves[MAX_MOVES]
        cdef Py_ssize_t index
        cdef uint64_t state
        cdef int count
        with nogil:
            for index in range(start, stop):
                state, count = seed + index, list_moves(&self.positions[index], moves)
                actions[index] = NO_ACTION
                if count:
                    actions[index] = self.action(index, moves[scaled(split_mix(&state), count)])

    def decode(self, uint8_t[::1] actions not None, Py_ssize_t start, Py_ssize_t stop):
        """Turns actions into move codes in place; an illegal one becomes -2."""
        cdef int64_t* codes = <int64_t*>bytes_at(actions, 8, start, stop, self.count)
        cdef Py_ssize_t index
        cdef MoveCode move
        with nogil:
            for index in range(start, stop):
                if codes[index] != NO_ACTION:
                    move = move_of(&self.positions[index], codes[index], self.chess960[index])
                    codes[index] = -2 if move == NO_MOVE else <int64_t>move

    def play(
        self, uint8_t[::1] decoded not None, bint claim_draw, uint8_t[::1] out not None,
        Py_ssize_t start, Py_ssize_t stop,
    ):
        """Makes the moves that `decode` has just given, and writes how each game has ended."""
        cdef int64_t* codes = <int64_t*>bytes_at(decoded, 8, start, stop, self.count)
        cdef uint8_t* endings = bytes_at(out, 1, start, stop, self.count)
        cdef Position* position
        cdef Py_ssize_t index
        self.prepare_to_play()
        with nogil:
            for index in range(start, stop):
                position = &self.positions[index]
                if codes[index] >= 0:
                    remember(&self.pasts[index], position.key)
                    make_move(position, position, <MoveCode>codes[index])
                    if not position.halfmove_clock:
                        self.pasts[index].count = 0
                endings[index] = ending_of(position, &self.pasts[index], claim_draw)

    def reset(self, uint8_t[::1] chosen not None, Py_ssize_t start, Py_ssize_t stop):
        cdef uint8_t* flags = bytes_at(chosen, 1, start, stop, self.count)
        cdef Py_ssize_t index
        self.prepare_to_play()
        with nogil:
            for index in range(start, stop):
                if flags[index]:
                    self.positions[index], self.pasts[index].count = self.starts[index], 0


cdef inline Text text_of(object fen) except *:
    cdef Py_ssize_t length
    cdef const char* start = ascii_of(fen, &length)
    return Text(start, start + length)


def flatten(Mainlines games not None):
    """As bytes: the packed moves (uint16), and each game's length (int64) and result (int8)."""
    moves, lengths = bytearray(2 * games.move_count), bytearray(8 * games.game_count)
    results = bytearray(games.game_count)
    cdef uint16_t* packed = <uint16_t*><char*>moves
    cdef int64_t* length_out = <int64_t*><char*>lengths
    cdef int8_t* result_out = <int8_t*><char*>results
    cdef Py_ssize_t game, ply
    cdef GameRecord* record
    cdef MoveCode move
    with nogil:
        for game in range(games.game_count):
            record = &games.games[game]
            length_out[game], result_out[game] = record.move_count, record.result
            for ply in range(record.first_move, record.first_move + record.move_count):
                move = spoken(games.moves[ply], record.chess960)
                move = move_code(origin_of(move), target_of(move), promotion_of(move))
                packed[ply] = move or PACKED_NULL_MOVE
    return moves, lengths, results
