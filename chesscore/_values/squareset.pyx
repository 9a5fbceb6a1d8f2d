"""SquareSet: a bitboard that behaves like a set of squares."""

cimport cython

from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject

from chesscore._bitboard cimport TABLES
from chesscore._bits cimport bit, contains, flip_ranks, pop_highest, pop_lowest, popcount
from chesscore._machine.cpython cimport publish_as
from chesscore._values.arguments cimport as_bitboard, as_square
from chesscore._values.integers cimport reused_int

from chesscore._values import pickling

cdef PyObject* spare_mask = NULL


@cython.final
@cython.internal
@cython.freelist(8)
cdef class SquareIterator:
    cdef Bitboard remaining
    cdef bint descending

    def __iter__(self):
        return self

    def __next__(self):
        if not self.remaining:
            raise StopIteration
        return pop_highest(&self.remaining) if self.descending else pop_lowest(&self.remaining)


cdef object iterate_squares(Bitboard squares, bint descending):
    cdef SquareIterator iterator = SquareIterator.__new__(SquareIterator)
    iterator.remaining, iterator.descending = squares, descending
    return iterator


cdef SquareSet square_set(Bitboard squares):
    cdef SquareSet result = SquareSet.__new__(SquareSet)
    result.squares = squares
    return result


cdef Bitboard into_bitboard(object value) except? 0xffffffffffffffff:
    """The squares of a SquareSet, of anything that converts to int, or of an iterable."""
    cdef Bitboard squares = 0
    if isinstance(value, SquareSet):
        return (<SquareSet>value).squares
    if isinstance(value, int):
        return as_bitboard(value)
    if hasattr(value, "__int__") and not getattr(value, "ndim", 0):  # an array is an iterable
        return as_bitboard(int(value))
    for square in value:
        PyErr_CheckSignals()
        squares |= bit(as_square(square))
    return squares


cdef Bitboard shifted(Bitboard squares, object distance, bint upwards) except? 0xffffffffffffffff:
    if distance < 0:
        raise ValueError("negative shift count")
    if distance >= 64:
        return 0
    return squares << as_square(distance) if upwards else squares >> as_square(distance)


@cython.freelist(8)
cdef class SquareSet:
    """A mutable set of squares, from a bitboard or an iterable of squares.

    It has the methods and operators of `set`, iterates from a1 up, shifts and inverts like an
    integer, and converts to one with `int`.
    """

    def __init__(self, squares=0):
        self.squares = into_bitboard(squares)

    @property
    def mask(self):
        """The squares as a bitboard."""
        return reused_int(&spare_mask, self.squares)

    @mask.setter
    def mask(self, value):
        self.squares = as_bitboard(value)

    @classmethod
    def from_square(cls, square):
        """The set of one square."""
        return cls(bit(as_square(square)))

    @classmethod
    def ray(cls, a, b):
        """The whole rank, file or diagonal through two squares; empty if they are not aligned."""
        return cls(TABLES.line[as_square(a)][as_square(b)])

    @classmethod
    def between(cls, a, b):
        """The squares strictly between two squares; empty if they are not aligned."""
        return cls(TABLES.between[as_square(a)][as_square(b)])

    def add(self, square):
        """Adds a square."""
        self.squares |= bit(as_square(square))

    def discard(self, square):
        """Removes a square if it is present."""
        self.squares &= ~bit(as_square(square))

    def remove(self, square):
        """Removes a square. Raises KeyError if it is absent."""
        cdef int index = as_square(square)
        if not contains(self.squares, index):
            raise KeyError(square)
        self.squares ^= bit(index)

    def pop(self):
        """Removes and returns the lowest square. Raises KeyError if there is none."""
        if not self.squares:
            raise KeyError("pop from an empty SquareSet")
        return pop_lowest(&self.squares)

    def clear(self):
        """Removes every square."""
        self.squares = 0

    def copy(self):
        """A new set of the same squares."""
        return square_set(self.squares)

    def isdisjoint(self, other):
        """Whether no square is in both."""
        return self.squares & into_bitboard(other) == 0

    def issubset(self, other):
        """Whether every square is also in `other`."""
        return self.squares & ~into_bitboard(other) == 0

    def issuperset(self, other):
        """Whether every square of `other` is in this set."""
        return ~self.squares & into_bitboard(other) == 0

    def union(self, other):
        """The squares in either."""
        return self | other

    def intersection(self, other):
        """The squares in both."""
        return self & other

    def difference(self, other):
        """The squares that are not in `other`."""
        return self - other

    def symmetric_difference(self, other):
        """The squares in exactly one of the two."""
        return self ^ other

    def update(self, *others):
        """Adds the squares of each argument."""
        for other in others:
            self.squares |= into_bitboard(other)

    def intersection_update(self, *others):
        """Keeps only the squares that are in every argument."""
        for other in others:
            self.squares &= into_bitboard(other)

    def difference_update(self, other):
        """Removes the squares of `other`."""
        self.squares &= ~into_bitboard(other)

    def symmetric_difference_update(self, other):
        """Keeps the squares that are in exactly one of the two."""
        self.squares ^= into_bitboard(other)

    def carry_rippler(self):
        """Iterates over every subset as a bitboard, in increasing order."""
        cdef Bitboard squares = self.squares, subset = 0
        while True:
            PyErr_CheckSignals()
            yield subset
            subset = (subset - squares) & squares
            if not subset:
                return

    def mirror(self):
        """A copy with the ranks reversed."""
        return square_set(flip_ranks(self.squares))

    def tolist(self):
        """64 booleans, from a1 to h8."""
        cdef int square
        return [contains(self.squares, square) for square in range(64)]

    def __contains__(self, square):
        return contains(self.squares, as_square(square))

    def __iter__(self):
        return iterate_squares(self.squares, False)

    def __reversed__(self):
        return iterate_squares(self.squares, True)

    def __len__(self):
        return popcount(self.squares)

    def __bool__(self):
        return self.squares != 0

    def __int__(self):
        return self.squares

    def __index__(self):
        return self.squares

    def __eq__(self, other):
        try:
            return self.squares == into_bitboard(other)
        except (TypeError, ValueError, IndexError):
            return NotImplemented

    def __or__(self, other):
        return square_set(self.squares | into_bitboard(other))

    def __and__(self, other):
        return square_set(self.squares & into_bitboard(other))

    def __sub__(self, other):
        return square_set(self.squares & ~into_bitboard(other))

    def __xor__(self, other):
        return square_set(self.squares ^ into_bitboard(other))

    def __lshift__(self, shift):
        return square_set(shifted(self.squares, shift, True))

    def __rshift__(self, shift):
        return square_set(shifted(self.squares, shift, False))

    def __invert__(self):
        return square_set(~self.squares)

    def __ior__(self, other):
        self.squares |= into_bitboard(other)
        return self

    def __iand__(self, other):
        self.squares &= into_bitboard(other)
        return self

    def __isub__(self, other):
        self.squares &= ~into_bitboard(other)
        return self

    def __ixor__(self, other):
        self.squares ^= into_bitboard(other)
        return self

    def __ilshift__(self, shift):
        self.squares = shifted(self.squares, shift, True)
        return self

    def __irshift__(self, shift):
        self.squares = shifted(self.squares, shift, False)
        return self

    def __repr__(self):
        return f"SquareSet(0x{<object>self.squares:019_X})"

    def __str__(self):
        marks = ["1" if present else "." for present in self.tolist()]
        return "\n".join([" ".join(marks[start:start + 8]) for start in range(56, -1, -8)])

    def _repr_svg_(self):
        from chesscore import svg
        return svg.board(squares=self, size=390)

    def __reduce__(self):
        return pickling.reduction(self, 1, self.squares)

    def __setstate__(self, state):
        named = pickling.python_chess_fields(state)
        self.mask = pickling.restore(self, state, 1, 1)[0] if named is None else named["mask"]


publish_as(SquareSet, "chesscore.SquareSet")
