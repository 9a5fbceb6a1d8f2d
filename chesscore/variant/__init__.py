"""Looking a variant up by name, for programs that build even a standard board that way."""

from typing import NoReturn

from chesscore import Board

__all__ = ["VARIANTS", "find_variant"]

VARIANTS: list[type[Board]] = [Board]

_ONLY_STANDARD = "chesscore plays only standard chess, and Chess960 through Board(chess960=True)"


def find_variant(name: str) -> type[Board]:
    """`Board`, for any name of standard chess. Raises ValueError for other variants."""
    if name.lower() in (alias.lower() for alias in Board.aliases):
        return Board
    raise ValueError(f"unsupported variant: {name}; {_ONLY_STANDARD}")


def __getattr__(name: str) -> NoReturn:
    raise AttributeError(f"chesscore.variant has no {name}: {_ONLY_STANDARD}")
