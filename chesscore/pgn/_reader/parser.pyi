from collections.abc import Callable, Container
from typing import Any, Self

from typing_extensions import disjoint_base

from chesscore import Board, Move
from chesscore.pgn._reader.splitting import Block
from chesscore.pgn._tree import ChildNode, GameNode
from chesscore.pgn._visitor import BaseVisitor

@disjoint_base
class TreeBuilder:
    variation_stack: list[GameNode]
    starting_comments: list[str]
    starting_nags: set[int]
    in_variation: bool
    def visit_move(self, board: Board, move: Move) -> None: ...
    def visit_comment(self, comment: str | list[str]) -> None: ...
    def visit_nag(self, nag: int) -> None: ...
    def begin_variation(self) -> None: ...
    def end_variation(self) -> None: ...

@disjoint_base
class Movetext:
    def __new__(
        cls,
        block: Block,
        index: int,
        visitor: BaseVisitor[Any],
        board: Board,
        node_type: type[ChildNode] | None,
    ) -> Self: ...
    def walk(self, semicolons: bool = False) -> None: ...

def read_tags(
    block: Block,
    index: int,
    report: Callable[[Exception], object] | None = None,
    wanted: Container[str] | None = None,
    tags: dict[str, str] | None = None,
) -> dict[str, str]: ...
def locate(block: Block, index: int) -> str: ...
