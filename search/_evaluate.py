"""Choosing an evaluation, and splitting its value for one position into terms."""

import functools
import os
import zlib
from collections.abc import Callable
from typing import TypeAlias

from chesscore import Board
from chesscore._explain.positions import playable_copy
from chesscore._io.files import StrPath
from chesscore._jobs.fingerprint import build
from chesscore.search._classical.evaluator import Evaluator
from chesscore.search._classical.weights import Weights
from chesscore.search._network.headers import HEADER_SIZE, NETWORK_FILE
from chesscore.search._network.layers import Layers
from chesscore.search._network.network_file import Network

# A string is "network", "classical", or the path of a file of either kind.
NativeEvaluation: TypeAlias = Weights | Network | StrPath | None
Evaluation: TypeAlias = NativeEvaluation | Callable[[Board], float]

# These two are part of the build, so after an upgrade they keep the marks that journals know.
_BUILT_IN_MARKS = {"network": "network bc11a5cb", "classical": "weights ebad5f14"}


@functools.cache
def _built_in(name: str) -> Weights | Network:
    return Network.load() if name == "network" else Weights.load()


def resolve(evaluation: NativeEvaluation) -> Weights | Network:
    if isinstance(evaluation, Weights | Network):
        return evaluation
    if not isinstance(evaluation, str | os.PathLike | None):
        raise TypeError(
            "the evaluation must be Weights, a Network or a file's path, "
            f"not {type(evaluation).__name__}"
            + (": a function cannot be used here" if callable(evaluation) else "")
        )
    if evaluation is None or evaluation in ("network", "classical"):
        return _built_in(evaluation or "network")
    with open(evaluation, "rb") as file:
        is_network = NETWORK_FILE.opens(file.read(HEADER_SIZE))
    return Network.load(evaluation) if is_network else Weights.load(evaluation)


def fingerprint(evaluation: Weights | Network) -> str:
    """Tells one evaluation from another in a journal, wherever its file lies."""
    kind = "network" if isinstance(evaluation, Network) else "classical"
    if evaluation is _built_in(kind):
        return _BUILT_IN_MARKS[kind]
    if isinstance(evaluation, Network):
        return f"network {evaluation._checksum():08x}"
    return f"weights {zlib.crc32(evaluation._values_as_text().encode()):08x}"


def engine_build() -> str:
    """Tells one build of the engine from another."""
    return build("cli", "perft", "tables")


def native_form(evaluation: Evaluation) -> Evaluator | Layers | Callable[[Board], float]:
    if callable(evaluation):
        return evaluation
    chosen = resolve(evaluation)
    return chosen._layers if isinstance(chosen, Network) else chosen._evaluator


def explain(board: Board, weights: NativeEvaluation = None) -> dict[str, int]:
    """The terms of :func:`evaluate`, which add up to it.

    A network has no terms, so it gets the classical ones, and under ``network`` what it adds.
    """
    board, chosen = playable_copy(board), resolve(weights)
    if isinstance(chosen, Weights):
        return chosen._evaluator.explain(board)
    terms = explain(board, "classical")
    return {**terms, "network": chosen._layers.evaluate(board) - sum(terms.values())}
