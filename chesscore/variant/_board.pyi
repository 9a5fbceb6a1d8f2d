from collections.abc import Iterator
from typing import Any, ClassVar

from typing_extensions import disjoint_base

from chesscore import Board, Move

@disjoint_base
class VariantBoard(Board):
    __rules__: ClassVar[str]
    _extra: list[Any]
    def _drops(self, to_mask: int, legal: bool) -> Iterator[Move]: ...
    def _drop_squares(self) -> int: ...
    def _allow_castling(self) -> bool: ...
