from collections.abc import Mapping, Sequence
from typing import Self

from typing_extensions import disjoint_base

from chesscore import Board

TERMS: tuple[tuple[str, int, str], ...]

@disjoint_base
class Evaluator:
    def __new__(
        cls, terms: Mapping[str, Sequence[tuple[int, int]]], endgame_below: int = 0
    ) -> Self: ...
    def explain(self, board: Board) -> dict[str, int]: ...
