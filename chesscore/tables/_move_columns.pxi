# The columns that come from a main line. Part of _rows.pyx.

from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t
from libc.stdlib cimport qsort

from chesscore._bitboard cimport Position, checkers_of, piece_on
from chesscore._bits cimport NULL_MOVE, MoveCode, origin_of
from chesscore._machine.growing cimport append
from chesscore._notation.san cimport MAX_SAN_LENGTH, write_san
from chesscore._position cimport is_capture, victim_square
from chesscore._values.move cimport spoken
from chesscore.batch._actions cimport action_of
from chesscore.pgn._commands cimport Evaluation, find_command, read_evaluation, read_time
from chesscore.pgn._reader.lexer cimport Text, length_of

cdef const char* COLORS = b"blackwhite"


cdef int put_all_moves(Column* column, const Line* line) except -1 nogil:
    cdef char* out = begin_text(column, 6 * line.length)
    cdef Py_ssize_t number
    for number in range(1, line.length + 1):
        out = write_uci(out, spoken(ply_at(line, number).move, line.chess960))
        out[0] = c" "
        out += number < line.length
    return end_text(column, out)


cdef bint mentions(const Note* note, const Note* end, const char* command) noexcept nogil:
    cdef Text comment
    while note < end:
        comment, note = note.comment, note + 1
        if find_command(&comment, command):
            return True
    return False


cdef inline int put_clock(Column* column, const Note* first, const Note* end) except -1 nogil:
    cdef const Note* note = end
    cdef double seconds
    while note > first:
        note -= 1
        if read_time(note.comment, b"clk", &seconds):
            return put_double(column, seconds)
    return put_bad_value(column, 8) if mentions(first, end, b"clk") else put_null(column, 8)


cdef inline int put_evaluation(Column* column, const Note* first, const Note* end) except -1 nogil:
    cdef const Note* note = end
    cdef Evaluation found = Evaluation(False, 0, 0)
    cdef bint is_mentioned = False
    cdef Text comment
    while note > first:
        note -= 1
        comment = note.comment
        if not find_command(&comment, b"eval"):
            continue
        is_mentioned = True
        if read_evaluation(note.comment, &found) and -INT32_MAX <= found.value <= INT32_MAX:
            if found.is_mate == (column.content == MATE):
                return put_int32(column, found.value)
            return put_null(column, 4)
    return put_bad_value(column, 4) if is_mentioned else put_null(column, 4)


cdef int put_nags(Column* column, const Note* first, const Note* end) except -1 nogil:
    """In rising order, and each once."""
    cdef int32_t* nags
    cdef Py_ssize_t start = column.values.size, count, index, kept = 0
    while first < end:
        if not first.comment.start:
            append(&column.values, &first.nag, 4)
        first += 1
    count = (column.values.size - start) // 4
    if count > 1:
        nags = <int32_t*>(column.values.data + start)
        qsort(nags, count, 4, compare_nags)
        for index in range(1, count):
            kept += nags[index] != nags[kept]
            nags[kept] = nags[index]
        column.values.size = start + 4 * (kept + 1)
    return end_row(column)


cdef int compare_nags(const void* one, const void* other) noexcept nogil:
    cdef int32_t first = (<const int32_t*>one)[0], second = (<const int32_t*>other)[0]
    return (first > second) - (first < second)


cdef int put_comments(Column* column, const Note* note, const Note* end) except -1 nogil:
    cdef Py_ssize_t start = column.values.size
    while note < end:
        if note.comment.start:
            append(&column.values, <const char*>b" ", column.values.size > start)
            append(&column.values, note.comment.start, length_of(note.comment))
        note += 1
    return end_row(column) if column.values.size > start else put_null(column, 0)


cdef inline int put_move(Column* column, const Line* line, const Ply* ply) except -1 nogil:
    cdef const Position* before = &ply[-1].position
    cdef const Position* after = &ply.position
    cdef const Note* notes = note_at(line, ply[-1].notes_end)
    cdef const Note* notes_end = note_at(line, ply.notes_end)
    cdef Content content = column.content
    cdef MoveCode move = ply.move
    cdef uint8_t flag
    if content == PLY:
        return put_int32(column, min(INT32_MAX, 2 * after.fullmove_number - 1 - after.turn))
    elif content == UCI:
        return end_text(column, write_uci(begin_text(column, 5), spoken(move, line.chess960)))
    elif content == SAN:
        return end_text(column, write_san(begin_text(column, MAX_SAN_LENGTH), before, move, False))
    elif content == PIECE:
        return put_piece(column, 0 if move == NULL_MOVE else piece_on(before, origin_of(move)))
    elif content == CAPTURED:
        flag = is_capture(before, move)
        return put_piece(column, piece_on(before, victim_square(move)) if flag else 0)
    elif content == CHECK:
        flag = checkers_of(after, after.turn) != 0
        return put(column, &flag, 1)
    elif content == CLOCK:
        return put_clock(column, notes, notes_end)
    elif content == EVAL or content == MATE:
        return put_evaluation(column, notes, notes_end)
    elif content == NAGS:
        return put_nags(column, notes, notes_end)
    elif content == COMMENTS:
        return put_comments(column, notes, notes_end)
    elif content == FEN:
        return put_fen(column, after)
    elif content == KEY:
        return put_int64(column, <int64_t>after.key)
    elif content == COLOR:
        return put_text(column, Text(COLORS + 5 * before.turn, COLORS + 5 * before.turn + 5))
    elif content == FEN_BEFORE:
        return put_fen(column, before)
    elif content == KEY_BEFORE:
        return put_int64(column, <int64_t>before.key)
    elif content == ACTION:
        if move == NULL_MOVE:
            return put_null(column, 4)
        return put_int32(column, action_of(spoken(move, line.chess960), before.turn))
    return put_material(column, after)
