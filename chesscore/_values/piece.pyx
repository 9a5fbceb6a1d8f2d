"""Piece: a type and a colour."""

cimport cython
from cpython.object cimport PyObject_GenericSetAttr
from cpython.ref cimport Py_INCREF

from chesscore._bits cimport KING, PAWN
from chesscore._machine.cpython cimport (
    PyMemberDef,
    add_slot,
    allow_patches,
    make_immortal,
    publish_as,
)
from chesscore._values.arguments cimport as_color, as_piece_type

from chesscore._values import pickling
from chesscore._values.constants import UNICODE_PIECE_SYMBOLS


@cython.no_gc
cdef class Piece:
    """A piece of one type and colour.

    Pieces that a board hands out are shared and frozen. One that you construct or copy is yours,
    and its fields can be assigned.
    """

    __match_args__ = ("piece_type", "color")

    def __init__(self, piece_type, color):
        cdef int kind = as_piece_type(piece_type), side = as_color(color)
        if <PyObject*>self == PIECES[self.side][self.kind]:
            raise AttributeError("a board's pieces are shared; change copy.copy(piece) instead")
        self.kind, self.side = kind, side
        self._piece_type, self._color = kind, side != 0

    def __setattr__(self, name, value):
        if name == "piece_type":
            Piece.__init__(self, value, self.side)
        elif name == "color" and self.kind:
            Piece.__init__(self, self.kind, value)
        elif name == "color":  # a subclass's __init__ may set the colour first
            self.side = as_color(value)
            self._color = self.side != 0
        else:
            PyObject_GenericSetAttr(self, name, value)

    @classmethod
    def from_symbol(cls, symbol):
        """The piece for a FEN letter: upper case is White. Raises ValueError for other text."""
        piece = BY_SYMBOL.get(symbol)
        if piece is None:
            raise ValueError(f"invalid piece symbol {symbol!r}: expected one of PNBRQK or pnbrqk")
        return cls(piece.piece_type, piece.color)

    def symbol(self):
        """The FEN letter: one of ``PNBRQK`` for White, ``pnbrqk`` for Black."""
        return chr(piece_letter(self.side, self.kind))

    def unicode_symbol(self, *, bint invert_color=False):
        """The Unicode figurine; `invert_color` suits light text on a dark background."""
        return UNICODE_PIECE_SYMBOLS[chr(piece_letter(self.side ^ invert_color, self.kind))]

    def __eq__(self, other):
        if isinstance(other, Piece):
            return self.kind == (<Piece>other).kind and self.side == (<Piece>other).side
        if other is None or not is_foreign_piece(other):
            return NotImplemented
        return self._piece_type == other.piece_type and self._color == other.color

    def __hash__(self):
        return self.kind + (-1 if self.side else 5)

    def __repr__(self):
        return f"Piece.from_symbol({self.symbol()!r})"

    def __str__(self):
        return self.symbol()

    def _repr_svg_(self):
        from chesscore import svg
        return svg.piece(self, size=45)

    def __reduce__(self):
        return pickling.reduction(self, 1, self._piece_type, self._color)

    def __setstate__(self, state):
        if isinstance(state, dict):  # python-chess 1
            state = [state["piece_type"], state["color"]]
        elif not isinstance(state, list):  # a list is python-chess 2
            state = pickling.restore(self, state, 1, 2)
        Piece.__init__(self, *state)


cdef bint is_foreign_piece(object value) except -1:
    return hasattr(value, "piece_type") and hasattr(value, "color")


cdef Piece as_piece(object value):
    """Takes python-chess's pieces too, by their fields."""
    if isinstance(value, Piece) and (<Piece>value).kind:
        return <Piece>value
    if not is_foreign_piece(value):
        raise TypeError(f"expected a Piece, not {type(value).__name__}")
    return Piece(value.piece_type, value.color)


cdef dict BY_SYMBOL = {}
cdef PyMemberDef SLOTS[2]


cdef int prepare_class() except -1:
    cdef Piece piece
    cdef int color, kind
    for color in range(2):
        PIECES[color][0] = <PyObject*>None
        for kind in range(PAWN, KING + 1):
            piece = Piece(kind, color)
            Py_INCREF(piece)
            make_immortal(piece)
            PIECES[color][kind] = <PyObject*>piece
            BY_SYMBOL[piece.symbol()] = piece
    add_slot(piece, piece._piece_type, &SLOTS[0], "piece_type", "PAWN to KING.")
    add_slot(piece, piece._color, &SLOTS[1], "color", "WHITE or BLACK.")
    publish_as(Piece, "chesscore.Piece")
    allow_patches(Piece)
    return 0


prepare_class()
