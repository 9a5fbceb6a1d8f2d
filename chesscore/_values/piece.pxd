cimport cython
from cpython.object cimport PyObject


@cython.no_gc
cdef class Piece:
    cdef object _piece_type
    cdef object _color
    cdef int kind  # 0 until the piece is initialised
    cdef int side
    cdef object __weakref__

cdef PyObject* PIECES[2][7]  # None for type 0

cdef Piece as_piece(object value)


cdef inline object shared_piece(int color, int piece):
    return <object>PIECES[color][piece]


cdef inline char piece_letter(int color, int piece) noexcept nogil:
    cdef const char* letters = b".pnbrqk..PNBRQK"
    return letters[8 * color + piece]


cdef inline int piece_of_letter(char letter) noexcept nogil:
    """The type for a lower-case letter, or 0."""
    if letter == b"n":
        return 2
    if letter == b"b":
        return 3
    if letter == b"r":
        return 4
    if letter == b"q":
        return 5
    if letter == b"k":
        return 6
    return letter == b"p"
