"""Whether each search technique gains: paired games at a fixed node count, with it and without."""

import harness

from chesscore.search import Searcher, matches
from chesscore.search._alphabeta.worker import TECHNIQUES

NODES = 3_000
# These only start at depths that a smaller search does not reach.
DEEP_NODES = {"singular extension": 10_000, "aspiration windows": 6_000}


def __getattr__(name: str) -> Searcher:
    """A match loads ``without_N`` as a Python player: the search with those flags off."""
    if not name.startswith("without_"):
        raise AttributeError(name)
    searcher = Searcher(hash_mb=2)
    searcher._without = int(name.removeprefix("without_"))
    return searcher


def without(flags: int) -> matches.Side:
    return matches.Side(f"{__file__}:without_{flags}")


def main() -> None:
    parser = harness.argument_parser(__doc__, rounds=100)
    parser.add_argument("--only", choices=TECHNIQUES, action="append")
    options, rows = parser.parse_args(), []
    for name in options.only or TECHNIQUES:
        nodes = DEEP_NODES.get(name, NODES)
        standings = matches.play(
            [without(0), without(TECHNIQUES[name])],
            2 * options.rounds,
            control=matches.Control(nodes=nodes),
            openings=harness.data_file(harness.OPENINGS),
            adjudication=matches.Adjudication(),
            concurrency=2,
        )
        rows.append([name, f"{nodes:,}", *harness.score_cells(standings.score)])
    table = harness.table(["Technique", "Nodes a move", *harness.SCORE_HEADINGS], rows)
    harness.publish("techniques", [table], options.write)


if __name__ == "__main__":
    main()
