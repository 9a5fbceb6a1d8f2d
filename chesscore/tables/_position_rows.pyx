"""The answers for a slice of FENs, and of moves beside them, computed without the GIL."""

cimport chesscore._machine.inlining
cimport cython
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport strlen

from chesscore._bitboard cimport MAX_MOVES, Position, checkers_of, count_moves, list_in_order
from chesscore._bits cimport ALL_SQUARES, MoveCode
from chesscore._board.board cimport Board, board_at
from chesscore._io.texts cimport Cell, Texts
from chesscore._machine.growing cimport Growing, append, release
from chesscore._notation.fen cimport parse_fen, read_fen
from chesscore._notation.san cimport MAX_SAN_LENGTH, write_san
from chesscore._position cimport Setup, has_chess960_rights
from chesscore._status cimport NOT_OVER, Ending, ending_of, status_of
from chesscore._values.move cimport spoken
from chesscore.batch._actions cimport action_of
from chesscore.pgn._reader.lexer cimport Text
from chesscore.pgn._reader.walker cimport Walker, position_now, release_walker

from chesscore._explain.positions import impossibilities

cdef enum Content:
    VALID
    LEGAL
    # These are null if the FEN cannot be read.
    KEY
    MATERIAL
    IS_CHECK
    LEGAL_MOVES
    LEGAL_UCI
    OUTCOME
    # These are null unless the move is legal.
    UCI
    SAN
    ACTION
    FEN_AFTER
    CONTENT_COUNT

cdef list CONTENTS = """
    valid legal key material is_check legal_moves legal_uci outcome uci san action fen_after
""".split()
cdef int SIZES[CONTENT_COUNT]  # of a value, or 0 for a text
SIZES[:] = [1, 1, 8, 0, 1, 4, 0, 0, 0, 0, 4, 0]

cdef const char* OUTCOMES[5]  # by Ending
OUTCOMES[:] = [b"", b"checkmate", b"stalemate", b"insufficient_material", b"seventyfive_moves"]

include "_column.pxi"
include "_chess_values.pxi"
include "_lone_move.pxi"

cdef struct Row:
    Py_ssize_t number
    bint has_position
    bint is_valid
    Verdict verdict


cdef inline str decoded(Cell cell):
    return cell.start[:cell.end - cell.start].decode(errors="replace")


cdef bint is_ascii(Cell cell) noexcept nogil:
    while cell.start < cell.end and not cell.start[0] & 0x80:
        cell.start += 1
    return cell.start == cell.end


cdef inline int put_flag(Column* column, uint8_t flag) except -1 nogil:
    return put(column, &flag, 1)


cdef int put_legal_moves(Column* column, const Position* position, bint chess960) except -1 nogil:
    cdef MoveCode moves[MAX_MOVES]
    cdef int count = list_in_order(position, True, ALL_SQUARES, ALL_SQUARES, moves), index
    cdef char* out = begin_text(column, 6 * count)
    for index in range(count):
        out = write_uci(out, spoken(moves[index], chess960))
        out[0] = c" "
        out += index + 1 < count
    return end_text(column, out)


cdef int put_outcome(Column* column, const Position* position) except -1 nogil:
    cdef Ending ending = ending_of(position, 0, False)
    cdef const char* name = OUTCOMES[<int>ending]
    if ending == NOT_OVER:
        return put_null(column, 0)
    return put_text(column, Text(name, name + strlen(name)))


@cython.final
cdef class PositionRows:
    """`moves` is None, or as long as `fens`."""

    cdef Column columns[CONTENT_COUNT]
    cdef int column_count
    cdef Texts fens, moves
    cdef bint chess960, strict, checks
    cdef Setup setup
    cdef Walker walker
    cdef Growing faulty  # Rows

    def __cinit__(
        self, Texts fens not None, Texts moves, list columns not None, bint checks, bint chess960,
        bint strict,
    ):
        cdef Py_ssize_t number
        cdef Column* column
        if len(columns) > CONTENT_COUNT or moves is not None and moves.count != fens.count:
            raise ValueError("there are too many columns, or too few moves")
        for name in tuple(columns):
            column = &self.columns[self.column_count]
            column.content = <Content><int>CONTENTS.index(name)
            self.column_count += 1
        self.fens, self.moves, self.chess960, self.strict = fens, moves, chess960, strict
        self.checks = checks or "valid" in columns
        with nogil:
            for number in range(fens.count):
                self.add_row(number)

    def __dealloc__(self):
        for index in range(self.column_count):
            release_column(&self.columns[index])
        release_walker(&self.walker)
        release(&self.faulty)

    cdef object fen_fault(self, Cell fen):
        """Reads it as `Board` does, which forgives the spaces of web pages. None if it can."""
        if not fen.start:
            return "the FEN is missing"
        try:
            parse_fen(decoded(fen), self.chess960, &self.setup)
        except ValueError as error:
            return str(error)
        return None

    cdef inline bint read_position(self, Cell fen) except -1 nogil:
        if fen.start and not read_fen(fen.start, fen.end - fen.start, self.chess960, &self.setup):
            return True
        if is_ascii(fen):
            return False
        with gil:
            return self.fen_fault(fen) is None

    cdef int add_row(self, Py_ssize_t number) except -1 nogil:
        cdef const Position* position = &self.setup.position
        cdef Row row = Row(number, self.read_position(self.fens.cell(number)), False, UNASKED)
        cdef Cell move
        cdef int index
        if row.has_position:
            row.is_valid = not (self.checks and status_of(position, self.setup.castling_rights))
            if self.moves is not None:
                move = self.moves.cell(number)
                row.verdict = read_lone_move(
                    &self.walker, position, Text(move.start, move.end), self.chess960, self.strict
                )
        if not row.is_valid or row.verdict > PLAYED:
            append(&self.faulty, &row, sizeof(row))
        for index in range(self.column_count):
            self.put_cell(&self.columns[index], &row)
        return 0

    cdef inline int put_cell(self, Column* column, const Row* row) except -1 nogil:
        cdef const Position* position = &self.setup.position
        cdef Content content = column.content
        cdef MoveCode move = self.walker.move
        if content == VALID or content == LEGAL:
            return put_flag(column, row.is_valid if content == VALID else row.verdict == PLAYED)
        if not row.has_position or content >= UCI and row.verdict != PLAYED:
            return put_null(column, SIZES[<int>content])
        if content == KEY:
            return put_int64(column, <int64_t>position.key)
        elif content == MATERIAL:
            return put_material(column, position)
        elif content == IS_CHECK:
            return put_flag(column, checkers_of(position, position.turn) != 0)
        elif content == LEGAL_MOVES:
            return put_int32(column, count_moves(position))
        elif content == LEGAL_UCI:
            return put_legal_moves(column, position, self.chess960)
        elif content == OUTCOME:
            return put_outcome(column, position)
        elif content == UCI:
            return end_text(column, write_uci(begin_text(column, 5), spoken(move, self.chess960)))
        elif content == SAN:
            return end_text(
                column, write_san(begin_text(column, MAX_SAN_LENGTH), position, move, False)
            )
        elif content == ACTION:
            return put_int32(column, action_of(spoken(move, self.chess960), position.turn))
        return put_fen(column, position_now(&self.walker))

    cdef str position_error(self, Py_ssize_t number):
        if fault := self.fen_fault(self.fens.cell(number)):
            return fault
        cdef Board board = board_at(&self.setup.position, self.chess960)
        board.setup = self.setup
        advice = " (if it is Chess960, pass chess960=True)"
        advice *= not self.chess960 and has_chess960_rights(&self.setup)
        return f"impossible position: {'; '.join(impossibilities(board))}{advice}"

    def errors(self):
        """What is wrong with each row, or None; or just None if all are sound."""
        cdef const Row* row
        cdef Cell move
        cdef Py_ssize_t index
        if not self.faulty.size:
            return None
        cdef list errors = [None] * self.fens.count
        for index in range(self.faulty.size // <Py_ssize_t>sizeof(Row)):
            row = <Row*>self.faulty.data + index
            reasons = [] if row.is_valid else [self.position_error(row.number)]
            if row.verdict > PLAYED:
                move = self.moves.cell(row.number)
                reasons.append(move_error(row.verdict, Text(move.start, move.end)))
            errors[row.number] = "; ".join(reasons)
        return errors

    def buffers(self, Py_ssize_t index):
        """A column's length, and its buffers."""
        if not 0 <= index < self.column_count:
            raise IndexError("no such column")
        cdef Column* column = &self.columns[index]
        return column.rows, buffers_of(column, SIZES[<int>column.content] == 1)
