# The one reader of the clocks and evaluations that are embedded in a comment. It needs no GIL.

from libc.stdint cimport int64_t
from libc.string cimport memchr, memcmp, strlen

from chesscore._bits cimport rarely
from chesscore.pgn._reader.lexer cimport Text, trimmed

cdef enum:
    FIRST_CODE = 29_000  # from here up, ChessBase's centipawns are codes, as for a mate

cdef struct Evaluation:
    bint is_mate
    int64_t value  # for White: centipawns, or moves to mate
    int64_t depth  # or -1


cdef inline bint take(Text* text, char character) noexcept nogil:
    cdef bint is_next = text.start < text.end and text.start[0] == character
    text.start += is_next
    return is_next


cdef inline int take_digits(Text* text, int most, int64_t* value) noexcept nogil:
    """Appends up to that many digits to the value, and returns how many there were."""
    cdef int taken = 0
    while taken < most and text.start < text.end and c"0" <= text.start[0] <= c"9":
        value[0] = 10 * value[0] + text.start[0] - c"0"
        text.start += 1
        taken += 1
    return taken


cdef inline int take_sign(Text* text) noexcept nogil:
    """1, -1, or 0 if there is none."""
    return -1 if take(text, c"-") else take(text, c"+")


cdef inline int take_decimal(Text* text, double* value) noexcept nogil:
    """Digits, with a decimal point or without. Returns how many, or 0 if it is no number."""
    cdef int64_t digits = 0, scale = 1
    cdef int whole = take_digits(text, 15, &digits), decimals = 0  # a double holds 15 digits
    value[0] = digits
    if take(text, c"."):
        decimals = take_digits(text, 15 - whole, &digits)
        for _ in range(decimals):
            scale *= 10
        value[0] = <double>digits / scale
        while text.start < text.end and c"0" <= text.start[0] <= c"9":
            text.start += 1
    return whole + decimals


cdef inline bint take_spaces(Text* text) noexcept nogil:
    cdef const char* start = text.start
    cdef const char* beyond
    if text.end - start > 1 and start[0] == c" " and c" " < start[1] < 127:
        text.start += 1
        return True
    while text.start < text.end and not c" " < text.start[0] < 127:
        beyond = text.start + 1
        if rarely(text.start[0] != c" " and text.start[0] != c"\n"):
            beyond = trimmed(Text(text.start, min(text.end, text.start + 3))).start
            if beyond == text.start:
                break
        text.start = beyond
    return text.start != start


cdef inline bint take_spaced(Text* text, char character) noexcept nogil:
    return take(text, character) or take_spaces(text) and take(text, character)


cdef inline bint find_command(Text* text, const char* name) noexcept nogil:
    """Moves past the next ``[%name`` and the spaces after it."""
    cdef Py_ssize_t length = strlen(name)
    cdef const char* bracket
    while text.end - text.start > length + 2:
        bracket = text.start
        if bracket[0] != c"[":  # most comments start with their command
            bracket = <const char*>memchr(bracket, c"[", text.end - bracket - length - 2)
            if not bracket:
                break
        text.start = bracket + 1
        if take_spaced(text, c"%") and text.end - text.start > length and text.start[0] == name[0]:
            if not memcmp(text.start, name, length):
                text.start += length
                if take_spaces(text):
                    return True
    return False


cdef inline bint take_time(Text* text, bint may_be_seconds, double* seconds) noexcept nogil:
    """As h:mm:ss. With two parts, it could be either hours and minutes or minutes and seconds."""
    cdef int64_t hours = 0, minutes = 0
    cdef double last
    cdef Text rest = text[0]
    if take_digits(&rest, 9, &hours) and take(&rest, c":"):
        if not (take_digits(&rest, 9, &minutes) and take(&rest, c":")):
            return False
        text[0] = rest
    elif may_be_seconds:
        hours = 0
    else:
        return False
    if not (take_decimal(text, &last) and take_spaced(text, c"]")):
        return False
    seconds[0] = 3600 * hours + 60 * minutes + last
    return True


cdef inline bint take_evaluation(Text* text, Evaluation* found) noexcept nogil:
    """Pawns, a mate as #-3, -#3 or -M3, or ChessBase's centipawns: whole, and with a depth."""
    cdef int sign = take_sign(text)
    cdef bint is_mate = take(text, c"#") or take(text, c"M")
    cdef int64_t value = 0, depth = -1
    cdef double pawns = 0
    if is_mate and not sign:
        sign = take_sign(text)
    cdef Text number = text[0]
    cdef bint is_whole = take_digits(text, 10, &value) and not take(text, c".")
    if not is_whole:
        text[0] = number
        if is_mate or not take_decimal(text, &pawns) or pawns >= 1e10:
            return False
    if take_spaced(text, c","):
        depth = 0
        take_spaces(text)
        if not take_digits(text, 9, &depth):
            return False
    if not is_whole:
        value = <int64_t>(100 * pawns + 0.5)
    elif not is_mate and depth < 0:
        value *= 100
    elif not is_mate and value >= FIRST_CODE:
        return False
    if not take_spaced(text, c"]"):
        return False
    found[0] = Evaluation(is_mate, -value if sign < 0 else value, depth)
    return True


cdef inline bint read_time(Text comment, const char* name, double* seconds) noexcept nogil:
    """Reads the last well-formed ``[%clk]`` or ``[%emt]``, and returns whether there is one."""
    cdef bint is_found = False
    while find_command(&comment, name):
        is_found |= take_time(&comment, name[0] == c"e", seconds)  # FICS has [%emt 1.5]
    return is_found


cdef inline bint read_evaluation(Text comment, Evaluation* found) noexcept nogil:
    """The same for ``[%eval]``."""
    cdef bint is_found = False
    while find_command(&comment, b"eval"):
        is_found |= take_evaluation(&comment, found)
    return is_found
