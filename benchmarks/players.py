"""The built-in players against each other, and each level against the one below."""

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


def level_steps(games: int, journals: Path | None) -> str:
    rows = []
    for level in range(2, 11):
        # Level 10 has no limit of its own in a match, so it gets the one that `player` gives it.
        standings = matches.play(
            [f"best,level={level}", f"best,level={level - 1}"],
            games,
            control=matches.Control(nodes=1_000_000),
            adjudication=matches.Adjudication(win_score=500 if level > 6 else None),
            concurrency=2,
            journal=harness.journal(journals, f"level {level}"),
        )
        rows.append([f"{level} against {level - 1}", *harness.score_cells(standings.score)])
    return harness.table(["Levels", *harness.SCORE_HEADINGS], rows)


def main() -> None:
    options = harness.match_parser(__doc__, rounds=20).parse_args()
    tables = [
        round_robin(options.rounds // 3 * 2, options.journals),
        level_steps(2 * options.rounds, options.journals),
    ]
    harness.publish("players", tables, options.write)


if __name__ == "__main__":
    main()
