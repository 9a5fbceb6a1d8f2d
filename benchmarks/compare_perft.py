"""Perft on the six standard positions: each kernel against Stockfish and python-chess."""

import contextlib
import functools
import statistics
import subprocess
import sys
from collections.abc import Callable

import chess
import harness

from chesscore import Board, perft

PYTHON_CHESS_LEAVES = 700_000  # it would need an hour for the full depths

Counter = Callable[[str, int], int]


class Engine(contextlib.AbstractContextManager["Engine"]):
    """Stockfish, running ``go perft``."""

    def __init__(self, path: str) -> None:
        self.process = subprocess.Popen(
            [path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
        )
        self.ask("isready", "readyok")

    def ask(self, command: str, prefix: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin)
        for line in self.process.stdout:
            if line.startswith(prefix):
                return str(line.removeprefix(prefix).strip())
        sys.exit(f"{self.process.args!r} ended without saying {prefix!r}")

    def count(self, fen: str, depth: int) -> int:
        return int(self.ask(f"position fen {fen}\ngo perft {depth}", "Nodes searched:"))

    def __exit__(self, *exception: object) -> None:
        self.process.kill()
        self.process.wait()


def python_chess_count(board: chess.Board, depth: int) -> int:
    if depth == 1:
        return board.legal_moves.count()
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += python_chess_count(board, depth - 1)
        board.pop()
    return leaves


def our_count(kernel: str, threads: int, fen: str, depth: int) -> int:
    return perft.count(Board(fen), depth, kernel=kernel, threads=threads)


def trial(name: str, counter: Counter, case: perft.Case) -> harness.Trial:
    limit = PYTHON_CHESS_LEAVES if name == "python-chess" else max(case.counts.values())
    depth = max(depth for depth, leaves in case.counts.items() if leaves <= limit)

    def work() -> int:
        leaves = counter(case.fen, depth)
        if leaves != case.counts[depth]:
            sys.exit(f"{name} counts {leaves}, not {case.counts[depth]}, for {case.name}")
        return leaves

    return harness.timed(work)


def compare(
    counters: dict[str, Counter], baseline: str, rounds: int
) -> tuple[str, dict[str, float]]:
    """The table, and each contender's geometric mean in million leaves a second."""
    cases = perft.read_suite()[:6]
    rates = harness.interleave(
        {(name, c.line): trial(name, counters[name], c) for c in cases for name in counters}, rounds
    )
    means = {
        name: statistics.geometric_mean(rates[name, case.line].median for case in cases) / 1e6
        for name in counters
    }

    def cell(rate: harness.Rate) -> str:
        millions = rate.median / 1e6
        return f"{millions:,.{0 if millions > 10 else 2}f} ±{rate.spread:.0%}"

    rows = [
        [f"{case.name}, {max(case.counts)}", *(cell(rates[name, case.line]) for name in counters)]
        for case in cases
    ]
    rows.append(["Geometric mean", *(f"{m:,.{0 if m > 10 else 2}f}" for m in means.values())])
    rows.append([f"Against {baseline}", *(f"{m / means[baseline]:.3g}x" for m in means.values())])
    return harness.table(["Position, depth", *counters], rows), means


def main() -> None:
    options = harness.with_stockfish(harness.argument_parser(__doc__, rounds=5)).parse_args()
    stockfish = harness.stockfish(options.stockfish)

    best = perft.available_kernels()[-1]
    counters: dict[str, Counter] = {
        f"chesscore {best}, 2 threads": functools.partial(our_count, best, 2)
    }
    for kernel in reversed(perft.available_kernels()):
        counters[f"chesscore {kernel}"] = functools.partial(our_count, kernel, 1)
    with Engine(stockfish.path) as engine:
        counters[stockfish.name] = engine.count
        counters["python-chess"] = lambda fen, depth: python_chess_count(chess.Board(fen), depth)
        table, means = compare(counters, stockfish.name, options.rounds)

    setting = harness.setting(["chess"], [str(stockfish)])
    harness.publish("perft", [table, f"{setting} {options.rounds} rounds."], options.write)
    if options.write:
        one_thread = {name: mean for name, mean in means.items() if "threads" not in name}
        title = "Perft on one thread, million leaves a second"
        harness.bar_chart(harness.DOCS / "perft.svg", title, one_thread, "{:,.1f}")


if __name__ == "__main__":
    main()
