"""The men that a side holds in crazyhouse."""

from libc.string cimport memset

from chesscore._bits cimport KING, PAWN
from chesscore._machine.cpython cimport publish_as
from chesscore._rules.table cimport MAX_HELD
from chesscore._values.arguments cimport as_piece_type

cdef str SYMBOLS = " pnbrqk"


cdef int put(CrazyhousePocket pocket, int piece) except -1:
    if pocket.counts[piece] >= MAX_HELD:
        raise ValueError(f"a pocket holds at most {MAX_HELD:,} of each type")
    pocket.counts[piece] += 1
    return 0


cdef class CrazyhousePocket:
    """A count for each type of piece, up to 30,000. It starts from lower-case symbols."""

    def __init__(self, symbols=""):
        memset(self.counts, 0, sizeof(self.counts))
        for symbol in symbols:
            if not isinstance(symbol, str) or len(symbol) != 1 or SYMBOLS.find(symbol) < PAWN:
                raise ValueError(f"a pocket holds p, n, b, r, q and k, not {symbol!r}")
            self.add(SYMBOLS.index(symbol))

    def reset(self):
        """Empties it."""
        memset(self.counts, 0, sizeof(self.counts))

    def add(self, piece_type):
        """Puts one in."""
        put(self, as_piece_type(piece_type))

    def remove(self, piece_type):
        """Takes one out. Raises AssertionError, as python-chess does, if there is none."""
        cdef int piece = as_piece_type(piece_type)
        if self.counts[piece] <= 0:
            raise AssertionError(f"cannot remove {SYMBOLS[piece]} from {self!r}")
        self.counts[piece] -= 1

    def count(self, piece_type):
        """How many it has of that type."""
        return self.counts[as_piece_type(piece_type)]

    def copy(self):
        """An independent pocket."""
        cdef CrazyhousePocket pocket = <CrazyhousePocket?>type(self)()
        pocket.counts = self.counts
        return pocket

    def __len__(self):
        return sum(self.counts)

    def __str__(self):
        cdef int piece
        text = ""
        for piece in range(KING, 0, -1):
            if self.counts[piece]:
                text += SYMBOLS[piece:piece + 1] * self.counts[piece]
        return text

    def __repr__(self):
        return f"CrazyhousePocket({str(self)!r})"

    def __reduce__(self):
        return type(self), (str(self),), getattr(self, "__dict__", None)

    def __setstate__(self, dict state not None):
        for name, value in state.items():
            if name == "_pieces":  # python-chess's counts
                held = zip(SYMBOLS[1:], value[1:], strict=True)
                symbols = "".join([symbol * min(count, MAX_HELD + 1) for symbol, count in held])
                CrazyhousePocket.__init__(self, symbols)
            else:
                setattr(self, name, value)


def split_pockets(str fen not None):
    """A FEN without its pockets, and those.

    They follow the pieces in brackets, or as a rank. XBoard writes a dash for empty ones.
    """
    cdef list pockets = [new_pocket(), new_pocket()]
    cdef Py_ssize_t start = 0, end, slashes = 0
    cdef Py_UCS4 letter = 0
    cdef int piece
    for letter in fen:
        slashes += letter == "/"
        if letter == "[" or slashes == 8 or slashes and letter.isspace():
            break
        start += 1
    if letter != "[" and slashes != 8:
        return fen, pockets
    end = start + 1
    while end < len(fen) and not fen[end].isspace():
        end += 1
    cdef bint is_closed = letter == "[" and fen[end - 1] == "]"
    if letter == "[" and not is_closed:
        raise ValueError(f"the pockets of a crazyhouse fen have no closing bracket: {fen!r}")
    cdef str held = fen[start + 1:end - is_closed]
    for letter in "" if held == "-" else held:
        piece = SYMBOLS.find(chr(<int>letter | 32)) if letter.isalpha() else 0
        if piece < PAWN:
            raise ValueError(f"invalid piece {letter!r} in the pockets of the fen {fen!r}")
        put(pockets[<int>letter < 97], piece)
    return fen[:start] + fen[end:], pockets


publish_as(CrazyhousePocket, "chesscore.variant.CrazyhousePocket")
