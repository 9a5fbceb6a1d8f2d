"""The main lines of a Block's games as flat arrays, read without the GIL and without decoding."""

from cpython.mem cimport PyMem_RawFree, PyMem_RawMalloc
from libc.string cimport memcmp

from chesscore._board.baseboard cimport STARTING_SETUP
from chesscore._notation.fen cimport Setup, read_fen
from chesscore._notation.san cimport is_san_fault, read_san
from chesscore._position cimport make_move_or_pass, usable_castling
from chesscore.pgn._lexer cimport (
    CLOSE,
    END,
    OPEN,
    OPEN_COMMENT,
    RESULT,
    STANDARD,
    UNSUPPORTED,
    WORD,
    Text,
    Token,
    length_of,
    next_tag,
    next_token,
    variant_kind,
)
from chesscore.pgn._splitting cimport Block


cdef inline bint is_word(Text text, const char* word, Py_ssize_t length) noexcept nogil:
    return length_of(text) == length and not memcmp(text.start, word, length)


cdef inline int8_t result_of(Text text) noexcept nogil:
    if is_word(text, b"1/2-1/2", 7):
        return 0
    return 1 if is_word(text, b"1-0", 3) else -1 if is_word(text, b"0-1", 3) else UNFINISHED


cdef bint read_start(Text* rest, GameRecord* game) noexcept nogil:
    cdef Text name, value, fen = Text(NULL, NULL)
    cdef Setup setup = STARTING_SETUP
    cdef int variant = STANDARD
    game.result = UNFINISHED
    while next_tag(rest, &name, &value):
        if is_word(name, b"Result", 6):
            game.result = result_of(value)
        elif is_word(name, b"FEN", 3):
            fen = value
        elif is_word(name, b"Variant", 7):
            variant = variant_kind(value)
    game.chess960 = variant != STANDARD
    if variant == UNSUPPORTED or fen.start and read_fen(fen.start, length_of(fen), True, &setup):
        return False
    if setup.position.castling != usable_castling(&setup.position, setup.position.castling, False):
        game.chess960 = True
    game.start = setup.position
    return True


cdef bint read_mainline(Text rest, GameRecord* game, MoveCode* moves) noexcept nogil:
    """False if the game cannot be read."""
    cdef Py_ssize_t nesting = 0, stray_brackets = 0
    cdef Token token
    cdef MoveCode move
    if not read_start(&rest, game):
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
        cdef GameRecord* game
        indices = range(block.count) if chosen is None else sorted(set(chosen))
        count = len(indices)
        self.block = block
        # Memory that is never written costs nothing, and no move is shorter than two bytes.
        self.games = <GameRecord*>PyMem_RawMalloc((count + 1) * sizeof(GameRecord))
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
