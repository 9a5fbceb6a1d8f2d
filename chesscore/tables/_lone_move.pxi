# A cell that should hold one move. Part of _position_rows.pyx.
# It is read as a game's first move is, so both kinds of table take the same spellings.

from chesscore._bitboard cimport Position
from chesscore._bits cimport NO_MOVE, NULL_MOVE
from chesscore._notation.san cimport AMBIGUOUS_SAN
from chesscore.pgn._reader.lexer cimport (
    DOUBLE_FORFEIT,
    END,
    FAULT,
    WORD,
    Entry,
    Kind,
    Text,
    length_of,
    trimmed,
)
from chesscore.pgn._reader.walker cimport (
    BAD_MOVE,
    FALSE_CAPTURE,
    FALSE_CHECK,
    FALSE_MATE,
    NO_MOVES,
    PASSING,
    Walker,
    begin_moves,
    next_step,
    play_word,
    read_heading,
)

cdef enum:
    LONGEST_QUOTE = 100  # bytes of a cell in its error

cdef enum Verdict:
    UNASKED
    PLAYED
    MISSING
    UNREADABLE
    ILLEGAL
    AMBIGUOUS
    NOT_ALONE
    PASSES
    NO_CAPTURE
    NO_CHECK
    NO_MATE

cdef dict REASONS = {
    UNREADABLE: "is not a move in SAN or UCI",
    ILLEGAL: "is not a legal move",
    AMBIGUOUS: "is ambiguous: it fits several moves",
    NOT_ALONE: "holds something besides one move",
    PASSES: "is a null move",
    NO_CAPTURE: "is marked as a capture, but takes nothing",
    NO_CHECK: "is marked as a check, but gives none",
    NO_MATE: "is marked as mate, but is not",
}


cdef Verdict why_refused(const Walker* walker) noexcept nogil:
    if walker.fault == BAD_MOVE and walker.move == NO_MOVE:
        return ILLEGAL
    if walker.fault == BAD_MOVE and walker.move == AMBIGUOUS_SAN:
        return AMBIGUOUS
    return (
        PASSES if walker.fault == PASSING
        else NO_CAPTURE if walker.fault == FALSE_CAPTURE
        else NO_CHECK if walker.fault == FALSE_CHECK
        else NO_MATE if walker.fault == FALSE_MATE
        else UNREADABLE
    )


cdef inline Verdict read_lone_move(
    Walker* walker, const Position* position, Text cell, bint chess960, bint strict
) noexcept nogil:
    """If it is PLAYED, the walker has the move and the position after it."""
    cdef Kind kind
    if not cell.start:
        return MISSING
    read_heading(walker, Entry(cell, NULL, 0, True, False, strict))
    if walker.heading.has_tags:
        return UNREADABLE
    walker.heading.has_tags = True  # as with a FEN tag, the move may have any number
    begin_moves(walker, position, chess960)
    while True:
        kind = next_step(walker)
        if kind == END or walker.fault == NO_MOVES:
            break
        if kind != WORD and kind != FAULT:
            continue
        if walker.line.has_move or walker.depth:
            return NOT_ALONE
        if kind == FAULT or not play_word(walker):
            return why_refused(walker)
    if walker.line.has_move:
        return PASSES if walker.move == NULL_MOVE else PLAYED
    if walker.result == DOUBLE_FORFEIT:  # 0-0, where there is no castling
        return ILLEGAL
    return UNREADABLE if length_of(trimmed(cell)) else MISSING


cdef str move_error(Verdict verdict, Text cell):
    if verdict == MISSING:
        return "the move is missing"
    shown = cell.start[:min(length_of(cell), <Py_ssize_t>LONGEST_QUOTE)].decode(errors="replace")
    return f"{shown + '...' * (length_of(cell) > LONGEST_QUOTE)!r} {REASONS[verdict]}"
