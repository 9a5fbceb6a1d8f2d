from libc.stdint cimport int64_t

from chesscore._machine.growing cimport Growing
from chesscore.pgn._reader.lexer cimport Entry, Field, Lexer, Result, Text

# How a tag's value is read. `scale_named` knows these by their names in lower case.
cdef enum Scale:
    TEXT
    NUMBER
    RATING  # or an identifier: programs write 0 or -1 for none
    DATE  # as the number yyyymmdd
    ECO
    TIME_OF_DAY  # in seconds
    BASE  # this and the next two are of a time control's first period
    INCREMENT
    PERIOD_MOVES

cdef enum Reading:
    KNOWN
    UNKNOWN  # the tag is missing, or says so
    UNREADABLE

# All that a value could be: 2020.??.?? is any day of that year.
cdef struct Range:
    double low
    double high

cdef struct Period:
    int64_t moves  # 0 for the rest of the game
    double seconds
    double increment
    double delay

cdef struct WantedTag:
    Text name
    bint in_any_case
    bint was_seen
    Text value  # it starts at NULL if the game has no such tag

cdef class TagReader:
    cdef list names
    cdef WantedTag* tags
    cdef Py_ssize_t count
    cdef WantedTag* date  # this and the next are NULL unless Date is wanted
    cdef WantedTag* utc_date
    cdef Growing rewritten

    cdef int read(self, Entry game) except -1 nogil

cdef Text result_text(Result result) noexcept nogil
cdef Text field_value(const Field* field) noexcept nogil
cdef bint needs_rewriting(const Lexer* lexer) noexcept nogil
cdef Text rewrite_value(const Lexer* lexer, char* out) noexcept nogil
cdef bint take_period(Text* text, Period* period) noexcept nogil
cdef Scale scale_named(str name) except *
cdef Reading read_value(Scale scale, Text text, Range* value) noexcept nogil
