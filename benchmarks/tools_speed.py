"""The speed of the tools: debugging, the match runner and training."""

import argparse
import functools
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import harness
import numpy as np

from chesscore import perft
from chesscore.search import matches, training
from chesscore.search.training._data import data_header

COMMAND = [sys.executable, "-P", "-m", "chesscore"]
TRAINING_POSITIONS = 40_000_000


def slowest_debug() -> list[str]:
    sys.path[:0] = [str(harness.DOCS.parent / folder) for folder in ("tests", "tests/perft")]
    faults = __import__("test_debug").FAULTS
    seconds = []
    for fault in faults:
        started = time.perf_counter()
        assert not perft.debug(
            functools.partial(__import__("faulty_generator").divide, fault=fault)
        ).ok
        seconds.append(time.perf_counter() - started)
    return [
        f"`debug` on a Python generator: the slowest of {len(faults)} faults",
        f"{max(seconds):.1f} s",
    ]


def runner_cost(side: str, label: str) -> list[str]:
    """Sides that barely think, so that nearly all the time is the runner's and the protocol's."""
    started = time.perf_counter()
    games = matches.play([side, side], 60, control=matches.Control(nodes=1)).games
    moves = sum(len(re.findall(r"\ds[ ,]", game.pgn)) for game in games)
    return [
        f"A move in a match, all told: {label}",
        f"{1e3 * (time.perf_counter() - started) / moves:.2f} ms",
    ]


def training_speed() -> list[str]:
    """On copies of a few games, which take as long to learn from as new ones."""
    with tempfile.TemporaryDirectory() as folder:
        games, data = Path(folder, "games.data"), Path(folder, "large.data")
        training.selfplay(games, 1000, nodes=30, threads=2)
        million = np.resize(training.read_data(games), 1_000_000)
        with data.open("wb") as file:
            file.write(data_header(TRAINING_POSITIONS))
            for _ in range(TRAINING_POSITIONS // len(million)):
                file.write(million.tobytes())
        arguments = ["train", str(data), "-o", f"{folder}/a.net", "--epochs", "1", "--threads", "2"]
        output = subprocess.check_output([*COMMAND, *arguments, "--json"])
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
    speed = json.loads(output)["positions_per_second"]
    label = (
        f"Training at width 128 on two threads, from a {32 * TRAINING_POSITIONS / 1e9:.1f} GB file"
    )
    return [label, f"{speed:,.0f} positions a second, in {peak} MB"]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    uci = harness.OUR_ENGINE
    rows = [
        training_speed(),  # first, while it is the only child whose memory counts
        slowest_debug(),
        runner_cost("random", "built-in players"),
        runner_cost(f"{uci},Player=random", "two UCI engines"),
    ]
    print(harness.table(["", "Measured"], rows), harness.setting([]), sep="\n\n")


if __name__ == "__main__":
    main()
