"""Timed games of chesscore-uci against Debian's engines."""

import sys
from pathlib import Path

import harness

from chesscore.search import matches

SHARED = {"Hash": 16}
OURS = matches.Side(harness.OUR_ENGINE, SHARED, "chesscore")
# The name in the table, and options beyond the shared ones.
OPPONENTS: dict[str, tuple[str, dict[str, object]]] = {
    "stockfish": ("Stockfish 15.1", {"Threads": 1}),
    "ethereal-chess": ("Ethereal 12", {"Threads": 1, "MoveOverhead": 10}),
}


def opponent(program: str) -> matches.Side:
    name, options = OPPONENTS[program]
    return matches.Side(harness.program(program), {**SHARED, **options}, name)


def play_row(
    ours: matches.Side, theirs: matches.Side, games: int, journal: Path | None, concurrency: int = 2
) -> list[str]:
    standings = matches.play(
        [ours, theirs],
        games,
        control=matches.Control(5, 0.05),
        openings=harness.data_file(harness.OPENINGS),
        adjudication=matches.Adjudication(),
        concurrency=concurrency,
        journal=journal,
    )
    forfeits = [game for game in standings.games if game.is_forfeit]
    own = sum(game.reason.startswith("White") == (game.white == ours.name) for game in forfeits)
    row = [str(theirs.name), *harness.score_cells(standings.score), f"{own}, {len(forfeits) - own}"]
    print(*row, file=sys.stderr)
    return row


def publish(section: str, rows: list[list[str]], write: bool) -> None:
    table = harness.table(["Against", *harness.SCORE_HEADINGS, "Forfeits: ours, theirs"], rows)
    harness.publish(section, [table, harness.setting([])], write)


def main() -> None:
    options, rows = harness.match_parser(__doc__, rounds=200).parse_args(), []
    # The rung already passed needs fewer games.
    rounds = {"stockfish": options.rounds, "ethereal-chess": max(1, options.rounds // 4)}
    for program in OPPONENTS:
        journal = harness.journal(options.journals, program)
        rows.append(play_row(OURS, opponent(program), 2 * rounds[program], journal))
    publish("ladder", rows, options.write)


if __name__ == "__main__":
    main()
