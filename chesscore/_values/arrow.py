"""Arrows and circles, as PGN comments record them and pictures draw them."""

from dataclasses import dataclass, field
from typing import Self

from chesscore._values.constants import Square
from chesscore._values.geometry import parse_square, square_name

_COLORS = {"R": "red", "Y": "yellow", "B": "blue", "G": "green"}


@dataclass(unsafe_hash=True, repr=False)
class Arrow:
    """An arrow between two squares, or a circle if they are the same."""

    __module__ = "chesscore.pgn"

    tail: Square
    head: Square
    color: str = field(default="green", kw_only=True)

    @classmethod
    def from_pgn(cls, pgn: str) -> Self:
        """Parses text like ``Ga1`` or ``Ya2h2``; the colour is optional. Raises ValueError."""
        squares = pgn[1:] if pgn[:1] in _COLORS else pgn
        tail = parse_square(squares[:2])
        head = parse_square(squares[2:]) if squares[2:] else tail
        return cls(tail, head, color=_COLORS.get(pgn[0], "green"))

    def pgn(self) -> str:
        """The inverse of `from_pgn`. A colour that PGN lacks becomes green."""
        letter = self.color[0].upper() if self.color in _COLORS.values() else "G"
        head = "" if self.head == self.tail else square_name(self.head)
        return f"{letter}{square_name(self.tail)}{head}"

    def __str__(self) -> str:
        return self.pgn()

    def __repr__(self) -> str:
        tail, head = (square_name(square).upper() for square in (self.tail, self.head))
        return f"Arrow({tail}, {head}, color={self.color!r})"


def as_arrow(arrow: Arrow | tuple[Square, Square]) -> Arrow:
    return Arrow(*arrow) if isinstance(arrow, tuple | list) else arrow
