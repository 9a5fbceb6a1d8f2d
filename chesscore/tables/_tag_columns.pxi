# A tag's value in its column's type. Part of _rows.pyx.

from libc.stdint cimport INT32_MAX, int32_t, int64_t

from chesscore.pgn._reader.lexer cimport Text, equals, length_of
from chesscore.pgn._reader.tag_values cimport KNOWN, UNKNOWN, Range, Reading, read_value

cdef enum:
    LONGEST_TAG = 4 << 20  # Parquet's writer holds a dozen copies of a value


cdef int days_since_1970(int date) noexcept nogil:
    """From the number yyyymmdd. Years are counted from March, which puts the leap day last."""
    cdef int month = (date // 100 % 100 + 9) % 12
    cdef int year = date // 10_000 - (month >= 10)
    cdef int days = 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5
    return days + date % 100 - 719_469


cdef int put_tag(Column* column, Text text) except -1 nogil:
    cdef Content content = column.content
    cdef int size = 8 if content >= BASE_TIME else 4
    cdef Range value
    if content == TEXT_TAG:
        if not text.start or equals(text, b"?"):
            return put_null(column, 0)
        return put_bad_value(column, 0) if length_of(text) > LONGEST_TAG else put_text(column, text)
    cdef Reading reading = read_value(column.scale, text, &value)
    if reading != KNOWN:
        return put_null(column, size) if reading == UNKNOWN else put_bad_value(column, size)
    if content == YEAR:
        return put_int32(column, <int>value.low // 10_000)
    if content == DATE:
        if value.low != value.high:
            return put_null(column, size)
        return put_int32(column, days_since_1970(<int>value.low))
    if content == PERIOD_MOVES:
        return put_int64(column, <int64_t>value.low)
    if content >= BASE_TIME:
        return put_double(column, value.low)
    if content == RATING:
        value.low = <int64_t>(value.low + 0.5)
    if not -INT32_MAX <= value.low <= INT32_MAX or value.low != <int32_t>value.low:
        return put_bad_value(column, size)
    return put_int32(column, <int32_t>value.low)
