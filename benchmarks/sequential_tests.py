"""Sequential tests of the search against itself with one part taken away."""

import dataclasses
import sys

import harness
from techniques import NODES, without

from chesscore.search import Result, Searcher, matches
from chesscore.search._request import Request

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


# Gives every move the share that it would have on average.
BLIND_TO_NODE_SHARE = without("TIME_DOUBT", TIME_BASE=44)


@dataclasses.dataclass(frozen=True)
class Trial:
    lesser: matches.Side  # the side that lacks the part
    control: matches.Control
    gain: int = 20  # the normalized Elo that the test tells from none
    openings: str = harness.OPENINGS


# A second test of a part has other openings, so that it shares no game with the first.
OTHER_OPENINGS = "openings/noob_3moves-5000.epd"
TRIALS = {
    "futility margins": Trial(without("USE_FUTILITY"), FIXED_NODES),
    "correction history": Trial(without("USE_CORRECTION"), FIXED_NODES),
    "threats": Trial(without("USE_THREATS"), FIXED_NODES),
    "time management": Trial(matches.Side(f"{__file__}:EvenPace"), CLOCK),
    "time by the share of the nodes": Trial(BLIND_TO_NODE_SHARE, CLOCK),
    "time by the share of the nodes, again": Trial(
        BLIND_TO_NODE_SHARE, matches.Control(0.25, 0.0025), 10, OTHER_OPENINGS
    ),
}


def main() -> None:
    parser = harness.match_parser(__doc__, rounds=5000)
    parser.add_argument("--only", choices=TRIALS, action="append")
    options, rows = parser.parse_args(), []
    for name in options.only or TRIALS:
        trial = TRIALS[name]
        control, sprt = trial.control, matches.Sprt(0, trial.gain)
        standings = matches.play(
            [without(), trial.lesser],
            2 * options.rounds,
            control=control,
            openings=harness.data_file(trial.openings),
            adjudication=matches.Adjudication(),
            sprt=sprt,
            concurrency=2,
            journal=harness.journal(options.journals, name),
        )
        limit = f"{control.nodes:,} nodes" if control.nodes else control._pgn_tag()
        forfeits = sum(game.is_forfeit for game in standings.games)
        verdict = f"{VERDICTS[standings.verdict]} ({sprt.llr(standings.score):.2f})"
        score = harness.score_cells(standings.score)
        rows.append([name, limit, str(trial.gain), *score, str(forfeits), verdict])
        print(*rows[-1], file=sys.stderr)
    headings = ["Part", "Limit", "Sought", *harness.SCORE_HEADINGS, "Forfeits", "Verdict (LLR)"]
    harness.publish("sequential", [harness.table(headings, rows)], options.write)


if __name__ == "__main__":
    main()
