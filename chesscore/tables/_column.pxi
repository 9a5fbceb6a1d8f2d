# One column, in Arrow's layout. Part of _rows.pyx and of _position_rows.pyx.

from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t
from libc.string cimport memset

from chesscore._machine.growing cimport Growing, append, extend, release, room_for
from chesscore.pgn._reader.lexer cimport Text, length_of
from chesscore.pgn._reader.tag_values cimport Scale

cdef struct Column:
    Content content
    int tag  # among the TagReader's
    Scale scale
    Py_ssize_t rows
    Py_ssize_t bad_values  # which could not be read, and are null
    Growing values
    Growing ends  # of each row's values, for texts and lists
    Growing presence  # a byte for each row, up to the last that is null


cdef inline int put(Column* column, const void* value, Py_ssize_t size) except -1 nogil:
    column.rows += 1
    return append(&column.values, value, size)


cdef inline int put_int32(Column* column, int32_t value) except -1 nogil:
    return put(column, &value, sizeof(value))


cdef inline int put_int64(Column* column, int64_t value) except -1 nogil:
    return put(column, &value, sizeof(value))


cdef inline int put_double(Column* column, double value) except -1 nogil:
    return put(column, &value, sizeof(value))


cdef inline char* begin_text(Column* column, Py_ssize_t most) except NULL nogil:
    return room_for(&column.values, most)


cdef inline int end_row(Column* column) except -1 nogil:
    """For a text or a list, whose values have been appended."""
    cdef int32_t end = <int32_t>column.values.size
    if column.values.size > INT32_MAX:
        with gil:
            raise OverflowError("a column of one batch is larger than 2 GB")
    column.rows += 1
    return append(&column.ends, &end, sizeof(end))


cdef inline int end_text(Column* column, const char* end) except -1 nogil:
    column.values.size = end - column.values.data
    return end_row(column)


cdef inline int put_text(Column* column, Text text) except -1 nogil:
    append(&column.values, text.start, length_of(text))
    return end_row(column)


cdef inline int put_null(Column* column, Py_ssize_t size) except -1 nogil:
    """`size` is that of a value, or 0 for a text."""
    cdef Py_ssize_t present = column.rows - column.presence.size
    cdef char* flags = extend(&column.presence, present + 1)
    cdef int64_t zero = 0
    if present:
        memset(flags, True, present)
    flags[present] = False
    return put(column, &zero, size) if size else end_row(column)


cdef inline int put_bad_value(Column* column, Py_ssize_t size) except -1 nogil:
    column.bad_values += 1
    return put_null(column, size)


cdef bytearray as_bits(const Growing* flags, Py_ssize_t count):
    """Those beyond the last flag are set."""
    cdef bytearray bits = bytearray(b"\xff") * ((count + 7) // 8)
    cdef uint8_t* out = bits
    cdef Py_ssize_t index
    with nogil:
        for index in range(flags.size):
            out[index >> 3] ^= (flags.data[index] == 0) << (index & 7)
    return bits


cdef inline bytes as_bytes(const Growing* memory):
    return memory.data[:memory.size] if memory.size else b""


cdef tuple buffers_of(const Column* column, bint holds_flags):
    """The validity bits or None, the offsets, and the values."""
    validity = as_bits(&column.presence, column.rows) if column.presence.size else None
    offsets = b"\0\0\0\0" + as_bytes(&column.ends)
    if holds_flags:
        return validity, offsets, as_bits(&column.values, column.rows)
    return validity, offsets, as_bytes(&column.values)


cdef void release_column(Column* column) noexcept:
    release(&column.values)
    release(&column.ends)
    release(&column.presence)
