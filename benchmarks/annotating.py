"""How long `annotate` takes by default, and how many of Stockfish's blunders it marks."""

import copy
import itertools
import statistics
import time

import harness

from chesscore import pgn, search
from chesscore._jobs.journal import Journal
from chesscore._machine.threads import spreading

JUDGE_NODES = 1_000_000


def marks(game: pgn.Game, nodes: int | None = None, engine: str | None = None) -> list[str]:
    review = search.annotate(copy.deepcopy(game), nodes=nodes, engine=engine)
    return [move.mark for move in review.moves]


def main() -> None:
    options = harness.match_parser(__doc__, rounds=30, has_table=False).parse_args()
    every_game = pgn.read_games(harness.data_file("pgn/lichess-2025-05.pgn"))
    games = list(itertools.islice(every_game, options.rounds))
    job = {"kind": "judging", "nodes": JUDGE_NODES}
    with Journal(harness.journal(options.journals, "judging"), job) as judged:
        verdicts = dict(judged.results)
        numbers = [number for number in range(len(games)) if number not in verdicts]
        jobs = [(games[number], JUDGE_NODES, harness.program("stockfish")) for number in numbers]
        with spreading(2) as spread:
            for number, verdict in zip(numbers, spread(marks, jobs), strict=True):
                verdicts[number] = verdict
                judged.add(number, verdict)
    pairs, seconds = list[tuple[str, str]](), []
    for number, game in enumerate(games):
        started = time.perf_counter()
        pairs += zip(marks(game), verdicts[number], strict=True)
        seconds.append(time.perf_counter() - started)
    for_blunders = [ours for ours, theirs in pairs if theirs == "??"]
    for_ours = [theirs for ours, theirs in pairs if ours == "??"]

    def share(found: list[str], wanted: set[str]) -> str:
        count = sum(mark in wanted for mark in found)
        return f"{count} of {len(found)} ({count / len(found):.0%})"

    rows = [
        ["Seconds a game", f"{statistics.fmean(seconds):.1f}; the slowest, {max(seconds):.1f}"],
        ["Stockfish's blunders that it marks `??`", share(for_blunders, {"??"})],
        ["Those that it gives any mark", share(for_blunders, {"??", "?", "?!"})],
        ["Its own `??` that Stockfish marks `??` or `?`", share(for_ours, {"??", "?"})],
    ]
    table = harness.table([f"{len(games)} Lichess games", "Measured"], rows)
    print(table, harness.setting([]), sep="\n\n")


if __name__ == "__main__":
    main()
