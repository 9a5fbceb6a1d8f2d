# The seconds that each move took. Part of _rows.pyx.

from libc.math cimport NAN, isnan, round
from libc.string cimport memset

from chesscore._bitboard cimport has_moves
from chesscore.pgn._commands cimport read_time
from chesscore.pgn._reader.lexer cimport Text, length_of, trimmed
from chesscore.pgn._reader.tag_values cimport Period, take_period

cdef enum:
    # On Lichess, going berserk halves the base only if it is at least this many increments.
    BERSERK_INCREMENTS = 40

# One side's way through a time control.
cdef struct Allowance:
    Period period
    Text later_periods
    long long moves_made  # in this period
    double clock  # after the side's last move, or NAN
    bint is_known


cdef inline double time_at(const Line* line, Py_ssize_t ply, const char* command) noexcept nogil:
    """What the move's last such command says, or NAN."""
    cdef Py_ssize_t note = ply_at(line, ply).notes_end
    cdef double seconds
    while note > ply_at(line, ply - 1).notes_end:
        note -= 1
        if read_time(note_at(line, note).comment, command, &seconds):
            return seconds
    return NAN


cdef Allowance allowance_of(Text control) noexcept nogil:
    cdef Allowance allowance
    cdef Period later
    memset(&allowance, 0, sizeof(allowance))
    allowance.clock = NAN
    if control.start:
        control = trimmed(control)
        allowance.is_known = take_period(&control, &allowance.period)
        allowance.later_periods = control
        while allowance.is_known and length_of(control):
            allowance.is_known = take_period(&control, &later)
    return allowance


cdef bint ever_gains(const Line* line, Py_ssize_t first) noexcept nogil:
    cdef Py_ssize_t ply
    for ply in range(first + 2, line.length + 1, 2):
        if time_at(line, ply, b"clk") > time_at(line, ply - 2, b"clk"):
            return True
    return False


cdef bint allow_for_lichess(const Line* line, Allowance* sides) noexcept nogil:
    """Its clocks start after the first moves, and a side that goes berserk gets no increment."""
    cdef Period period = sides[0].period
    cdef double firsts[2]
    cdef int side
    if line.length < 3 or not period.increment or period.moves:
        return False
    for side in range(2):
        firsts[side] = time_at(line, side + 1, b"clk")
        if firsts[side] != period.seconds and firsts[side] != period.seconds / 2:
            return False
    for side in range(2):
        if firsts[side] != period.seconds:
            sides[side].period.increment = 0
        elif period.seconds < BERSERK_INCREMENTS * period.increment:
            sides[side].is_known = ever_gains(line, side + 1)
    return True


cdef double charge(Allowance* side, double clock) noexcept nogil:
    """The seconds that a move took which left that much on the clock, or NAN."""
    cdef double spent = side.clock - clock + side.period.increment
    if side.period.delay:  # a clock that stood still does not say for how long
        spent = spent + side.period.delay if spent else NAN
    side.clock, side.moves_made = clock, side.moves_made + 1
    if side.moves_made == side.period.moves:
        side.moves_made = 0
        if length_of(side.later_periods):  # the last period repeats
            take_period(&side.later_periods, &side.period)
        # Some clocks add the next period's time only once this one's has run out.
        spent = spent + side.period.seconds if spent < 0 else NAN
    spent = round(1000 * spent) / 1000 + 0.0  # without the errors of subtracting, or a minus zero
    return spent if side.is_known and spent >= 0 else NAN


cdef int put_all_spent(Column* column, const Line* line, Text control) except -1 nogil:
    cdef Allowance sides[2]
    cdef Py_ssize_t ply
    cdef double spent, stated
    sides[0] = sides[1] = allowance_of(control)
    cdef bint is_lichess = sides[0].is_known and allow_for_lichess(line, sides)
    for ply in range(1, line.length + 1):
        if ply == line.length and is_lichess and not has_moves(&ply_at(line, ply).position):
            sides[~ply & 1].period.increment = 0  # none follows the move that ends the game
        spent = charge(&sides[~ply & 1], time_at(line, ply, b"clk"))
        stated = time_at(line, ply, b"emt")
        spent = spent if isnan(stated) else stated
        if isnan(spent):
            put_null(column, 8)
        else:
            put_double(column, spent)
    return 0
