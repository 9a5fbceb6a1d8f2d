"""Texel's method: fitting the classical weights so that they predict how games end."""

import operator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chesscore._io.extras import import_extra
from chesscore._io.files import StrPath, as_paths
from chesscore._jobs.running import Progress
from chesscore._machine.ranges import check_range
from chesscore.search._door import (
    DATA_FILE,
    HEADER_SIZE,
    MAX_WEIGHT,
    NETWORK_FILE,
    TERMS,
    Evaluator,
    Weights,
)
from chesscore.search.training._data import Paths
from chesscore.search.training._samples import fill_features
from chesscore.search.training._sources import Blocks, Examples, check_enough, from_pgn

Doubles = NDArray[np.float64]

_LOOKAHEAD = 0.9
_RESULT_SHARE = 0.2
_CHUNK = 8192
_LEFT_ALONE = ["king_chase"]  # it shows the way to a mate in games that are won whatever it says
_HELD_OUT_SHARE = 0.05
# The squared error that moving one weight by a centipawn must save. It keeps weights that the
# data says little about near where they started.
_STIFFNESS = 1e-4


@dataclass(frozen=True)
class Tuning:
    """Fitted weights, and the mean squared error on held-out positions before and after."""

    weights: Weights
    positions: int
    loss_before: float
    loss_after: float


class _Features:
    """The evaluation is linear in its weights, so each position is one sparse row."""

    def __init__(self, examples: Examples, evaluator: Evaluator) -> None:
        sparse = import_extra("scipy.sparse", "tune")
        self.targets = examples.targets
        self.blends = np.zeros((len(examples), 2), np.float32)
        parts = []
        for first in range(0, len(examples), _CHUNK):
            records = examples.records[first : first + _CHUNK]
            counts = np.zeros((len(records), sum(size for _, size, _ in TERMS)), np.float32)
            blends = self.blends[first : first + _CHUNK]
            fill_features(evaluator, records.view(np.uint8), counts, blends)
            parts.append(sparse.csr_array(counts))
        self.counts = sparse.vstack(parts, format="csr")

    def scores(self, pairs: Doubles) -> Any:
        return np.einsum("ij,ij->i", self.counts @ pairs.astype(np.float32), self.blends)

    def chances(self, pairs: Doubles, scale: float) -> Any:
        return 0.5 + 0.5 * np.tanh(self.scores(pairs) / np.float32(2 * scale))

    def loss(self, pairs: Doubles, scale: float) -> float:
        return float(np.square(self.chances(pairs, scale) - self.targets).mean(dtype=np.float64))

    def error_and_slopes(self, pairs: Doubles, scale: float) -> tuple[float, Doubles]:
        chances = self.chances(pairs, scale)
        errors = chances - self.targets
        slopes = errors * chances * (1 - chances) * np.float32(2 / scale)
        total = np.square(errors).sum(dtype=np.float64)
        return float(total), self.counts.T @ (slopes[:, None] * self.blends)


def _read(path: StrPath, most: int, encoding: str | None, pieces: str | None) -> Examples:
    with open(path, "rb") as file:
        start = file.read(HEADER_SIZE)
    if not DATA_FILE.opens(start) and not NETWORK_FILE.opens(start):
        return from_pgn(path, most, encoding, pieces)
    blocks = Blocks([path], _LOOKAHEAD, _RESULT_SHARE)
    numbers = np.concatenate([blocks.held_out, blocks.training])
    return blocks.read(numbers[: -(-most // blocks.size)])[:most]


def _as_pairs(weights: Weights) -> Doubles:
    given = weights._pairs()
    terms = [given.get(name, [(0, 0)] * size) for name, size, _ in TERMS]
    return np.concatenate(terms, dtype=np.float64)


class _Unknowns:
    """The numbers that were given. One may stand for several weights, or for both phases."""

    def __init__(self, start: Weights) -> None:
        self.start = start
        self.names = [""]  # by number, from 1; the weights that were not given have number 0

        def numbered(_: int, name: str) -> int:
            self.names.append(name)
            return len(self.names) - 1

        self.numbers = _as_pairs(start._changed(numbered)).astype(np.intp)

    def gathered(self, pairs: Doubles) -> Doubles:
        """The sum over each number's weights."""
        return np.bincount(self.numbers.ravel(), pairs.ravel(), len(self.names)).astype(np.float64)

    def moved_by(self, changes: Doubles) -> Weights:
        each = iter(changes[1:].tolist())
        return self.start._changed(
            lambda value, _: max(-MAX_WEIGHT, min(MAX_WEIGHT, round(value + next(each))))
        )


def tune(
    data: Paths,
    *,
    start: Weights | None = None,
    positions: int = 1_000_000,
    iterations: int = 100,
    encoding: str | None = None,
    pieces: str | None = None,
    progress: Progress | None = None,
) -> Tuning:
    """Fits classical weights to self-play data or PGN files. Needs the ``tune`` extra.

    It fits exactly the numbers that `start` was given, by default all the built-in weights. It uses
    at most `positions`, shared equally among the files; a million take about 1 GB. Raises
    ValueError for a file that it cannot use.
    """
    optimize = import_extra("scipy.optimize", "tune")
    check_range("iterations", iterations)
    check_enough(operator.index(positions))
    paths, start = as_paths(data), Weights.load() if start is None else start
    if not isinstance(start, Weights):
        raise TypeError(f"start must be Weights, not {type(start).__name__}")
    share = -(-positions // len(paths))
    examples = Examples.join(_read(path, share, encoding, pieces) for path in paths)
    check_enough(len(examples))
    split = round(_HELD_OUT_SHARE * len(examples))
    held_out = _Features(examples[:split], start._evaluator)
    fitted = _Features(examples[split:], start._evaluator)

    # The curve from scores to results is fitted first, so that a pawn keeps its worth.
    begun = _as_pairs(start)
    scale = optimize.minimize_scalar(
        lambda scale: fitted.loss(begun, scale), bounds=(50, 1000), options={"xatol": 1}
    ).x
    # Each weight moves in steps that matter equally, or the common ones would set the pace.
    curvature = fitted.counts.power(2).T @ np.square(fitted.blends) * (0.2 / scale) ** 2
    unknowns = _Unknowns(start)
    steps = 1 / np.sqrt(unknowns.gathered(curvature) + _STIFFNESS)
    steps[[not name or name in _LEFT_ALONE for name in unknowns.names]] = 0

    def objective(point: Doubles) -> tuple[float, Doubles]:
        moved = point * steps
        error, slopes = fitted.error_and_slopes(begun + moved[unknowns.numbers], scale)
        penalty = _STIFFNESS * moved
        return error + float(penalty @ moved), (unknowns.gathered(slopes) + 2 * penalty) * steps

    done = iter(range(1, iterations + 2))
    found = optimize.minimize(
        objective,
        np.zeros(steps.size),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": iterations},
        callback=lambda _: progress and progress(next(done), iterations),
    )
    weights = unknowns.moved_by(found.x * steps)
    losses = (held_out.loss(pairs, scale) for pairs in (begun, _as_pairs(weights)))
    return Tuning(weights, len(examples), *losses)
