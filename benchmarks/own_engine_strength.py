"""Timed games of the two example engines, each against an engine that is written in C or C++."""

import harness

from chesscore.search import matches

OPPONENTS = {"python_engine.py": "hoichess", "numba_engine.py": "phalanx"}


def main() -> None:
    options = harness.match_parser(__doc__, rounds=50).parse_args()
    rows = []
    for example, opponent in OPPONENTS.items():
        ours = matches.Side(f"{harness.EXAMPLES / example}:Engine", name=example)
        theirs = matches.Side(harness.program(opponent), name=opponent)
        rows.append({"Example": f"`{example}`", **harness.timed_match(ours, theirs, options)})
    table = harness.table(list(rows[0]), [list(row.values()) for row in rows])
    harness.publish("own engine strength", [table, harness.setting(["numba"])], options.write)


if __name__ == "__main__":
    main()
