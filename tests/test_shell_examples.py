"""Runs each page's shell examples in Bash, in order, beside small files of the names they use."""

import doctest
import os
import re
import shlex
import subprocess
import sys

import pytest
from support import ROOT, data_file, installed_script, posix_only, program
from xopen import xopen

from chesscore import search

pytestmark = [pytest.mark.slow, posix_only("Bash")]

GAMES = ["games.pgn", "my-games.pgn", "lichess.pgn.zst"]
# These install, fetch, test, serve or measure, so they only succeed. Any other program fails.
LEFT_OUT = "pip .venv/bin/pip python python3 pytest .venv/bin/pytest dask git source".split()
# A bot's arguments have no range, so this one speaks UCI itself.
TUNABLE_ENGINE = """
import sys
from chesscore import Board
for line in sys.stdin:
    command, _, rest = line.strip().partition(" ")
    if command == "uci":
        print("option name FutilityMargin type spin default 100 min 0 max 300")
        print("option name Contempt type spin default 0 min -100 max 100")
        print("uciok", flush=True)
    elif command == "isready":
        print("readyok", flush=True)
    elif command == "position":
        start, _, moves = rest.partition(" moves")
        board = Board() if start == "startpos" else Board(start.removeprefix("fen "))
        for move in moves.split():
            board.push_uci(move)
    elif command == "go":
        print("bestmove", next(iter(board.legal_moves)), flush=True)
    elif command == "quit":
        break
"""


def script_of(page):
    blocks = re.findall(r"(?ms)^ *```sh\n(.*?)^ *```", page.read_text("utf-8"))
    return "".join(block for block in blocks if re.search(r"\bchesscore [a-z]", block))


def write_inputs(folder):
    games = data_file("pgn/carlsen.pgn").read_text("utf-8").split("[Event ")[1:9]
    for name in GAMES:
        with xopen(folder / name, "w") as file:
            file.writelines(f"[Event {game}" for game in games)
    for name in "wac.epd", "suite.epd":
        (folder / name).write_text("4k3/8/4K3/8/8/8/8/7R w - - bm Rh8#; D1 19;\n")
    (folder / "tables").symlink_to(data_file("syzygy").resolve())
    (folder / "openings.tsv").symlink_to(data_file("openings/lichess-openings.tsv").resolve())
    (folder / "examples").symlink_to(ROOT / "examples")
    search.Network.load().save(folder / "new.net")
    (folder / "bots.py").write_text(doctest.script_from_examples(first_example("bots.md")))
    write_program(folder / "engine", sys.executable, "-c", TUNABLE_ENGINE)


def first_example(name):
    return re.search(r"(?s)```pycon\n(.*?)```", (ROOT / "docs" / name).read_text("utf-8"))[1]


def write_program(path, *command):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    path.chmod(0o755)


@pytest.mark.parametrize(
    "page",
    list(filter(script_of, [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))])),
    ids=lambda page: page.name,
)
def test_shell_examples(page, tmp_path):
    write_inputs(tmp_path)
    programs = tmp_path / ".venv" / "bin"
    write_program(programs / "chesscore", sys.executable, "-P", ROOT / "tests/hurried_command.py")
    write_program(programs / "chesscore-uci", installed_script("chesscore-uci"))
    write_program(programs / "stockfish", program("stockfish"))
    stubs = "".join(f"{name}() {{ :; }}\n" for name in LEFT_OUT)
    result = subprocess.run(
        [program("bash"), "-exo", "pipefail", "-c", stubs + script_of(page)],
        cwd=tmp_path,
        env={**os.environ, "PATH": str(programs)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0, result.stderr
