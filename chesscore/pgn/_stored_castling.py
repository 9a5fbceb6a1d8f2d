"""Pickled games of antichess and racing kings, in which python-chess and 0.1 let a side castle."""

from functools import partial
from typing import Any

from chesscore.pgn._headers import Headers
from chesscore.pgn._nodes import Node


def _board_with_castling(headers: Headers) -> Any:
    board: Any = type(headers).board(headers)
    if board.uci_variant != "chess":
        board._allow_castling()
    return board


def _has_castled(game: Node, start: Any) -> bool:
    pending = [(node, start) for node in game.variations]
    while pending:
        node, before = pending.pop()
        if node.move and before.is_castling(node.move):
            return True
        after = before.copy(stack=False)
        after.push(node.move)
        if after.castling_rights:
            pending += [(child, after) for child in node.variations]
    return False


def keep_castling(node: Node) -> None:
    """Makes such a game's boards follow the rules that it was played by."""
    headers = vars(node).get("headers")
    if not (isinstance(headers, Headers) and "Variant" in headers and "FEN" in headers):
        return
    try:
        start: Any = headers.board()
        may_have_castled = start.uci_variant != "chess" and start._allow_castling()
        if may_have_castled and _has_castled(node, start):
            vars(headers)["board"] = partial(_board_with_castling, headers)
    except ValueError:
        pass  # a game with a bad tag or move still opens, and says so when it is played through
