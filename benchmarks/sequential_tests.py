"""Sequential tests of the search against itself with one part taken away."""

import dataclasses
import sys

import harness
from techniques import NODES, without

from chesscore.search import Result, Searcher, matches
from chesscore.search._request import Request

SPRT = matches.Sprt(0, 20)
FIXED_NODES = matches.Control(nodes=NODES)
CLOCK = matches.Control(0.5, 0.005)
VERDICTS = {"H1": "gains", "H0": "no gain shown", None: "none yet"}


class EvenPace(Searcher):
    """Spends a typical move's time on every move, however easy or hard."""

    def __init__(self) -> None:
        super().__init__(hash_mb=2)

    def _run(self, request: Request) -> Result:
        allowance = min(request.limits.plan())
        request.limits = dataclasses.replace(request.limits, clock=None, time=allowance)
        request.start_clock()
        return super()._run(request)


# The side that lacks the part, and the limits for both sides.
TESTS = {
    "futility margins": (without("USE_FUTILITY"), FIXED_NODES),
    "correction history": (without("USE_CORRECTION"), FIXED_NODES),
    "threats": (without("USE_THREATS"), FIXED_NODES),
    "time management": (matches.Side(f"{__file__}:EvenPace"), CLOCK),
}


def main() -> None:
    parser = harness.match_parser(__doc__, rounds=5000)
    parser.add_argument("--only", choices=TESTS, action="append")
    options, rows = parser.parse_args(), []
    for name in options.only or TESTS:
        lesser, control = TESTS[name]
        standings = matches.play(
            [without(), lesser],
            2 * options.rounds,
            control=control,
            openings=harness.data_file(harness.OPENINGS),
            adjudication=matches.Adjudication(),
            sprt=SPRT,
            concurrency=2,
            journal=harness.journal(options.journals, name),
        )
        limit = f"{control.nodes:,} nodes" if control.nodes else control._pgn_tag()
        forfeits = sum(game.is_forfeit for game in standings.games)
        verdict = f"{VERDICTS[standings.verdict]} ({SPRT.llr(standings.score):.2f})"
        rows.append([name, limit, *harness.score_cells(standings.score), str(forfeits), verdict])
        print(*rows[-1], file=sys.stderr)
    headings = ["Part", "Limit", *harness.SCORE_HEADINGS, "Forfeits", "Verdict (LLR)"]
    harness.publish("sequential", [harness.table(headings, rows)], options.write)


if __name__ == "__main__":
    main()
