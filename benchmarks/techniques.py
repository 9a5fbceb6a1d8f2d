"""Whether each search technique gains: paired games at a fixed node count, with it and without."""

import harness

from chesscore.search import matches
from chesscore.search._tuning_build import SWITCHES

NODES = 3_000
# These only start at depths that a smaller search does not reach.
DEEP_NODES = {"USE_SINGULAR_EXTENSION": 10_000, "USE_ASPIRATION": 6_000}


def without(*switches: str) -> matches.Side:
    options = {"Hash": 2, **dict.fromkeys(switches, 0)}
    return matches.Side(f"{harness.OUR_ENGINE} tuning", options)


def main() -> None:
    parser = harness.argument_parser(__doc__, rounds=100)
    parser.add_argument("--only", choices=SWITCHES, action="append")
    options, rows = parser.parse_args(), []
    for name in options.only or SWITCHES:
        nodes = DEEP_NODES.get(name, NODES)
        standings = matches.play(
            [without(), without(name)],
            2 * options.rounds,
            control=matches.Control(nodes=nodes),
            openings=harness.data_file(harness.OPENINGS),
            adjudication=matches.Adjudication(),
            concurrency=2,
        )
        rows.append([f"`{name}`", f"{nodes:,}", *harness.score_cells(standings.score)])
    table = harness.table(["Switch", "Nodes a move", *harness.SCORE_HEADINGS], rows)
    harness.publish("techniques", [table], options.write)


if __name__ == "__main__":
    main()
