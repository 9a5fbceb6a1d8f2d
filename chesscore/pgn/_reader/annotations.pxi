# The clocks and the evaluation of each position of a main line. Part of mainlines.pyx.

from libc.math cimport NAN

from chesscore._bits cimport MoveCode
from chesscore.pgn._commands cimport Evaluation, find_command, read_evaluation, read_time
from chesscore.pgn._reader.lexer cimport COMMENT, END, FAULT, WORD, Kind, Text
from chesscore.pgn._reader.tag_values cimport BASE, INCREMENT, KNOWN, Range, read_value
from chesscore.pgn._reader.walker cimport Walker, next_step, play_word, position_now


cdef inline bint mentions(Text comment, const char* command) noexcept nogil:
    return find_command(&comment, command)


cdef inline int read_comment(Text comment, int mover, Annotation* here) noexcept nogil:
    """Returns how many of its values cannot be read.

    `mover` is the place in `clocks` of the side that has just moved, or -1 at the start.
    """
    cdef Evaluation found = Evaluation(False, 0, 0)
    cdef double seconds = 0
    cdef int unreadable = 0
    if not read_time(comment, b"clk", &seconds):
        unreadable = mentions(comment, b"clk")
    elif mover >= 0:
        here.clocks[mover] = seconds
    if not mentions(comment, b"eval"):
        return unreadable
    if not read_evaluation(comment, &found):
        return unreadable + 1
    here.centipawns = NAN if found.is_mate else found.value
    here.mate = found.value if found.is_mate else NAN
    return unreadable


cdef Py_ssize_t walk_annotated(
    Walker* walker, MoveCode* moves, Annotation* annotated, Py_ssize_t* bad_values
) noexcept nogil:
    """Like `walk_mainline`, and writes an Annotation for each position, the last included."""
    cdef Annotation* here = annotated
    cdef int mover = -1
    cdef Kind kind
    here.clocks[0] = here.clocks[1] = here.centipawns = here.mate = NAN
    while True:
        kind = next_step(walker)
        if kind == WORD:
            if not play_word(walker):
                return -1
            if not walker.depth:
                moves[here - annotated], mover = walker.move, position_now(walker).turn
                here += 1
                here.clocks[mover] = here.centipawns = here.mate = NAN
                here.clocks[mover ^ 1] = here[-1].clocks[mover ^ 1]
        elif kind == COMMENT and not walker.depth:
            bad_values[0] += read_comment(walker.lexer.text, mover, here)
        elif kind == END or kind == FAULT:
            return here - annotated if kind == END else -1


cdef void set_first_clocks(const Mainline* game, Text control, Annotation* first) noexcept nogil:
    """No comment gives the clock before a side's first move, so the time control has to.

    It is believed only if the clock after that move fits it, for a player may give up half of it.
    """
    cdef Range base, increment
    cdef int ply, side
    if game.start.fullmove_number != 1 or read_value(BASE, control, &base) != KNOWN:
        return
    if read_value(INCREMENT, control, &increment) != KNOWN:
        increment.low = 0
    for ply in range(min(1 + game.start.turn, game.move_count)):
        side = game.start.turn ^ ply ^ 1
        if base.low / 2 < first[ply + 1].clocks[side] <= base.low + increment.low:
            first[0].clocks[side] = first[ply].clocks[side] = base.low
