"""A strong search, evaluations that you own, simple opponents, and UCI."""

import importlib as _importlib
import sys as _sys
import typing as _typing

from chesscore._values.pickling import publish as _publish
from chesscore._values.score import Cp, Mate, MateGiven, PovScore, Score
from chesscore.search._classical.weights import Weights
from chesscore.search._evaluate import explain
from chesscore.search._move_order import MoveOrder
from chesscore.search._network.network_file import Network
from chesscore.search._players.book import Book
from chesscore.search._players.players import PLAYERS, Player, player
from chesscore.search._result import Line, Result
from chesscore.search._review.annotating import Annotated, annotate, annotate_file
from chesscore.search._review.judging import Judgement, Review
from chesscore.search._searcher import Searcher, best_move
from chesscore.search._static import evaluate
from chesscore.search._turn import Turn
from chesscore.search._uci.protocol import serve_uci

if _typing.TYPE_CHECKING:
    from chesscore.search import matches as matches
    from chesscore.search import mcts as mcts
    from chesscore.search import training as training
else:

    def __getattr__(name):
        """Loads a subpackage on first use."""
        if name in {"matches", "mcts", "training"}:
            return _importlib.import_module(f"chesscore.search.{name}")
        raise AttributeError(f"module 'chesscore.search' has no attribute {name!r}")


__all__ = [
    "PLAYERS",
    "Annotated",
    "Book",
    "Cp",
    "Judgement",
    "Line",
    "Mate",
    "MateGiven",
    "MoveOrder",
    "Network",
    "Player",
    "PovScore",
    "Result",
    "Review",
    "Score",
    "Searcher",
    "Turn",
    "Weights",
    "annotate",
    "annotate_file",
    "best_move",
    "evaluate",
    "explain",
    "player",
    "serve_uci",
]

_publish(globals())

# Stored pickles of books, weights and networks name these.
_network_format_1 = Network
for _old in ("_book", "_network_file", "_weights"):
    _sys.modules[f"{__name__}.{_old}"] = _sys.modules[__name__]
