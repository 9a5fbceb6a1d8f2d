"""Types that programs use in their annotations."""

from collections.abc import Iterable, Iterator
from typing import Protocol, SupportsInt, TypeAlias, TypeVar

from chesscore._board.baseboard import BaseBoard
from chesscore._board.board import Board

__all__ = ["BaseBoardT", "BoardT", "ByColor", "IntoSquareSet"]

_Value = TypeVar("_Value")

BaseBoardT = TypeVar("BaseBoardT", bound=BaseBoard)
BoardT = TypeVar("BoardT", bound=Board)
IntoSquareSet: TypeAlias = SupportsInt | Iterable[int]


class ByColor(Protocol[_Value]):
    """A value for each side, indexed by colour."""

    def __getitem__(self, color: bool, /) -> _Value: ...

    def __setitem__(self, color: bool, value: _Value, /) -> None: ...

    def __iter__(self) -> Iterator[_Value]: ...
