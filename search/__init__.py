"""A strong search, evaluations that you own, simple opponents, and UCI."""

import importlib as _importlib
import typing as _typing

from chesscore._values.pickling import publish as _publish
from chesscore._values.score import Cp, Mate, MateGiven, PovScore, Score
from chesscore.search._classical.weights import Weights
from chesscore.search._evaluate import evaluate, explain
from chesscore.search._network.network_file import Network
from chesscore.search._players.book import Book
from chesscore.search._players.players import PLAYERS, Player, player
from chesscore.search._result import Line, Result
from chesscore.search._searcher import Searcher, best_move
from chesscore.search._uci.protocol import serve_uci

if _typing.TYPE_CHECKING:
    from chesscore.search import matches as matches
    from chesscore.search import training as training
else:

    def __getattr__(name):
        """Loads a subpackage on first use."""
        if name in {"matches", "training"}:
            return _importlib.import_module(f"chesscore.search.{name}")
        raise AttributeError(f"module 'chesscore.search' has no attribute {name!r}")


__all__ = [
    "PLAYERS",
    "Book",
    "Cp",
    "Line",
    "Mate",
    "MateGiven",
    "Network",
    "Player",
    "PovScore",
    "Result",
    "Score",
    "Searcher",
    "Weights",
    "best_move",
    "evaluate",
    "explain",
    "player",
    "serve_uci",
]

_publish(globals())
