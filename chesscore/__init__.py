"""Chess at native speed, under python-chess's names."""

import importlib as _importlib
import typing as _typing

__version__ = "0.2.0"

try:
    _importlib.import_module("chesscore._machine.cpu")  # first: it refuses too old a processor
except ModuleNotFoundError as _error:
    raise ImportError(
        f"chesscore's compiled core is missing from {__path__[0]}. In a clone, build it with "
        "`pip install -e .`; to use an installed copy, start Python outside the clone or with -P."
    ) from _error

from chesscore._board.baseboard import BaseBoard as BaseBoard
from chesscore._board.board import Board as Board
from chesscore._board.board import LegalMoveGenerator as LegalMoveGenerator
from chesscore._board.board import PseudoLegalMoveGenerator as PseudoLegalMoveGenerator
from chesscore._board.hints import *
from chesscore._board.private_helpers import *
from chesscore._explain.moves import explain_move as explain_move
from chesscore._switch import install as install
from chesscore._switch import load_ipython_extension as load_ipython_extension
from chesscore._values.constants import *
from chesscore._values.errors import *
from chesscore._values.geometry import *
from chesscore._values.move import Move as Move
from chesscore._values.outcome import *
from chesscore._values.pickling import publish as _publish
from chesscore._values.piece import Piece as Piece
from chesscore._values.python_tables import *
from chesscore._values.squareset import SquareSet as SquareSet

_SUBMODULES = "batch engine gym jit perft pgn polyglot search svg syzygy tables variant".split()

if _typing.TYPE_CHECKING:
    from chesscore import batch as batch
    from chesscore import engine as engine
    from chesscore import gym as gym
    from chesscore import jit as jit
    from chesscore import perft as perft
    from chesscore import pgn as pgn
    from chesscore import polyglot as polyglot
    from chesscore import search as search
    from chesscore import svg as svg
    from chesscore import syzygy as syzygy
    from chesscore import tables as tables
    from chesscore import variant as variant
else:

    def __getattr__(name):
        """Loads a submodule on first use."""
        if name in _SUBMODULES:
            return _importlib.import_module(f"chesscore.{name}")
        raise AttributeError(f"module 'chesscore' has no attribute {name!r}")


_publish(globals())
