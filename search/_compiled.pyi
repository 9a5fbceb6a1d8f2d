from typing import TypeVar, final

from chesscore import Board

_Given = TypeVar("_Given")

POSITION_WORDS: int

@final
class CompiledFunction:
    def __call__(self, board: Board) -> float: ...

def compiled_form(evaluation: _Given) -> _Given | CompiledFunction: ...
