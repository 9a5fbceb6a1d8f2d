from typing import Self, final

from chesscore import Board

SHAPE: dict[str, int]

def size_for(width: int) -> int: ...

@final
class Layers:
    def __new__(cls, width: int, weights: bytes, kernel: object) -> Self: ...
    def evaluate(self, board: Board) -> int: ...
