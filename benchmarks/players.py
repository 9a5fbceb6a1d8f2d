"""The built-in players against each other, with three of the engine's levels."""

from pathlib import Path

import harness

from chesscore import search
from chesscore.search import matches

UNHURRIED = matches.Control(time=60)


def round_robin(games: int, journals: Path | None) -> str:
    names = [name for name in search.PLAYERS if name != "best"]
    levels = [matches.Side("best", {"level": level}, f"level {level}") for level in (1, 3, 5)]
    standings = matches.play(
        [*names, *levels],
        games,
        control=UNHURRIED,
        adjudication=matches.Adjudication(win_score=None, draw_score=None),
        concurrency=2,
        journal=harness.journal(journals, "players"),
    )
    played = games * (len(names) + len(levels) - 1)
    rows = [[name, f"{points / played:.0%}"] for name, points in standings.points().items()]
    return harness.table(["Player", f"Score in {played} games against the rest"], rows)


def main() -> None:
    options = harness.match_parser(__doc__, rounds=5).parse_args()
    table = round_robin(2 * options.rounds, options.journals)
    harness.publish("players", [table, harness.setting([])], options.write)


if __name__ == "__main__":
    main()
