"""The published curves from a score to the chances of winning."""

import math
from typing import Literal, NamedTuple, TypeAlias

WdlModel: TypeAlias = Literal[
    "sf", "sf19", "sf18", "sf17.1", "sf17", "sf16.1", "sf16", "sf15.1", "sf15", "sf14", "sf12",
    "lichess",
]  # fmt: skip
_Cubic: TypeAlias = tuple[float, float, float, float]

_LICHESS_SLOPE = 0.00368208  # from Lichess's accuracy formula


class _Curve(NamedTuple):
    """A logistic curve, whose midpoint and spread are cubics in the stage of the game."""

    stage: Literal["ply", "move", "material"]
    pawn: int | None  # the engine's own units in 100 centipawns; None for the midpoint
    ceiling: int
    midpoint: _Cubic
    spread: _Cubic


# Each is the model of the Stockfish release that it is named after.
# fmt: off
_CURVES = {
    "sf12": _Curve("ply", 100, 1000,
        (-8.24404295, 64.23892342, -95.73056462, 153.86478679),
        (-3.37154371, 28.44489198, -56.67657741, 72.05858751)),
    "sf14": _Curve("ply", 100, 2000,
        (-3.68389304, 30.07065921, -60.52878723, 149.53378557),
        (-2.0181857, 15.85685038, -29.83452023, 47.59078827)),
    "sf15": _Curve("ply", 100, 2000,
        (-0.11720246, 0.594729104, 11.2065546, 122.606222),
        (-1.79066759, 11.30759193, -17.43677612, 36.47147479)),
    "sf15.1": _Curve("ply", 361, 4000,
        (-0.58270499, 2.68512549, 15.24638015, 344.49745382),
        (-2.65734562, 15.96509799, -20.69040836, 73.61029937)),
    "sf16": _Curve("ply", 328, 4000,
        (0.38036525, -2.8201507, 23.17882135, 307.36768407),
        (-2.29434733, 13.27689788, -14.26828904, 63.4531833)),
    "sf16.1": _Curve("move", 356, 4000,
        (-1.06249702, 7.42016937, 0.89425629, 348.60356174),
        (-5.3312219, 39.57831533, -90.84473771, 123.40620748)),
    "sf17": _Curve("material", None, 4000,
        (-37.45051876, 121.19101539, -132.78783573, 420.70576692),
        (90.26261072, -137.26549898, 71.1013054, 51.35259597)),
    "sf17.1": _Curve("material", None, 4000,
        (-13.50030198, 40.92780883, -36.82753545, 386.8300407),
        (96.53354896, -165.79058388, 90.89679019, 49.29561889)),
    "sf18": _Curve("material", None, 4000,
        (-72.32565836, 185.93832038, -144.58862193, 416.44950446),
        (83.86794042, -136.06112997, 69.98820887, 47.62901433)),
    # Only the ratio of spread to midpoint matters here. Each rounded result of python-chess's
    # bounds that ratio, and these are the cubics that keep farthest inside all the bounds.
    "sf19": _Curve("material", None, 4000,
        (-134.616764, 347.79654, -316.10572, 400),
        (6.583546, 12.540892, -26.952641, 67.028352)),
}
# fmt: on
_CURVES["sf"] = _CURVES["sf19"]


def lichess_lead(centipawns: int) -> float:
    """The share of wins less that of losses."""
    return math.tanh(_LICHESS_SLOPE * centipawns / 2)


def lichess_wins(centipawns: int) -> int:
    """Out of a thousand."""
    return round(500 + 500 * lichess_lead(centipawns))


def stockfish_wins(model: str, centipawns: int, ply: int, material: int) -> int:
    """Out of a thousand. A release that is not listed gets the latest curve."""
    curve = _CURVES.get(model, _CURVES["sf"])
    stage = {
        "ply": min(max(ply, 0), 240) / 64,
        "move": min(max(ply // 2 + 1, 8), 120) / 32,
        "material": min(max(material, 17), 78) / 58,
    }[curve.stage]
    midpoint, spread = (
        ((a * stage + b) * stage + c) * stage + d for a, b, c, d in (curve.midpoint, curve.spread)
    )
    lead = max(-curve.ceiling, min(curve.ceiling, centipawns * (curve.pawn or midpoint) / 100))
    return int(0.5 + 1000 / (1 + math.exp((midpoint - lead) / spread)))
