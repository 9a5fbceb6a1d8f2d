"""The weaker levels of the full search."""

import dataclasses
import random

from chesscore.search._door import Line, Request, Result, Searcher, run


@dataclasses.dataclass(frozen=True)
class _Handicap:
    """The best `lines` are found, and each one's score is blurred by about `blur` centipawns."""

    depth: int | None = None
    nodes: int | None = None
    lines: int = 1
    blur: int = 0


_HANDICAPS = [
    _Handicap(depth=1, lines=256, blur=300),
    _Handicap(depth=1, lines=256, blur=145),
    _Handicap(depth=1, lines=8, blur=90),
    _Handicap(depth=2, lines=4, blur=47),
    _Handicap(depth=4, lines=3, blur=40),
    _Handicap(nodes=1_400),
    _Handicap(nodes=4_300),
    _Handicap(nodes=16_000),
    _Handicap(nodes=58_000),
    _Handicap(),
]
MAX_LEVEL = len(_HANDICAPS)


def search_at_level(searcher: Searcher, request: Request, level: int, rng: random.Random) -> Result:
    """The request's own limits still hold."""
    handicap = _HANDICAPS[level - 1]
    request.restrict(handicap.depth, handicap.nodes)
    if not handicap.blur:
        return run(searcher, request)

    def appeal(line: Line) -> float:
        return line.score.relative.score(mate_score=100_000) + rng.gauss(0, handicap.blur)

    shown, report = request.multipv, request.callback
    request.multipv, request.callback = min(max(shown, handicap.lines), len(request.moves)), None
    result = run(searcher, request)
    lines = sorted(result.lines, key=appeal, reverse=True)[:shown]
    result, request.callback = dataclasses.replace(result, lines=lines), report
    request.report(result)
    return result
