"""The main lines of a Block's games as flat arrays, read without the GIL and without decoding."""

from cpython.mem cimport PyMem_RawFree, PyMem_RawMalloc
from libc.stdint cimport int64_t, uint16_t
from libc.string cimport memcmp

from chesscore._bits cimport move_code, origin_of, promotion_of, target_of
from chesscore._notation.san cimport is_san_fault, read_san
from chesscore._position cimport make_move_or_pass
from chesscore._values.move cimport spoken
from chesscore.pgn._lexer cimport (
    CLOSE,
    END,
    OPEN,
    OPEN_COMMENT,
    RESULT,
    WORD,
    Text,
    Token,
    length_of,
    next_tag,
    next_token,
)
from chesscore.pgn._splitting cimport Block
from chesscore.pgn._start cimport Start, read_start

cdef enum:
    PACKED_NULL_MOVE = 0x8000


cdef inline bint is_word(Text text, const char* word, Py_ssize_t length) noexcept nogil:
    return length_of(text) == length and not memcmp(text.start, word, length)


cdef inline int8_t result_of(Text text) noexcept nogil:
    if is_word(text, b"1/2-1/2", 7):
        return 0
    return 1 if is_word(text, b"1-0", 3) else -1 if is_word(text, b"0-1", 3) else UNFINISHED


cdef bint read_tags(Text* rest, Mainline* game) noexcept nogil:
    cdef Text name, value, fen = Text(NULL, NULL), variant = Text(NULL, NULL)
    cdef Start start
    game.result = UNFINISHED
    while next_tag(rest, &name, &value):
        if is_word(name, b"Result", 6):
            game.result = result_of(value)
        elif is_word(name, b"FEN", 3):
            fen = value
        elif is_word(name, b"Variant", 7):
            variant = value
    if not read_start(variant, fen, &start):
        return False
    game.start, game.chess960 = start.setup.position, start.chess960
    return True


cdef bint read_mainline(Text rest, Mainline* game, MoveCode* moves) noexcept nogil:
    """False if the game cannot be read."""
    cdef Py_ssize_t nesting = 0, stray_brackets = 0
    cdef Token token
    cdef MoveCode move
    if not read_tags(&rest, game):
        return False
    cdef Position position = game.start
    game.move_count = 0
    while True:
        token = next_token(&rest)
        if token.kind == WORD:
            if nesting:
                continue
            move = read_san(&position, token.text.start, length_of(token.text), game.chess960)
            if is_san_fault(move):
                return False
            make_move_or_pass(&position, &position, move)
            moves[game.move_count] = move
            game.move_count += 1
        elif token.kind == END or token.kind == OPEN_COMMENT:
            return token.kind == END and not nesting
        elif token.kind == RESULT and not nesting and game.result == UNFINISHED:
            game.result = result_of(token.text)
        elif token.kind == OPEN and not game.move_count:
            stray_brackets += 1
        elif token.kind == CLOSE and stray_brackets and not nesting:
            if game.move_count:
                return False
            stray_brackets -= 1
        else:
            nesting += (token.kind == OPEN) - (token.kind == CLOSE and nesting > 0)


cdef class Mainlines:
    """Every move of each chosen game is checked. `bad_games` has the indices of those left out."""

    def __cinit__(self, Block block not None, chosen=None):
        cdef Py_ssize_t index, count
        cdef Mainline* game
        indices = range(block.count) if chosen is None else sorted(set(chosen))
        count = len(indices)
        self.block = block
        # Memory that is never written costs nothing, and no move is shorter than two bytes.
        self.games = <Mainline*>PyMem_RawMalloc((count + 1) * sizeof(Mainline))
        self.moves = <MoveCode*>PyMem_RawMalloc((len(block.data) // 2 + 1) * sizeof(MoveCode))
        if not self.games or not self.moves:
            raise MemoryError()
        for index in range(count):
            self.games[index].index = indices[index]
            block.check_index(self.games[index].index)
        with nogil:
            for index in range(count):
                game = &self.games[self.game_count]
                game.index, game.first_move = self.games[index].index, self.move_count
                if read_mainline(block.game_text(game.index), game, self.moves + self.move_count):
                    self.game_count += 1
                    self.move_count += game.move_count
        self.bad_games = []
        if self.game_count < count:
            good = {self.games[index].index for index in range(self.game_count)}
            self.bad_games = [number for number in indices if number not in good]

    def __dealloc__(self):
        PyMem_RawFree(self.games)
        PyMem_RawFree(self.moves)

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
