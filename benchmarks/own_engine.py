"""The example engines against the same search on python-chess, and the helpers that they call."""

import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from typing import Any

import chess
import example_engines
import harness
import own_engine_numba
import python_chess_engine

import chesscore
from chesscore import pgn, search
from chesscore.search._bench import POSITIONS

DEPTH, COMPILED_DEPTH, SEARCHER_NODES, SAMPLE_SIZE = 7, 10, 100_000, 2000
PYTHON = example_engines.load(harness.EXAMPLES / "python_engine.py")
NUMBA = example_engines.load(harness.EXAMPLES / "numba_engine.py")
CALLS = [
    "board.is_check()",
    "board.see(move)",
    "board.see_at_least(move)",
    "search.evaluate(board, weights)",
    "order.captures(board)",
    "order.moves(board)",
]
START_UP = "The Numba example, from its start to its first move, when cached"


def searching(make: Callable[[], Any], think: Callable[[Any, str], int]) -> harness.Trial:
    """A new engine searches each position. Only the search is timed, in processor time."""

    def trial() -> tuple[float, float]:
        nodes, seconds = 0, 0.0
        for fen in POSITIONS:
            engine = make()
            started = time.process_time()
            nodes += think(engine, fen)
            seconds += time.process_time() - started
        return nodes, seconds

    return trial


def twin_nodes(engine: python_chess_engine.Engine, fen: str) -> int:
    engine.choose(chess.Board(fen), DEPTH)
    return engine.nodes


def example(make: Callable[[], Any], depth: int) -> harness.Trial:
    def think(engine: Any, fen: str) -> int:
        turn = example_engines.WatchedTurn(board := chesscore.Board(fen), depth=depth)
        engine.choose(board, turn)
        return turn.nodes_searched

    return searching(make, think)


def our_search(evaluation: Any) -> harness.Trial:
    def think(searcher: search.Searcher, fen: str) -> int:
        return searcher.search(chesscore.Board(fen), nodes=SEARCHER_NODES).nodes

    return searching(lambda: search.Searcher(evaluate=evaluation), think)


def possible_captures() -> list[tuple[chesscore.Board, chesscore.Move]]:
    """One from each position of some real games, so that no branch can be learnt."""
    sample: list[tuple[chesscore.Board, chesscore.Move]] = []
    with harness.data_file("pgn/carlsen.pgn").open(encoding="utf-8") as file:
        while len(sample) < SAMPLE_SIZE and (game := pgn.read_game(file)):
            for node in game.mainline():
                board = node.board().copy(stack=False)
                if captures := list(board.generate_legal_captures()):
                    sample.append((board, captures[len(sample) % len(captures)]))
    return sample[:SAMPLE_SIZE]


def calls() -> dict[str, harness.Trial]:
    sample = possible_captures()
    names = {"sample": sample, "search": search, "weights": PYTHON.WEIGHTS}
    names["order"] = search.MoveOrder()

    def repeated(call: str) -> harness.Trial:
        timer = timeit.Timer(f"for board, move in sample: {call}", "", time.process_time, names)
        return lambda: (50 * len(sample), timer.timeit(50))

    return {f"`{call}`": repeated(call) for call in CALLS}


def start_numba_example() -> int:
    command = [sys.executable, str(harness.EXAMPLES / "numba_engine.py")]
    asked = "uci\nisready\nposition startpos\ngo depth 1\n"
    said = subprocess.run(command, input=asked, capture_output=True, text=True, check=True).stdout
    if "bestmove" not in said or "bestmove 0000" in said:
        sys.exit(f"The Numba example found no move:\n{said}")
    return 1


def speed_table(heading: str, names: list[str], rates: dict[str, harness.Rate]) -> str:
    rows = [
        [
            name,
            f"{rates[name].median:,.0f} ±{rates[name].spread:.0%}",
            f"{rates[name].median / rates[names[0]].median:.3g}x",
        ]
        for name in names
    ]
    return harness.table([heading, "Nodes a second", "Against the first row"], rows)


def call_table(names: list[str], rates: dict[str, harness.Rate]) -> str:
    rows = [
        [
            name,
            f"{1e9 / rates[name].median:,.0f} ±{rates[name].spread:.0%}",
            f"{rates[names[0]].median / rates[name].median:.1f}",
        ]
        for name in names
    ]
    return harness.table(["Call", "Nanoseconds, with the loop", "Times `is_check`"], rows)


def main() -> None:
    options = harness.argument_parser(__doc__, rounds=5).parse_args()
    engines = {
        "The same search on python-chess": searching(python_chess_engine.Engine, twin_nodes),
        "The Python example": example(PYTHON.Engine, DEPTH),
        "The Numba example, with the same `Weights`": example(
            lambda: NUMBA.Engine(PYTHON.WEIGHTS), COMPILED_DEPTH
        ),
        "The Numba example, with the network": example(NUMBA.Engine, COMPILED_DEPTH),
    }
    searchers = {
        "`Weights`": our_search(own_engine_numba.WEIGHTS),
        "The same in Numba": our_search(own_engine_numba.evaluate),
    }
    helpers = calls()
    trials = engines | searchers | helpers | {START_UP: harness.timed(start_numba_example)}
    harness.interleave({name: trials[name] for name in trials if "Numba" in name}, 1)  # compiles
    rates = harness.interleave(trials, options.rounds)
    paragraphs = [
        speed_table("Engine", list(engines), rates),
        f"{START_UP}: {1 / rates[START_UP].median:.2f} s ±{rates[START_UP].spread:.0%}.",
        speed_table("Our search's evaluation", list(searchers), rates),
        call_table(list(helpers), rates),
        f"{harness.setting(['chess', 'numba'])} {options.rounds} rounds.",
    ]
    harness.publish("own engine", paragraphs, options.write)


if __name__ == "__main__":
    main()
