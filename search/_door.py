"""For the floors above the search: what users are not offered."""

# mypy: implicit-reexport
# ruff: noqa: F401

from typing import Any

from chesscore.search import _bench as bench
from chesscore.search._alphabeta.stopper import Stopper
from chesscore.search._alphabeta.worker import MAX_DEPTH, MAX_GAME_LENGTH, Worker
from chesscore.search._classical.evaluator import TERMS, Evaluator
from chesscore.search._classical.weights import MAX_WEIGHT, PLAIN_VALUES, Weights
from chesscore.search._compiled import compiled_form
from chesscore.search._evaluate import (
    Evaluation,
    NativeEvaluation,
    engine_build,
    fingerprint,
    native_form,
    resolve,
)
from chesscore.search._network.headers import DATA_FILE, HEADER_SIZE, NETWORK_FILE
from chesscore.search._network.layers import LAYOUT, size_for
from chesscore.search._network.network_file import ONE_BUCKET, Network, network_level
from chesscore.search._request import DEFAULT_OVERHEAD, MAX_MATE, Limits, Request, TablebaseUse
from chesscore.search._result import Line, Result, to_score, unsearched
from chesscore.search._searcher import Searcher, resize, run, tablebase_use
from chesscore.search._turn import BotRequest, Thought, Turn, turn_for


def tuning_build() -> Any:
    """The search's second build, which few programs need."""
    from chesscore.search import _tuning_build

    return _tuning_build
