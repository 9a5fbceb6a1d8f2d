import re
import runpy
import subprocess
import sys

import numpy as np
import pytest
from support import ROOT, run_command

from chesscore import batch


def run_example(name, *arguments):
    command = [sys.executable, ROOT / "examples" / name, *arguments]
    return subprocess.check_output(command, text=True, timeout=600)


@pytest.mark.slow
def test_own_bot():
    assert int(re.search(r"(\d+)% against", run_example("own_bot.py"))[1]) > 70


@pytest.mark.slow
def test_self_play_learning_reports_its_games():
    report = re.match(r"\+(\d) =(\d) -(\d): (\d+)% ", run_example("self_play_learning.py", "15"))
    wins, draws, losses, percent = map(int, report.groups())
    assert (wins + draws + losses, percent) == (2, 50 * wins + 25 * draws)


@pytest.mark.slow
def test_self_play_learning_learns_who_is_winning(monkeypatch):
    """Learning from the usual start takes minutes, so here White starts far ahead."""
    won = "4k3/8/8/8/8/8/Q6Q/RR2K1RR w - - 0 1"
    monkeypatch.setattr(batch.Boards, "start", lambda count: batch.Boards.from_fens([won] * count))
    example = runpy.run_path(ROOT / "examples" / "self_play_learning.py")
    network = example["Network"]()
    example["train"](network, 60)

    boards = batch.Boards.from_fens([won, won.replace(" w ", " b ")])
    logits, values = network(boards.planes(dtype=np.float32, relative=True), None)
    assert values[0] > 0.5 and values[1] < -0.5
    assert logits[0][boards.legal_mask()[0]].mean() > logits[0].mean()
    points = example["play"](network, network, 10)
    assert points.min() >= 0.5 and points.max() == 1


def test_pgn_to_arrays(tmp_path):
    (tmp_path / "games.pgn").write_text("1. e4 e5 2. Nf3 0-1\n\n1. d4 *\n")
    run_example("pgn_to_arrays.py", tmp_path / "games.pgn", tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as arrays:
        assert (len(arrays["planes"]), arrays["results"].tolist()) == (3, [-1, 1, -1])


def test_the_manual_shows_what_debug_really_says():
    manual = (ROOT / "docs" / "perft.md").read_text("utf-8")
    fen, shown = re.search(r'(?s)--fen "([^"]*)"\n```\n\n```text\n(.*?)```', manual).groups()
    result = run_command("debug", "examples/buggy_generator.py:moves", "--fen", fen, cwd=ROOT)
    assert (result.returncode, result.stdout) == (1, shown)
