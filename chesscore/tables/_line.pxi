# One game's main line, with the annotations of each move. Part of _rows.pyx.

from chesscore._bitboard cimport Position
from chesscore._bits cimport MoveCode
from chesscore._machine.growing cimport Growing, extend, release
from chesscore.pgn._opening_index cimport Named, NameTable, is_past_openings, name_of
from chesscore.pgn._reader.lexer cimport (
    COMMENT,
    END,
    FAULT,
    NAG,
    OPEN,
    WORD,
    Entry,
    Kind,
    Text,
    length_of,
)
from chesscore.pgn._reader.start cimport Start, read_start
from chesscore.pgn._reader.walker cimport (
    Walker,
    begin_moves,
    next_step,
    play_word,
    position_now,
    read_heading,
    release_walker,
)

# A glyph, or a comment.
cdef struct Note:
    Text comment  # it starts at NULL for a glyph
    int nag

# The first Ply of a line is its start, and has no move.
cdef struct Ply:
    Position position  # after the move
    MoveCode move
    Py_ssize_t notes_end  # its notes start where those of the ply before it end

cdef struct Line:
    Walker walker
    Growing plies
    Growing notes
    Py_ssize_t length  # in moves, or -1 if the game has a fault
    Py_ssize_t legal_length  # before its first fault
    bint chess960
    const Named* opening  # set by `name_line`; NULL for none


cdef inline Ply* ply_at(const Line* line, Py_ssize_t number) noexcept nogil:
    return <Ply*>line.plies.data + number


cdef inline const Note* note_at(const Line* line, Py_ssize_t number) noexcept nogil:
    return <Note*>line.notes.data + number


cdef inline int add_ply(Line* line) except -1 nogil:
    cdef Ply* ply = <Ply*>extend(&line.plies, sizeof(Ply))
    ply.position, ply.move = position_now(&line.walker)[0], line.walker.move
    ply.notes_end = line.notes.size // sizeof(Note)
    line.length += 1
    return 0


cdef inline int add_note(Line* line, Text comment, int nag) except -1 nogil:
    (<Note*>extend(&line.notes, sizeof(Note)))[0] = Note(comment, nag)
    ply_at(line, line.length).notes_end += 1
    return 0


cdef bint follow_moves(Line* line) except -1 nogil:
    """As in a game's tree, a variation with no move leaves its notes to the move before it."""
    cdef Walker* walker = &line.walker
    cdef Py_ssize_t before_variation = 0
    cdef Kind kind
    while True:
        kind = next_step(walker)
        if kind == WORD:
            if not play_word(walker):
                return False
            if walker.depth:
                ply_at(line, line.length).notes_end = before_variation
                line.notes.size = before_variation * sizeof(Note)
            else:
                add_ply(line)
        elif kind == END or kind == FAULT:
            return kind == END
        elif kind == OPEN and walker.depth == 1:
            before_variation = ply_at(line, line.length).notes_end
        elif not walker.depth or walker.depth == 1 and not walker.line.has_move:
            if kind == NAG:
                add_note(line, Text(NULL, NULL), walker.lexer.value)
            elif kind == COMMENT and length_of(walker.lexer.text):
                add_note(line, walker.lexer.text, 0)


cdef int read_line(Line* line, Entry game) except -1 nogil:
    cdef Walker* walker = &line.walker
    cdef Start start
    line.plies.size, line.notes.size, line.length, line.legal_length = 0, 0, -1, 0
    read_heading(walker, game)
    if walker.heading.has_broken_tag:
        return 0
    if read_start(walker.heading.variant, walker.heading.fen, &start):
        begin_moves(walker, &start.setup.position, start.chess960)
        line.chess960 = start.chess960
        add_ply(line)
        is_sound = follow_moves(line)
        line.legal_length, line.length = line.length, line.length if is_sound else -1
    return 0


cdef void name_line(Line* line, const NameTable* names) noexcept nogil:
    """By the last of its positions that has a name."""
    cdef Py_ssize_t end = 0
    while end <= line.length and not is_past_openings(names, &ply_at(line, end).position):
        end += 1
    line.opening = NULL
    while end and not line.opening:
        end -= 1
        line.opening = name_of(names, &ply_at(line, end).position)


cdef void release_line(Line* line) noexcept:
    release_walker(&line.walker)
    release(&line.plies)
    release(&line.notes)
