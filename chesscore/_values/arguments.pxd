# Checked conversions between Python objects and the core's types.

from cpython.number cimport PyNumber_AsSsize_t, PyNumber_Index
from libc.string cimport memcpy

from chesscore._bits cimport KING, PAWN, Bitboard

cdef extern from "Python.h":
    Bitboard PyLong_AsUnsignedLongLongMask(object number) except? 0xffffffffffffffff
    bint PyLong_CheckExact(object value)
    bint PyUnicode_IS_ASCII(object text)
    void* PyUnicode_DATA(object text)
    Py_ssize_t PyUnicode_GET_LENGTH(object text)
    str PyUnicode_New(Py_ssize_t size, unsigned int highest_character)


cdef inline int as_square(object value) except -1:
    """Negative squares count back from h8, as they do in python-chess."""
    cdef Py_ssize_t square
    if PyLong_CheckExact(value):
        try:
            square = value
        except OverflowError:
            square = 64
    else:
        square = PyNumber_AsSsize_t(value, IndexError)
    if not -64 <= square < 64:
        raise IndexError(f"square {square} is off the board: squares run from 0 (a1) to 63 (h8)")
    return square & 63


cdef inline int as_color(object value) except -1:
    if value is True or value is False:
        return value is True
    if not hasattr(value, "__int__"):
        raise TypeError(f"a colour is WHITE or BLACK, not {type(value).__name__}")
    if value != 0 and value != 1:
        raise IndexError("a colour is WHITE (1) or BLACK (0)")
    return bool(value)


cdef inline int as_piece_type(object value) except -1:
    cdef Py_ssize_t piece = PyNumber_AsSsize_t(value, ValueError)
    if not PAWN <= piece <= KING:
        raise ValueError(f"{piece} is not a piece type: they run from PAWN (1) to KING (6)")
    return <int>piece


cdef inline Bitboard as_bitboard(object value) except? 0xffffffffffffffff:
    """The low 64 bits, so that `~mask` means the other squares."""
    return PyLong_AsUnsignedLongLongMask(value)


cdef inline object as_int(object value):
    """A plain int, even from a bool or a NumPy integer."""
    return value if PyLong_CheckExact(value) else int(PyNumber_Index(value))


cdef inline const char* ascii_of(object text, Py_ssize_t* length) except NULL:
    """A string's characters; one that is not ASCII reads as "?", which no notation accepts."""
    if not isinstance(text, str):
        raise TypeError(f"expected str, not {type(text).__name__}")
    if not PyUnicode_IS_ASCII(text):
        length[0] = 1
        return b"?"
    length[0] = PyUnicode_GET_LENGTH(text)
    return <const char*>PyUnicode_DATA(text)


cdef inline str ascii_string(const char* start, const char* end):
    cdef str text = PyUnicode_New(end - start, 127)
    memcpy(PyUnicode_DATA(text), start, end - start)
    return text
