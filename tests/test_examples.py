import re
import subprocess
import sys

import numpy as np
import pytest
from support import ROOT, run_command


def run_example(name, *arguments):
    command = [sys.executable, ROOT / "examples" / name, *arguments]
    return subprocess.check_output(command, text=True, timeout=600)


@pytest.mark.slow
def test_own_bot():
    assert int(re.search(r"(\d+)% against", run_example("own_bot.py"))[1]) > 70


@pytest.mark.slow
def test_self_play_learning_runs():
    assert "against the untrained network" in run_example("self_play_learning.py", "20")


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
