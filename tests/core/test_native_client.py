"""Builds examples/extension as an outsider would, against the chesscore that is installed."""

import os
import shutil
import subprocess
import sys

import pytest
from support import KIWIPETE, ROOT, program, run_python

PROGRAM = f"""
import chesscore, tree
board = chesscore.Board({KIWIPETE!r})
print(tree.survey(board, 3), tree.most_cramping_move(board).uci())
def replies(move):
    board.push(move)
    count = board.legal_moves.count()
    board.pop()
    return count
assert replies(tree.most_cramping_move(board)) == min(map(replies, board.legal_moves))
"""


@pytest.mark.unsanitized
def test_a_cython_client_generates_and_makes_moves_without_the_gil(tmp_path):
    program("gcc")
    folder = shutil.copytree(ROOT / "examples" / "extension", tmp_path / "client")
    build = subprocess.run(
        [sys.executable, "setup.py", "build_ext", "--inplace"],
        cwd=folder,
        env={**os.environ, "CFLAGS": "-O0 -g0"},  # for a quick build
        capture_output=True,
        text=True,
    )
    assert build.returncode == 0, build.stdout + build.stderr
    result = run_python(PROGRAM, env={**os.environ, "PYTHONPATH": str(folder)})
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("{'leaves': 97862, 'captures': 17102, 'checks': 993}")
