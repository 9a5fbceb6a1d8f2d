"""Perft and the common calls in each variant, against python-chess."""

import dataclasses
import functools
import random
import statistics

import chess.variant
import compare_calls
import harness
from compare_perft import python_chess_count

from chesscore import Board, perft, variant

LEAVES = 2_000_000  # the depth is the first that has this many
SLOW_LEAVES = 8_000


def depth_for(board: Board, leaves: int) -> int:
    return next(depth for depth in range(20) if perft.count(board, depth) >= leaves)


def perft_row(kind: type[Board], rounds: int) -> list[str]:
    board, theirs = kind(), getattr(chess.variant, kind.__name__)()
    depth, shallow = depth_for(board, LEAVES), depth_for(board, SLOW_LEAVES)
    trials = {
        "ours": harness.timed(functools.partial(perft.count, board, depth)),
        "python": harness.timed(functools.partial(python_chess_count, theirs, shallow)),
    }
    ours, python = (rate.median / 1e6 for rate in harness.interleave(trials, rounds).values())
    return [f"{kind.aliases[0]}, {depth}", f"{ours:.0f}", f"{python:.2f}", f"{ours / python:,.0f}x"]


def random_positions(kind: type[Board]) -> list[tuple[str, str, str]]:
    rng, samples = random.Random(0), list[tuple[str, str, str]]()
    while len(samples) < compare_calls.POSITIONS:
        board = kind()
        while board.ply() < 60 and (moves := list(board.legal_moves)):
            move = rng.choice(moves)
            if rng.random() < 0.05 and not move.drop:
                samples.append((board.fen(), move.uci(), board.san(move)))
            board.push(move)
    return samples


def call_gains(kind: type[Board], rounds: int) -> dict[str, float]:
    libraries, gains, samples = {}, {}, random_positions(kind)
    for name in ("chesscore", "chess"):
        library = compare_calls.standard(name)
        setup = f"{library.setup}\nfrom {name}.variant import {kind.__name__} as Board"
        libraries[name] = dataclasses.replace(library, setup=setup)
    measured = compare_calls.measure(libraries, compare_calls.STANDARD_CALLS, samples, rounds)
    for call, rates in measured.items():
        gains[call] = rates["chesscore"].median / rates["chess"].median
    return gains | {"Geometric mean": statistics.geometric_mean(gains.values())}


def main() -> None:
    options = harness.argument_parser(__doc__, rounds=3).parse_args()
    rows = [perft_row(kind, options.rounds) for kind in variant.VARIANTS[1:]]
    headings = ["Variant, depth", "chesscore", "python-chess", "Ratio"]
    house, atomic = (
        call_gains(kind, options.rounds) for kind in (variant.CrazyhouseBoard, variant.AtomicBoard)
    )
    calls = [[call, f"{house[call]:.0f}x", f"{atomic[call]:.0f}x"] for call in house]
    paragraphs = [
        harness.table(headings, rows),
        harness.table(["Over python-chess", "Crazyhouse", "Atomic"], calls),
        harness.setting(["chess"]),
    ]
    harness.publish("variants", paragraphs, options.write)


if __name__ == "__main__":
    main()
