from collections.abc import Iterable

from chesscore import Board
from chesscore.pgn._nodes import Node

def comment_token(comments: str | Iterable[str]) -> str: ...
def tokens_after(
    start: Node, board: Board, node_type: type, comments: bool, variations: bool
) -> list[str] | None: ...
