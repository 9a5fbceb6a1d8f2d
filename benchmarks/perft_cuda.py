"""Perft on a card, with and without a table, beside a build of ankan-ban/perft_gpu_2026."""

import functools
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time

import harness

from chesscore import Board, perft
from chesscore.perft._cuda import card
from chesscore.perft._devices import card_name

DEPTHS = [9, 7, 10, 8, 7, 7]  # for the six standard positions
DEEP = {10: 69_352_859_712_417, 11: 2_097_651_003_696_806}


def peer(program: str, board: Board, depth: int, *options: str) -> tuple[float, float]:
    """By its own clock, for the last depth alone."""
    command = [program, board.fen(), str(depth), *options]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    leaves, seconds = re.findall(r"Perft\(\d+\): (\d+), time: (\S+)", printed)[-1]
    return int(leaves), float(seconds)


def on_card(board: Board, depth: int) -> harness.Trial:
    return harness.timed(functools.partial(perft.count, board, depth, device="cuda"))


def agreeing(totals: set[float], trial: harness.Trial) -> harness.Trial:
    def checked() -> tuple[float, float]:
        leaves, seconds = trial()
        totals.add(leaves)
        assert len(totals) == 1, totals
        return leaves, seconds

    return checked


def plain_table(program: str, rounds: int) -> str:
    rows, ratios = [], []
    for case, depth in zip(perft.read_suite(), DEPTHS, strict=False):
        totals: set[float] = set()
        trials: list[harness.Trial] = [
            on_card(case.board(), depth),
            functools.partial(peer, program, case.board(), depth, "-nott"),
        ]
        rates = harness.interleave(dict(enumerate(agreeing(totals, t) for t in trials)), rounds)
        ratios.append(rates[0].median / rates[1].median)
        cells = [f"{rate.median / 1e9:,.0f} ±{rate.spread:.0%}" for rate in rates.values()]
        rows.append([f"{case.name}, {depth}", *cells, f"{ratios[-1]:.2f}x"])
    rows.append(["Geometric mean", "", "", f"{statistics.geometric_mean(ratios):.2f}x"])
    return harness.table(["Billion leaves a second", "chesscore", "perft_gpu_2026", "Ratio"], rows)


def deep_table(rounds: int) -> str:
    rows = []
    for depth, total in DEEP.items():
        trial = harness.timed(functools.partial(perft.deep_count, Board(), depth, device="cuda"))
        [rate] = harness.interleave({depth: agreeing({total}, trial)}, rounds).values()
        rows.append([f"Deep count of the start position, {depth}", f"{total / rate.median:.2f}"])
    command = [sys.executable, "-P", "-m", "chesscore", "perft", "5", "--device", "cuda"]
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "CUPY_CACHE_DIR": cache, "CUDA_CACHE_PATH": cache}
        for when in ("the first time, which compiles", "later"):
            started = time.perf_counter()
            subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
            seconds = time.perf_counter() - started
            rows.append([f"`chesscore perft 5 --device cuda`, {when}", f"{seconds:.2f}"])
    return harness.table(["Job", "Seconds"], rows)


def tuning_table(shapes: list[str], rounds: int) -> str:
    """Each shape is the threads in a block, and the blocks that a multiprocessor should hold."""
    rows, totals = [], [set[float]() for _ in DEPTHS]
    for shape in shapes:
        card.BLOCK, resident = map(int, shape.split("x"))
        card.OPTIONS = ("-std=c++17", f"-DBLOCK={card.BLOCK}", f"-DRESIDENT={resident}")
        card.open_card.cache_clear()
        card_name("cuda")
        trials = {
            case.name: agreeing(seen, on_card(case.board(), depth))
            for case, depth, seen in zip(perft.read_suite(), DEPTHS, totals, strict=False)
        }
        rates = harness.interleave(trials, rounds)
        rows.append([shape, *(f"{rate.median / 1e9:,.0f}" for rate in rates.values())])
    return harness.table(["Billion leaves a second", *rates], rows)


def main() -> None:
    parser = harness.argument_parser(__doc__, rounds=3)
    parser.add_argument("peer", help="the peer's program, built for this card")
    parser.add_argument("--shapes", nargs="+", help="also try these blocks, such as 128x5 64x12")
    options = parser.parse_args()
    setting = harness.setting(["cupy-cuda13x"], [f"one {card_name('cuda')}"])
    tables = [plain_table(options.peer, options.rounds), deep_table(options.rounds)]
    harness.publish("cuda", [*tables, f"{setting} {options.rounds} rounds."], options.write)
    if options.shapes:
        print(tuning_table(options.shapes, options.rounds))


if __name__ == "__main__":
    main()
