"""Lichess's measures of winning chances, and of how accurately a side played."""

import math
import statistics
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from chesscore import WHITE, Color
from chesscore._values.score import Mate, PovScore
from chesscore._values.win_rates import lichess_lead

_DECISIVE = 1000  # centipawns; a greater lead, or a mate, counts as no more
# A move's accuracy falls along this curve, with the percentage points that it loses.
_HEIGHT, _DECAY, _FLOOR = 103.1668100711649, 0.04354415386753951, -2.166924740191411


class Accuracy(NamedTuple):
    """Of one move. Its `weight` is how widely the chances swung in the plies up to it."""

    percent: float
    weight: float


def expected_points(score: PovScore, color: Color) -> float:
    """From 0 to 1, as people score with that lead."""
    lead = score.pov(color).score(mate_score=1 << 40)
    return (1 + lichess_lead(max(-_DECISIVE, min(_DECISIVE, lead)))) / 2


def move_accuracies(scores: Sequence[PovScore | None]) -> list[Accuracy | None]:
    """For the move between each two positions; None if it does not count or lacks a score."""
    last = max((ply for ply, score in enumerate(scores) if score), default=0)
    # As on Lichess, the mating move is left out; but not if it is its side's only move.
    if last > 2 and (end := scores[last]) and end.relative == Mate(0):
        last -= 1
    chances = [100 * expected_points(score, WHITE) if score else None for score in scores]
    size, accuracies = max(2, min(8, last // 10)), list[Accuracy | None]([None] * len(scores[1:]))
    for ply in range(last):
        score, before, after = scores[ply], chances[ply], chances[ply + 1]
        if score and before is not None and after is not None:
            lost = before - after if score.turn == WHITE else after - before
            percent = _HEIGHT * math.exp(-_DECAY * lost) + _FLOOR
            stop = max(size, ply + 2)
            window = [chance for chance in chances[stop - size : stop] if chance is not None]
            mean = sum(window) / len(window)
            swing = math.dist(window, [mean] * len(window)) / math.sqrt(len(window))
            accuracies[ply] = Accuracy(max(0.0, min(100.0, percent)), max(0.5, min(12.0, swing)))
    return accuracies


def mean_accuracy(moves: Iterable[Accuracy | None]) -> float | None:
    """Halfway between the weighted mean and the harmonic mean, which one blunder pulls far down."""
    if not (counted := list(filter(None, moves))):
        return None
    percents, weights = zip(*counted, strict=True)
    harmonic = len(percents) / sum(1 / max(1.0, percent) for percent in percents)
    return min(100.0, (statistics.fmean(percents, weights) + harmonic) / 2)
