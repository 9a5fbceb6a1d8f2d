"""One rating for each side of a tournament, from all its pairings at once."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from chesscore.search.matches._statistics import Score

_ELO = 400 / math.log(10)  # for odds of e to 1


class Rating(NamedTuple):
    """`error` is half the width of the 95% interval, against the anchor or else the average."""

    elo: float
    error: float


def check_anchor(anchor: tuple[str, float] | None, names: Iterable[str]) -> None:
    names = list(names)
    if anchor and anchor[0] not in names:
        raise ValueError(
            f"no side is called {anchor[0]!r}; the anchor is one of {', '.join(names)}"
        )
    if anchor and not math.isfinite(anchor[1]):
        raise ValueError(f"the anchor's rating must be a number, not {anchor[1]}")


def fit_ratings(
    scores: Mapping[tuple[str, str], Score], anchor: tuple[str, float] | None
) -> dict[str, Rating]:
    """The Bradley-Terry model. One more draw in each pairing keeps a clean sweep finite."""
    names = list(dict.fromkeys(name for pairing in scores for name in pairing))
    check_anchor(anchor, names)
    leads = np.array([[(n == first) - (n == second) for n in names] for first, second in scores])
    games = np.array([score.games + 1 for score in scores.values()])
    points = np.array([score.share * score.games + 0.5 for score in scores.values()])
    strengths = np.zeros(len(names))
    for _ in range(100):  # Newton's method, with steps short enough not to overshoot
        expected = 1 / (1 + np.exp(-leads @ strengths))
        response = np.linalg.pinv(leads.T * (games * expected * (1 - expected)) @ leads, 1e-12)
        step = response @ leads.T @ (points - games * expected)
        strengths += step / max(1, abs(step).max())
        if abs(step).max() < 1e-9:
            break
    # Each pairing's own error is carried through, since its games are not independent.
    effects = response @ leads.T * games * [score.share_error for score in scores.values()]
    if anchor:
        fixed = names.index(anchor[0])
        strengths, effects = strengths - strengths[fixed], effects - effects[fixed]
    elos = _ELO * strengths + (anchor[1] if anchor else 0)
    errors = _ELO * np.linalg.norm(effects, axis=1)
    return {
        names[n]: Rating(float(elos[n]), float(errors[n])) for n in np.argsort(-elos, stable=True)
    }
