"""Positions and games as NumPy arrays, for machine learning."""

from chesscore._values.pickling import publish as _publish
from chesscore.batch._actions import index_to_move, move_to_index
from chesscore.batch._boards import ACTIONS, PLANES, Boards, Step, concatenate
from chesscore.batch._fields import Batch
from chesscore.batch._files import load
from chesscore.batch._games import UNFINISHED, Games, read_moves
from chesscore.batch._loader import Loader

__all__ = [
    "ACTIONS",
    "PLANES",
    "UNFINISHED",
    "Batch",
    "Boards",
    "Games",
    "Loader",
    "Step",
    "concatenate",
    "index_to_move",
    "load",
    "move_to_index",
    "read_moves",
]

_publish(globals())
