"""The rows that a Block's games give, as Arrow's buffers, computed without the GIL."""

cimport chesscore._machine.inlining
cimport cython
from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree
from libc.stdint cimport int64_t

from chesscore._machine.growing cimport Growing, append, release
from chesscore.pgn._opening_index cimport OpeningIndex
from chesscore.pgn._reader.lexer cimport UNDECIDED, Entry, Result
from chesscore.pgn._reader.splitting cimport Block, Choice
from chesscore.pgn._reader.tag_values cimport TagReader, result_text, scale_named
from chesscore.pgn._reader.walker cimport read_result, result_of

cdef enum Content:
    # A row for each game.
    TEXT_TAG
    INTEGER
    RATING
    DATE
    YEAR
    TIME_OF_DAY
    BASE_TIME
    INCREMENT
    PERIOD_MOVES
    GAME
    RESULT
    PLIES
    LEGAL_PLIES
    MOVES
    FINAL_FEN
    ECO
    OPENING
    # A row for each move.
    GAME_ROW
    PLY
    UCI
    SAN
    PIECE
    CAPTURED
    CHECK
    CLOCK
    EVAL
    MATE
    NAGS
    COMMENTS
    FEN
    KEY
    MATERIAL
    COLOR
    FEN_BEFORE
    KEY_BEFORE
    ACTION
    SPENT

cdef list CONTENTS = """
    text number rating date year time_of_day base increment period_moves game result plies
    legal_plies moves final_fen eco opening game_row ply uci san piece captured check clock eval
    mate nags comment fen key material color fen_before key_before action spent
""".split()

include "_column.pxi"
include "_chess_values.pxi"
include "_line.pxi"
include "_move_columns.pxi"
include "_spent.pxi"
include "_tag_columns.pxi"


cdef int put_result(Column* column, Line* line, Entry game) except -1 nogil:
    cdef Result result = max(result_of(&line.walker), UNDECIDED)
    if line.length < 0:
        result = read_result(&line.walker, game)
    return put_text(column, result_text(result)) if result else put_bad_value(column, 0)


cdef int put_game(Column* column, const Line* line) except -1 nogil:
    if column.content == LEGAL_PLIES:
        return put_int32(column, line.legal_length)
    if line.length < 0:
        return put_null(column, 4 if column.content == PLIES else 0)
    if column.content == PLIES:
        return put_int32(column, line.length)
    if column.content == MOVES:
        return put_all_moves(column, line)
    if column.content == FINAL_FEN:
        return put_fen(column, &ply_at(line, line.length).position)
    if not line.opening:
        return put_null(column, 0)
    return put_text(column, line.opening.eco if column.content == ECO else line.opening.name)


@cython.final
cdef class Rows:
    """Each column is named by its content and, if it comes from one, its tag.

    Moves are read only if a column needs them or `checks` is set. `bad_rows` then has the places,
    among the chosen, of the games that have a fault or are of a variant.
    """

    cdef Column* columns
    cdef Py_ssize_t column_count
    cdef TagReader tags
    cdef OpeningIndex openings
    cdef Line line
    cdef bint needs_moves
    cdef Growing faulty
    cdef readonly Py_ssize_t move_count

    def __cinit__(
        self, Block block not None, chosen, list columns not None, bint checks,
        OpeningIndex openings,
    ):
        cdef Choice games = Choice(block, chosen)
        cdef int64_t first = block.games_in_other_files + block.games_before
        cdef Py_ssize_t row
        cdef Column* column
        names = list(dict.fromkeys([tag for _, tag in columns if tag]))
        self.tags, self.needs_moves, self.openings = TagReader(names), checks, openings
        self.columns = <Column*>PyMem_RawCalloc(len(columns) + 1, sizeof(Column))
        if not self.columns:
            raise MemoryError()
        for content, tag in tuple(columns):
            column = &self.columns[self.column_count]
            column.content = <Content><int>CONTENTS.index(content)
            column.tag = names.index(tag) if tag else -1
            if column.content < GAME:
                column.scale = scale_named("date" if content == "year" else content)
            if column.tag < 0 and (column.content < GAME or column.content == SPENT):
                raise ValueError(f"{content} needs a tag")
            self.needs_moves |= column.content > RESULT
            self.column_count += 1
        with nogil:
            for row in range(games.count):
                self.add_game(games.entry(row), row, first + games.indices[row])

    def __dealloc__(self):
        for index in range(self.column_count):
            release_column(&self.columns[index])
        PyMem_RawFree(self.columns)
        release_line(&self.line)
        release(&self.faulty)

    cdef int add_game(self, Entry game, Py_ssize_t row, int64_t number) except -1 nogil:
        cdef Line* line = &self.line
        cdef Py_ssize_t index, ply
        cdef Column* column
        self.tags.read(game)
        line.length = -1
        if self.needs_moves:
            read_line(line, game)
        if self.needs_moves and line.length < 0:
            append(&self.faulty, &row, sizeof(row))
        elif self.needs_moves:
            self.move_count += line.length
            if self.openings is not None:
                name_line(line, &self.openings.table)
        for index in range(self.column_count):
            column = &self.columns[index]
            if column.content < GAME:
                put_tag(column, self.tags.tags[column.tag].value)
            elif column.content == GAME:
                put_int64(column, number)
            elif column.content == RESULT:
                put_result(column, line, game)
            elif column.content < GAME_ROW:
                put_game(column, line)
            elif column.content == GAME_ROW:
                for _ in range(line.length):
                    put_int32(column, row)
            elif column.content == SPENT:
                put_all_spent(column, line, self.tags.tags[column.tag].value)
            else:
                for ply in range(line.length):
                    put_move(column, line, ply_at(line, ply + 1))
        return 0

    @property
    def bad_rows(self):
        count = self.faulty.size // sizeof(Py_ssize_t)
        return [(<Py_ssize_t*>self.faulty.data)[index] for index in range(count)]

    def seen_tags(self):
        return self.tags.seen()

    cdef Column* column(self, Py_ssize_t index) except NULL:
        if not 0 <= index < self.column_count:
            raise IndexError("no such column")
        return &self.columns[index]

    def bad_values(self, Py_ssize_t index):
        return self.column(index).bad_values

    def buffers(self, Py_ssize_t index):
        """A column's length, and its buffers."""
        cdef Column* column = self.column(index)
        return column.rows, buffers_of(column, column.content == CHECK)
