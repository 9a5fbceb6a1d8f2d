"""The main lines of a Block's games as flat arrays, read without the GIL and without decoding."""

cimport chesscore._machine.inlining
from cpython.bytearray cimport PyByteArray_FromStringAndSize
from cpython.mem cimport PyMem_RawFree, PyMem_RawMalloc
from libc.stdint cimport INT16_MAX, int16_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from chesscore._bits cimport move_code, origin_of, promotion_of, target_of
from chesscore._board.board cimport Board, board_at, play
from chesscore._machine.intrinsics cimport split_mix
from chesscore._values.move cimport spoken
from chesscore.pgn._reader.lexer cimport BLACK_WINS, DRAW, WHITE_WINS, Entry, Result
from chesscore.pgn._reader.splitting cimport Block, Choice
from chesscore.pgn._reader.start cimport Start, read_start
from chesscore.pgn._reader.tag_values cimport (
    KNOWN,
    RATING,
    UNKNOWN,
    Range,
    Reading,
    TagReader,
    read_value,
)
from chesscore.pgn._reader.walker cimport (
    Heading,
    Walker,
    begin_moves,
    read_heading,
    release_walker,
    result_of,
    walk_mainline,
)

include "annotations.pxi"

cdef enum:
    PACKED_NULL_MOVE = 0x8000


cdef bint read_mainline(
    Walker* walker, Entry text, Mainline* game, MoveCode* moves, Annotation* annotated
) noexcept nogil:
    """False if the game has a fault."""
    cdef Heading* heading = &walker.heading
    cdef Start start
    read_heading(walker, text)
    if heading.has_broken_tag or not read_start(heading.variant, heading.fen, &start):
        return False
    game.start, game.chess960 = start.setup.position, start.chess960
    begin_moves(walker, &game.start, game.chess960)
    game.bad_comments = game.bad_ratings = 0
    if annotated:
        game.move_count = walk_annotated(walker, moves, annotated, &game.bad_comments)
    else:
        game.move_count = walk_mainline(walker, moves)
    cdef Result result = result_of(walker)
    game.result = (
        1 if result == WHITE_WINS else -1 if result == BLACK_WINS else 0 if result == DRAW
        else UNFINISHED
    )
    return game.move_count >= 0


cdef void read_ratings(TagReader tags, Mainline* game) noexcept nogil:
    """From the first two of the tags."""
    cdef Range rating
    cdef Reading reading
    cdef int side
    game.ratings[0] = game.ratings[1] = game.bad_ratings = 0
    for side in range(2):
        reading = read_value(RATING, tags.tags[side].value, &rating)
        if reading == KNOWN and rating.low <= INT16_MAX:
            game.ratings[side] = <int16_t>(rating.low + 0.5)
        elif reading != UNKNOWN:
            game.bad_ratings += 1


cdef class Mainlines:
    """Every move of each chosen game is checked. `bad_games` has the indices of those left out."""

    def __cinit__(self, Block block not None, chosen=None, bint with_annotations=False):
        cdef Py_ssize_t index
        cdef Mainline* game
        cdef Walker walker
        cdef Annotation* annotated
        cdef TagReader tags = TagReader(["WhiteElo", "BlackElo", "TimeControl"])
        indices = range(block.count) if chosen is None else sorted(set(chosen))
        cdef Choice choice = Choice(block, indices)
        self.block = block
        # Memory that is never written costs nothing, and no move is shorter than two bytes.
        self.games = <Mainline*>PyMem_RawMalloc((choice.count + 1) * sizeof(Mainline))
        cdef Py_ssize_t most_plies = len(block.data) // 2 + 1
        self.moves = <MoveCode*>PyMem_RawMalloc(most_plies * sizeof(MoveCode))
        if with_annotations:
            self.annotated = <Annotation*>PyMem_RawMalloc(most_plies * sizeof(Annotation))
        if not self.games or not self.moves or with_annotations and not self.annotated:
            raise MemoryError()
        memset(&walker, 0, sizeof(walker))
        with nogil:
            for index in range(choice.count):
                game = &self.games[self.game_count]
                game.index, game.first_move = choice.indices[index], self.move_count
                annotated = self.annotated + self.move_count if with_annotations else NULL
                if read_mainline(
                    &walker, choice.entry(index), game, self.moves + self.move_count, annotated
                ):
                    if annotated:
                        tags.read(choice.entry(index))
                        read_ratings(tags, game)
                        set_first_clocks(game, tags.tags[2].value, annotated)
                    self.game_count += 1
                    self.move_count += game.move_count
            release_walker(&walker)
        self.bad_games = []
        if self.game_count < choice.count:
            good = {self.games[index].index for index in range(self.game_count)}
            self.bad_games = [number for number in indices if number not in good]

    def __dealloc__(self):
        PyMem_RawFree(self.games)
        PyMem_RawFree(self.moves)
        PyMem_RawFree(self.annotated)

    def board(self, Py_ssize_t number):
        """The position at the end of a game that was kept, with its moves."""
        if not 0 <= number < self.game_count:
            raise IndexError("no such game among the main lines")
        cdef Mainline* game = &self.games[number]
        cdef Board board = board_at(&game.start, game.chess960)
        cdef Py_ssize_t ply
        for ply in range(game.first_move, game.first_move + game.move_count):
            play(board, self.moves[ply])
        return board

    def facts(self):
        """As int64 bytes, for each game: its length, result, number and two ratings (or 0)."""
        cdef TagReader tags = TagReader(["WhiteElo", "BlackElo"])
        cdef Block block = self.block
        cdef bytearray facts = bytearray(40 * self.game_count)
        cdef int64_t* out = <int64_t*><char*>facts
        cdef Py_ssize_t game
        cdef Mainline* record
        with nogil:
            for game in range(self.game_count):
                record = &self.games[game]
                out[0], out[1] = record.move_count, record.result
                out[2] = block.games_in_other_files + block.games_before + record.index
                if not self.annotated:  # or its tags have been read already
                    tags.read(block.entry(record.index))
                    read_ratings(tags, record)
                out[3], out[4] = record.ratings[0], record.ratings[1]
                out += 5
        return facts

    def annotations(self):
        """As float32 bytes, the Annotation of the position before each move."""
        if not self.annotated:
            raise ValueError("the annotations were not read")
        cdef Py_ssize_t size = self.move_count * sizeof(Annotation)
        return PyByteArray_FromStringAndSize(<char*>self.annotated, size)

    def bad_values(self):
        """How many ratings, and how many values in comments, have been found to be unreadable."""
        cdef Py_ssize_t game, ratings = 0, comments = 0
        for game in range(self.game_count):
            ratings += self.games[game].bad_ratings
            comments += self.games[game].bad_comments
        return ratings, comments

    def digests(self):
        """As uint32 bytes, a hash of each game's start and moves. Stored arrays hold it."""
        cdef bytearray digests = bytearray(4 * self.game_count)
        cdef uint32_t* out = <uint32_t*><char*>digests
        cdef Py_ssize_t game, ply
        cdef Mainline* record
        cdef uint64_t digest
        cdef MoveCode move
        with nogil:
            for game in range(self.game_count):
                record = &self.games[game]
                digest = record.start.key
                for ply in range(record.first_move, record.first_move + record.move_count):
                    move = self.moves[ply]
                    digest ^= move_code(origin_of(move), target_of(move), promotion_of(move))
                    digest = split_mix(&digest)
                out[game] = digest >> 32
        return digests

    def flatten(self):
        """As bytes: the packed moves (uint16), and the games' lengths (int64) and results."""
        moves, lengths = bytearray(2 * self.move_count), bytearray(8 * self.game_count)
        results = bytearray(self.game_count)
        cdef uint16_t* packed = <uint16_t*><char*>moves
        cdef int64_t* length_out = <int64_t*><char*>lengths
        cdef int8_t* result_out = <int8_t*><char*>results
        cdef Py_ssize_t game, ply
        cdef Mainline* record
        cdef MoveCode move
        with nogil:
            for game in range(self.game_count):
                record = &self.games[game]
                length_out[game], result_out[game] = record.move_count, record.result
                for ply in range(record.first_move, record.first_move + record.move_count):
                    move = spoken(self.moves[ply], record.chess960)
                    move = move_code(origin_of(move), target_of(move), promotion_of(move))
                    packed[ply] = move or PACKED_NULL_MOVE
        return moves, lengths, results
