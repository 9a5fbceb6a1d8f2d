"""Chess at native speed, under python-chess's names."""

import importlib as _importlib
import typing as _typing

__version__ = "0.1.0"

try:
    from chesscore._baseboard import BaseBoard as BaseBoard
except ModuleNotFoundError as _error:
    raise ImportError(
        f"chesscore's compiled core is missing from {__path__[0]}. In a clone, build it with "
        "`pip install -e .`; to use an installed copy, start Python outside the clone or with -P."
    ) from _error

from chesscore._board import Board as Board
from chesscore._board import LegalMoveGenerator as LegalMoveGenerator
from chesscore._board import PseudoLegalMoveGenerator as PseudoLegalMoveGenerator
from chesscore._constants import *
from chesscore._errors import *
from chesscore._explanations import explain_move as explain_move
from chesscore._geometry import *
from chesscore._hints import *
from chesscore._move import Move as Move
from chesscore._outcome import *
from chesscore._pickling import publish as _publish
from chesscore._piece import Piece as Piece
from chesscore._squareset import SquareSet as SquareSet
from chesscore._tables import *

if _typing.TYPE_CHECKING:
    from chesscore import batch as batch
    from chesscore import engine as engine
    from chesscore import perft as perft
    from chesscore import pgn as pgn
    from chesscore import polyglot as polyglot
    from chesscore import search as search
    from chesscore import svg as svg
    from chesscore import variant as variant
else:

    def __getattr__(name):
        """Loads a submodule on first use."""
        if name in {"batch", "engine", "perft", "pgn", "polyglot", "search", "svg", "variant"}:
            return _importlib.import_module(f"chesscore.{name}")
        raise AttributeError(f"module 'chesscore' has no attribute {name!r}")


_publish(globals())
