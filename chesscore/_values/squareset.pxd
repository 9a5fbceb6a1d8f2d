from chesscore._bits cimport Bitboard


cdef class SquareSet:
    cdef Bitboard squares
    cdef object __weakref__

cdef SquareSet square_set(Bitboard squares)
cdef object iterate_squares(Bitboard squares, bint descending)
cdef Bitboard into_bitboard(object value) except? 0xffffffffffffffff
