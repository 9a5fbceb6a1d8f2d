"""Elo and the sequential test, from pairs of games that share an opening."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

_PAIR_SCORES = (0, 0.25, 0.5, 0.75, 1)
_Z_95 = NormalDist().inv_cdf(0.975)
_NORMALISED_ELO = 800 / math.log(10) / math.sqrt(2)  # for a pair's lead of one standard deviation
_TRACE = 1e-3  # stands in for a count of zero, so that every outcome stays possible


def elo_of(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def _moments(weights: Sequence[float]) -> tuple[float, float]:
    """A pair's mean score and its standard deviation."""
    shares = [(weight / sum(weights), s) for weight, s in zip(weights, _PAIR_SCORES, strict=True)]
    mean = sum(share * score for share, score in shares)
    return mean, math.sqrt(sum(share * (score - mean) ** 2 for share, score in shares))


@dataclass(frozen=True)
class Score:
    """One side's results against another. `pairs` counts those worth 0, ½, 1, 1½ and 2 points."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    pairs: tuple[int, ...] = (0, 0, 0, 0, 0)

    @property
    def games(self) -> int:
        """The games played."""
        return 2 * sum(self.pairs)

    @property
    def share(self) -> float:
        """The points won for each game, from 0 to 1."""
        return _moments(self.pairs)[0] if self.games else 0.5

    @property
    def share_error(self) -> float:
        """Half the width of `share`'s 95% interval.

        A few pairs, or many alike, say little about the spread. So it also allows for an outcome
        that is just rare enough to have been missed.
        """
        if not self.games:
            return 0.5
        pairs, (mean, deviation) = sum(self.pairs), _moments(self.pairs)
        unseen = 1 - math.pow(0.05, 1 / pairs)
        return max(_Z_95 * deviation / math.sqrt(pairs), unseen * max(mean, 1 - mean))

    @property
    def elo(self) -> float:
        """The rating lead that `share` implies; infinite after only wins or only losses."""
        return elo_of(self.share)

    @property
    def elo_bounds(self) -> tuple[float, float]:
        """The 95% interval of `elo`."""
        return elo_of(self.share - self.share_error), elo_of(self.share + self.share_error)

    @property
    def superiority(self) -> float:
        """The likelihood that this side is the stronger."""
        lead = self.share - 0.5
        return NormalDist().cdf(_Z_95 * lead / self.share_error)

    def with_pair(self, first: float, second: float) -> "Score":
        """This score and two more games, each worth 0, 0.5 or 1."""
        points, kind = [first, second], round(2 * (first + second))
        return Score(
            self.wins + points.count(1),
            self.draws + points.count(0.5),
            self.losses + points.count(0),
            tuple(count + (index == kind) for index, count in enumerate(self.pairs)),
        )


def _tilted(shares: Sequence[float], offsets: Sequence[float]) -> list[float]:
    """The likeliest distribution, given these observed shares, in which the offsets average 0."""
    terms = list(zip(shares, offsets, strict=True))
    low, high = -1 / max(offsets), -1 / min(offsets)
    for _ in range(45):
        tilt = (low + high) / 2
        if sum(share * offset / (1 + tilt * offset) for share, offset in terms) > 0:
            low = tilt
        else:
            high = tilt
    return [share / (1 + tilt * offset) for share, offset in terms]


def _fit_logistic(shares: Sequence[float], elo: float) -> list[float]:
    expected = 1 / (1 + 10 ** (-elo / 400))
    return _tilted(shares, [score - expected for score in _PAIR_SCORES])


def _fit_normalised(shares: Sequence[float], elo: float) -> list[float]:
    """The constraint involves the deviation, so it is linearised until the fit settles."""
    lead, fitted = elo / _NORMALISED_ELO, [0.2] * 5
    for _ in range(10):
        mean, deviation = _moments(fitted)
        offsets = [
            score - 0.5 - lead * deviation * (1 + ((score - mean) / deviation) ** 2) / 2
            for score in _PAIR_SCORES
        ]
        if not min(offsets) < 0 < max(offsets):
            break
        previous, fitted = fitted, _tilted(shares, offsets)
        if math.dist(previous, fitted) < 1e-8:
            break
    return fitted


_MODELS: dict[str, Callable[[Sequence[float], float], list[float]]] = {
    "normalized": _fit_normalised,
    "logistic": _fit_logistic,
}
_LARGEST_BOUND = 200


@dataclass(frozen=True)
class Sprt:
    """A sequential test of whether a lead is `elo1` (H1) or only `elo0` (H0).

    `alpha` is the chance of accepting H1 wrongly, and `beta` of H0. The bounds are in
    ``normalized`` Elo, as fishtest's are, or with `model` in plain ``logistic`` Elo.
    """

    elo0: float = 0.0
    elo1: float = 5.0
    alpha: float = 0.05
    beta: float = 0.05
    model: str = "normalized"

    def __post_init__(self) -> None:
        if not -_LARGEST_BOUND <= self.elo0 < self.elo1 <= _LARGEST_BOUND:
            raise ValueError(f"elo0 must be below elo1, and both within ±{_LARGEST_BOUND}")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise ValueError("alpha and beta must be between 0 and 0.5")
        if self.model not in _MODELS:
            raise ValueError(f"model must be {' or '.join(_MODELS)}, not {self.model!r}")

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which H0 and H1 are accepted."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, score: Score) -> float:
        """The generalised log-likelihood ratio of H1 to H0."""
        counts = [count or _TRACE for count in score.pairs]
        shares = [count / sum(counts) for count in counts]
        null, alternative = (_MODELS[self.model](shares, elo) for elo in (self.elo0, self.elo1))
        ratios = zip(counts, alternative, null, strict=True)
        return sum(count * math.log(one / other) for count, one, other in ratios)

    def verdict(self, score: Score) -> str | None:
        """``H0``, ``H1``, or None while the test goes on."""
        llr, (lower, upper) = self.llr(score), self.bounds
        return "H1" if llr >= upper else "H0" if llr <= lower else None
