"""Positions and games as NumPy arrays, for machine learning."""

from chesscore._values.pickling import publish as _publish
from chesscore.batch._actions import index_to_move, move_to_index
from chesscore.batch._boards import Boards, Step
from chesscore.batch._games import UNFINISHED, Games, read_moves
from chesscore.batch._store import ACTIONS, PLANES

__all__ = [
    "ACTIONS",
    "PLANES",
    "UNFINISHED",
    "Boards",
    "Games",
    "Step",
    "index_to_move",
    "move_to_index",
    "read_moves",
]

_publish(globals())
