"""What each step of docs/engine-tutorial.md gains over the step before.

A step's time is given to it as the nodes that it searches in that much processor time, so the
results hardly depend on what else the machine is doing.
"""

import statistics
import tempfile
import textwrap
import time
from pathlib import Path

import example_engines
import harness

from chesscore import Board
from chesscore.search import matches
from chesscore.search._bench import POSITIONS

TUTORIAL = harness.DOCS / "engine-tutorial.md"
SECONDS_A_MOVE, SECONDS_A_TRIAL, SECONDS_FOR_DEPTH = 0.003, 0.01, 0.1
# These two steps also play each other, in fewer and longer games.
BEFORE_PRUNING, AFTER_PRUNING, SECONDS_A_LONG_MOVE = 9, 14, 0.02


class Step:
    """One of the steps that count their nodes."""

    def __init__(self, path: Path) -> None:
        self.path, self.engine = path, example_engines.load(path).Engine
        self.searched(1000)  # which compiles the last step
        nodes, seconds = self.trial(10_000)
        self.trial_nodes = round(nodes / seconds * SECONDS_A_TRIAL)

    def searched(self, nodes: int) -> tuple[list[example_engines.WatchedTurn], float]:
        turns, seconds = [], 0.0
        for board in map(Board, POSITIONS):
            bot, turn = self.engine(), example_engines.WatchedTurn(board, nodes=nodes)
            started = time.process_time()
            bot.choose(board, turn)
            seconds += time.process_time() - started
            turns.append(turn)
        return turns, seconds

    def trial(self, nodes: int | None = None) -> tuple[float, float]:
        turns, seconds = self.searched(nodes or self.trial_nodes)
        return sum(turn.nodes_searched for turn in turns), seconds

    def side(self, speed: float, seconds: float = SECONDS_A_MOVE) -> matches.Side:
        control = matches.Control(nodes=round(speed * seconds))
        return matches.Side(f"{self.path}:Engine", name=self.path.stem, control=control)

    def describe(self, speed: float) -> str:
        turns, _ = self.searched(round(speed * SECONDS_FOR_DEPTH))
        depth = statistics.mean(turn.depth_reached for turn in turns)
        return (
            f"It searches {float(f'{speed:.2g}'):,.0f} nodes a second, "
            f"and completes depth {depth:.1f} in {SECONDS_FOR_DEPTH} s."
        )


def gain(side: matches.Side, opponent: matches.Side, pairs: int) -> str:
    standings = matches.play(
        [side, opponent],
        2 * pairs,
        control=matches.Control(depth=2),  # for the sides that take no other limit
        openings=harness.data_file("openings/8moves_v3-3000.pgn"),
        adjudication=matches.Adjudication(),
    )
    if forfeits := [game.reason for game in standings.games if game.is_forfeit]:
        raise SystemExit(f"In the match of {side.engine}: {forfeits[0]}")
    score = standings.score
    low, high = score.elo_bounds
    if score.share == 1:
        elo = f"at least {low:+.0f} Elo"
    elif high == float("inf"):
        elo = f"{score.elo:+.0f} Elo (at least {low:+.0f})"
    else:
        elo = f"{score.elo:+.0f} Elo ({low:+.0f} to {high:+.0f})"
    return f"{elo}, from {score.share:.0%} in {score.games} games"


def main() -> None:
    parser = harness.argument_parser(__doc__, rounds=25)
    parser.add_argument("--steps", type=int, nargs="+", metavar="N", help="default: all")
    options = parser.parse_args()

    def publish(section: str, *paragraphs: str) -> None:
        texts = [textwrap.fill(paragraph, 100) for paragraph in paragraphs]
        harness.publish(section, texts, options.write, TUTORIAL)

    write_steps = example_engines.load(harness.EXAMPLES / "tutorial_steps.py").write_steps
    with tempfile.TemporaryDirectory() as folder:
        paths: list[Path] = write_steps(Path(folder))
        steps = dict(enumerate(map(Step, [*paths[1:], harness.EXAMPLES / "numba_engine.py"]), 2))
        rates = harness.interleave({number: step.trial for number, step in steps.items()}, 9)
        sides = [matches.Side("random"), matches.Side(f"{paths[0]}:Engine")]
        sides += [step.side(rates[number].median) for number, step in steps.items()]
        for number in options.steps or range(1, len(sides)):
            result = gain(sides[number], sides[number - 1], options.rounds)
            against = "random moves."
            if number in steps:
                against = f"step {number - 1}. {steps[number].describe(rates[number].median)}"
            publish(f"step {number}", f"**Gain:** {result} against {against}")
        after, before = (
            steps[number].side(rates[number].median, SECONDS_A_LONG_MOVE)
            for number in (AFTER_PRUNING, BEFORE_PRUNING)
        )
        result = gain(after, before, -(-options.rounds * 3 // 5))
    together = f"**Gain:** {result} of step {AFTER_PRUNING} against step {BEFORE_PRUNING}."
    publish("steps", together, harness.setting(["numba"]))


if __name__ == "__main__":
    main()
