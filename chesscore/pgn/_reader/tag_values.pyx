"""The one reader of what a game's tags say, for trees, filters, tables and arrays."""

cimport cython
from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree
from libc.stdint cimport int64_t
from libc.string cimport memchr, memcmp, strlen

from chesscore._machine.growing cimport release, room_for
from chesscore.pgn._commands cimport (
    take,
    take_decimal,
    take_digits,
    take_sign,
    take_spaced,
    take_spaces,
)
from chesscore.pgn._reader.lexer cimport (
    END,
    TAG,
    Kind,
    begin_lexing,
    equals,
    is_named,
    is_same_text,
    length_of,
    next_tag,
    result_in,
    text_of,
    trimmed,
)

# Tags that decide how a game is read are known in any letter case.
USUAL_NAMES = {
    name.lower(): name
    for name in "Event Site Date Round White Black Result FEN SetUp Variant".split()
}

cdef list SCALES = "text number rating date eco time_of_day base increment period_moves".split()

cdef const char* RESULTS[6]  # by Result
RESULTS[:] = [b"*", b"*", b"1-0", b"0-1", b"1/2-1/2", b"0-0"]


cdef Text result_text(Result result) noexcept nogil:
    cdef const char* start = RESULTS[<int>result]
    return Text(start, start + strlen(start))


cdef Text field_value(const Field* field) noexcept nogil:
    """For one that is not null. A result is spelt as PGN spells it."""
    if equals(field.name, b"Result") and result_in(field.value):
        return result_text(result_in(field.value))
    return field.value


cdef bint needs_rewriting(const Lexer* lexer) noexcept nogil:
    """Whether the value of the tag just read differs from its text."""
    cdef const char* at = lexer.content.start
    while at < lexer.content.end and at[0] != c"\\" and at[0] != c"\n":
        at += 1
    return at < lexer.content.end or is_named(lexer.name, b"Result")


cdef Text rewrite_value(const Lexer* lexer, char* out) noexcept nogil:
    """Unescapes it, and joins its lines. `out` needs room for the text as it stands."""
    cdef Text rest = lexer.content, line, value = Text(out, out)
    cdef bint is_wrapped = memchr(rest.start, c"\n", length_of(rest)) != NULL
    if is_named(lexer.name, b"Result") and result_in(rest):
        return result_text(result_in(rest))
    while True:
        line = Text(rest.start, <const char*>memchr(rest.start, c"\n", length_of(rest)))
        line.end = rest.start = line.end if line.end else rest.end
        line = trimmed(line) if is_wrapped else line
        while line.start < line.end:
            if line.start[0] == c"\\" and length_of(line) > 1 and line.start[1] in b'\\"':
                line.start += 1
            out[0] = line.start[0]
            out, line.start = out + 1, line.start + 1
        if not take(&rest, c"\n"):
            return Text(value.start, out)
        out[0] = c" "
        out += 1


cdef Reading read_number(Text text, bint is_rating, Range* value) noexcept nogil:
    cdef int sign = take_sign(&text)
    if is_rating and length_of(text) > 4 and text.end[-4] == c".":  # 2.500 may mean 2500
        return UNREADABLE
    if not take_decimal(&text, &value.low) or length_of(text):
        return UNREADABLE
    value.low = value.high = -value.low if sign < 0 else value.low
    return UNKNOWN if is_rating and value.low <= 0 else KNOWN


cdef inline int take_part(Text* text, int most) noexcept nogil:
    """A year, month or day: 0 if it is unknown, and -1 if there is none."""
    cdef int64_t value = 0
    cdef const char* start = text.start
    take_digits(text, most, &value)
    while take(text, c"?"):
        value = 0
    return value if text.start > start else -1


cdef inline bint take_separator(Text* text) noexcept nogil:
    return take(text, c".") or take(text, c"-") or take(text, c"/")


cdef Reading read_date(Text text, Range* value) noexcept nogil:
    """Year first, as in 2025.05.01, 2025-05-01, 2025.??.?? or 2025."""
    cdef int year = take_part(&text, 4), days = 31
    cdef int month = take_part(&text, 2) if take_separator(&text) else 0
    cdef int day = take_part(&text, 2) if take_separator(&text) else 0
    if month == 2:
        days = 28 + (year % 4 == 0 and (year % 100 != 0 or year % 400 == 0))
    elif month in (4, 6, 9, 11):
        days = 30
    if length_of(text) or year < 0 or 0 < year < 1000:
        return UNREADABLE
    if not (0 <= month <= 12 and 0 <= day <= days):
        return UNREADABLE
    value.low = 10_000 * year + 100 * (month or 1) + (day or 1)
    value.high = 10_000 * year + 100 * (month or 12) + (day or days)
    return KNOWN if year else UNKNOWN


cdef Reading read_eco(Text text, Range* value) noexcept nogil:
    """B2 is all of B20 to B29. What follows a whole code, as in Scid's B20a, is passed over."""
    cdef int64_t code = text.start[0] & ~32
    if not c"A" <= code <= c"E":
        return UNREADABLE
    text.start += 1
    cdef int digits = take_digits(&text, 2, &code)
    cdef int codes = 1 if digits == 2 else 10 if digits else 100
    value[0] = Range(codes * code, codes * code + codes - 1)
    return KNOWN if digits == 2 or not length_of(text) else UNREADABLE


cdef Reading read_time_of_day(Text text, Range* value) noexcept nogil:
    cdef int64_t hour = 0, minute = 0, second = 0
    if not (take_digits(&text, 2, &hour) and take(&text, c":") and take_digits(&text, 2, &minute)):
        return UNREADABLE
    cdef bint has_seconds = take(&text, c":")
    if has_seconds and not take_digits(&text, 2, &second):
        return UNREADABLE
    value.low = 3600 * hour + 60 * minute + second
    value.high = value.low + (0 if has_seconds else 59)
    return UNREADABLE if length_of(text) or hour > 23 or minute > 59 or second > 59 else KNOWN


cdef bint take_period(Text* text, Period* period) noexcept nogil:
    """Such as 300, 40/7200, 180+2 or 60+5d, with the colon before the next period."""
    period[0] = Period(0, 0, 0, 0)
    take_spaces(text)
    cdef Text rest = text[0]
    if take_digits(&rest, 9, &period.moves) and take_spaced(&rest, c"/") and period.moves:
        take_spaces(&rest)
        text[0] = rest
    else:
        period.moves = 0
    if not take_decimal(text, &period.seconds):
        return False
    if take_spaced(text, c"+"):
        take_spaces(text)
        if not take_decimal(text, &period.increment):
            return False
        if take(text, c"d") or take(text, c"D"):
            period.increment, period.delay = 0, period.increment
    return length_of(text[0]) > 0 if take_spaced(text, c":") else not length_of(text[0])


cdef Reading read_first_period(Scale scale, Text text, Range* value) noexcept nogil:
    cdef Period first, later
    cdef bint is_sound = take_period(&text, &first)
    while is_sound and length_of(text):
        is_sound = take_period(&text, &later)
    value.low = value.high = (
        first.seconds if scale == BASE else first.increment if scale == INCREMENT else first.moves
    )
    if not is_sound:
        return UNREADABLE
    return KNOWN if scale != PERIOD_MOVES or first.moves else UNKNOWN


cdef Reading read_value(Scale scale, Text text, Range* value) noexcept nogil:
    """For any scale but TEXT."""
    cdef Text rest = trimmed(text) if text.start else text
    text = rest
    while length_of(rest) and rest.start[0] in b"?-.:":
        rest.start += 1
    if not length_of(rest):
        return UNKNOWN
    if scale == DATE:
        return read_date(text, value)
    if scale == ECO:
        return read_eco(text, value)
    if scale == TIME_OF_DAY:
        return read_time_of_day(text, value)
    if scale >= BASE:
        return read_first_period(scale, text, value)
    return read_number(text, scale == RATING, value)


cdef Scale scale_named(str name) except *:
    return <Scale><int>SCALES.index(name)


def read_range(str scale not None, str text not None):
    """The lowest and highest that a value could be; () if it is unknown, None if unreadable."""
    cdef bytes encoded = text.encode(errors="replace")
    cdef Range value
    cdef Reading reading = read_value(scale_named(scale), text_of(encoded), &value)
    return (value.low, value.high) if reading == KNOWN else () if reading == UNKNOWN else None


def read_periods(str text not None):
    """Each period's moves or None, seconds, increment and delay; or none, if it is unreadable."""
    cdef bytes encoded = text.encode(errors="replace")
    cdef Text rest = text_of(encoded)
    cdef Period period
    periods = []
    while length_of(rest):
        if not take_period(&rest, &period):
            return []
        periods.append((period.moves or None, period.seconds, period.increment, period.delay))
    return periods


def usual_result(str text not None):
    """As PGN spells it, or None if it is no result."""
    cdef bytes encoded = text.encode(errors="replace")
    cdef Result result = result_in(text_of(encoded))
    return RESULTS[<int>result].decode() if result else None


@cython.final
cdef class TagReader:
    """Finds some tags in one game after another. Each thread needs its own.

    Where Date is unknown, as in Lichess's older files, UTCDate stands in for it.
    """

    def __cinit__(self, names):
        cdef Py_ssize_t index
        self.names = [name.encode() for name in names]
        if b"Date" in self.names and b"UTCDate" not in self.names:
            self.names.append(b"UTCDate")
        self.tags = <WantedTag*>PyMem_RawCalloc(len(self.names) + 1, sizeof(WantedTag))
        if not self.tags:
            raise MemoryError()
        self.count = len(self.names)
        for index, name in enumerate(self.names):
            self.tags[index].name = text_of(name)
            self.tags[index].in_any_case = name.decode() in USUAL_NAMES.values()
            if name == b"Date":
                self.date = &self.tags[index]
                self.utc_date = &self.tags[<Py_ssize_t>self.names.index(b"UTCDate")]

    def __dealloc__(self):
        PyMem_RawFree(self.tags)
        release(&self.rewritten)

    cdef int read(self, Entry game) except -1 nogil:
        """The values last until the next call. Of two tags with one name, the second counts."""
        cdef char* out = room_for(&self.rewritten, length_of(game.text))
        cdef Py_ssize_t index, place
        cdef const Field* field
        cdef WantedTag* tag
        cdef Lexer lexer
        cdef Kind kind
        cdef Range days
        for index in range(self.count):
            self.tags[index].value = Text(NULL, NULL)
        begin_lexing(&lexer, game.text)
        kind = next_tag(&lexer) if self.count else END
        while kind != END:
            for index in range(self.count if kind == TAG else 0):
                tag = &self.tags[index]
                if is_wanted(tag, lexer.name):
                    tag.value, tag.was_seen = lexer.content, True
                    if needs_rewriting(&lexer):
                        tag.value = rewrite_value(&lexer, out)
                        out += length_of(lexer.content)
                    break
            kind = next_tag(&lexer)
        for place in range(game.field_count):
            field = &game.fields[place]
            for index in range(self.count):
                tag = &self.tags[index]
                if is_same_text(tag.name, field.name):
                    tag.value = field_value(field) if field.value.start else tag.value
                    tag.was_seen = True
                    break
        if self.date and self.utc_date.value.start:
            if read_value(DATE, self.date.value, &days) == UNKNOWN:
                self.date.value, self.date.was_seen = self.utc_date.value, True
        return 0

    def seen(self):
        """The names that some game has had."""
        return {name.decode() for n, name in enumerate(self.names) if self.tags[n].was_seen}


cdef inline bint is_wanted(const WantedTag* tag, Text name) noexcept nogil:
    if length_of(name) != length_of(tag.name) or (name.start[0] ^ tag.name.start[0]) & ~32:
        return False
    if tag.in_any_case:
        return is_named(name, tag.name.start)
    return not memcmp(name.start, tag.name.start, length_of(name))
