import io
import multiprocessing
import os
import pickle
import random
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import chess
import chess.engine
import chess.pgn
import chess.variant
import pytest
from support import IS_WINDOWS, installed_script, run_command, run_python

import chesscore
from _chesscore_launcher import STAND_IN
from chesscore import _alias

WORKERS = """
import multiprocessing, sys
import chess, chess.variant
from chess import Board

def play(board):
    import chesscore
    assert Board is chess.Board is chesscore.Board is chess.variant.find_variant("standard")
    board.push_san("e5")
    return board

if __name__ == "__main__":
    board = Board()
    board.push_san("e4")
    with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
        print(pool.apply(play, [board]).san_stack(), sys.argv[2:])
    sys.exit(7)
"""


def run_script(tmp_path, source, *arguments):
    (tmp_path / "program.py").write_text(source)
    return run_command("run", tmp_path / "program.py", *arguments)


@pytest.mark.parametrize("start_method", multiprocessing.get_all_start_methods())
def test_workers_share_our_classes(tmp_path, start_method):
    result = run_script(tmp_path, WORKERS, start_method, "--help", "-m")
    assert (result.stdout, result.returncode) == ("['e4', 'e5'] ['--help', '-m']\n", 7), (
        result.stderr
    )


def test_a_module_can_be_run(tmp_path):
    (tmp_path / "program.py").write_text(WORKERS)
    assert run_command("run", "-m", "program", "spawn", cwd=tmp_path).returncode == 7


def test_missing_submodules_come_from_python_chess(tmp_path):
    source = """
import io, chess.gaviota, chess.pgn, chess.polyglot, chess.syzygy, chesscore
assert chess.pgn is chesscore.pgn and chess.syzygy is chesscore.syzygy
board = chess.pgn.read_game(io.StringIO("1. e4 *")).end().board()
print(type(board) is chesscore.Board, hex(chess.polyglot.zobrist_hash(board)))
print(chess.syzygy.calc_key(chess.Board("k7/8/8/8/8/8/8/KQ6 w")), chess.gaviota.__file__)
"""
    result = run_script(tmp_path, source)
    gaviota = Path(chess.__file__).with_name("gaviota.py")
    assert result.stdout == f"True 0x823c9b50fd114196\nKQvK {gaviota}\n", result.stderr


@pytest.mark.parametrize("statement", ["import chess.gaviota", "from chess import gaviota"])
def test_without_python_chess_the_error_says_so(statement):
    hide = f"import sys, chesscore; sys.path.remove({str(Path(chess.__file__).parents[1])!r}); "
    result = run_python(hide + statement, env={**os.environ, "PYTHONPATH": STAND_IN})
    assert "python-chess, from which it would be loaded, is not installed" in result.stderr


def test_variants_are_ours(tmp_path):
    script = "import chess.variant as v; print(v.find_variant('Atomic').__module__)"
    assert run_script(tmp_path, script).stdout.strip() == "chesscore.variant"


def test_python_chess_pickles_load(tmp_path):
    board = chess.Board()
    board.push_san("e4")
    saved = [board, chess.BaseBoard(None), chess.Piece(6, False), chess.SquareSet(6)]
    (tmp_path / "old").write_bytes(pickle.dumps(saved))
    source = """
import pickle, sys, chess
board, *rest = pickle.load(open(sys.argv[1], "rb"))
print(board.san_stack(), board.pop(), board == chess.Board(), rest, chess.__version__)
"""
    result = run_script(tmp_path, source, tmp_path / "old")
    assert result.stdout == f"['e4'] e2e4 True {saved[1:]} {_alias.API_VERSION}\n", result.stderr


def test_python_chess_pickles_of_games_scores_and_variants_load(tmp_path):
    game = chess.pgn.read_game(io.StringIO('[Mine "x"]\n\n{a} 1. e4 $1 {b} ({c} 1. d4) e5 *'))
    score = chess.engine.PovScore(chess.engine.Cp(3), False)
    saved = [game, game.end(), game.headers, score, score.wdl(), chess.engine.Mate(-2)]
    boards = [kind() for kind in chess.variant.VARIANTS]
    for board in boards:
        rng, board.note = random.Random(1), "mine"
        while len(board.move_stack) < 60 and (moves := list(board.legal_moves)):
            board.push(rng.choice(moves))
    (tmp_path / "old").write_bytes(pickle.dumps((saved, boards)))
    source = """
import pickle, sys
saved, boards = pickle.load(open(sys.argv[1], "rb"))
print(*saved, saved[1].board().fen(), sep="\\n")
for board in boards:
    while board.move_stack:
        print(board.fen(), board.pop(), board.note)
"""
    (tmp_path / "program.py").write_text(source)
    command = [sys.executable, tmp_path / "program.py", tmp_path / "old"]
    result = run_command("run", *command[1:])
    assert result.stdout == subprocess.check_output(command, text=True), result.stderr


def test_every_module_of_ours_answers_under_the_name_chess():
    code = """
import chess, chesscore
assert chess.perft is chesscore.perft
import chess.search.matches
from chess.search import matches
assert matches is chess.search.matches is chesscore.search.matches and not hasattr(chess, "other")
"""
    assert run_command("run", "-c", code).stderr == ""


def test_another_python_keeps_its_own_chess(tmp_path):
    venv.create(tmp_path)
    packages, scripts = (
        Path(sysconfig.get_path(name, vars={"base": tmp_path})) for name in ("purelib", "scripts")
    )
    (packages / "chess.py").write_text("print('its own')")
    command = [str(scripts / "python"), "-c", "import chess"]
    result = run_command("run", "-c", f"import subprocess; subprocess.run({command})")
    assert result.stdout == "its own\n", result.stderr


IS_OURS = "import chess, chesscore; print(chess.Board is chesscore.Board)"


def test_code_and_commands_on_the_path_can_be_run(tmp_path):
    code = f"{IS_OURS}; import sys; print(sys.stdout.write_through, sys.argv[1:])"
    assert run_command("run", "-u", "-c", code, "-x", cwd=tmp_path).stdout == "True\nTrue ['-x']\n"
    tool = tmp_path / ("tool.bat" if IS_WINDOWS else "tool")
    tool.write_text(("@" if IS_WINDOWS else "#!/bin/sh\n") + f'"{sys.executable}" -Pc "{IS_OURS}"')
    tool.chmod(0o755)
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    assert run_command("run", "tool", env={**os.environ, "PATH": path}).stdout == "True\n"
    assert run_command("run", "no-such-tool").returncode == 2


def test_the_launcher_hands_over_without_importing_chesscore():
    command = [installed_script("chesscore"), "run", "-c", "import chess.pgn"]
    profiled = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(
        command, env=profiled, cwd=Path.home(), capture_output=True, text=True, check=True
    )
    assert done.stderr.count(" chesscore._board.board\n") == 1


def test_metadata_answers_for_chess():
    code = "from importlib.metadata import metadata as m; print(*m('chess').values())"
    assert f"chess {_alias.API_VERSION} chesscore" in run_command("run", "-c", code).stdout


@pytest.mark.parametrize(
    "switch",
    [
        "import chesscore; assert chesscore.install() and chesscore.install()",
        "import IPython; IPython.InteractiveShell.instance().run_cell('%load_ext chesscore')",
    ],
)
def test_switching_on_inside_a_process_reaches_its_workers(switch, tmp_path):
    worker = f"import subprocess, sys; subprocess.run([sys.executable, '-Pc', {IS_OURS!r}])"
    own_profile = {**os.environ, "IPYTHONDIR": str(tmp_path)}
    assert run_python(f"{switch}; {IS_OURS}; {worker}", env=own_profile).stdout == "True\nTrue\n"


def test_switching_on_too_late_says_so_and_changes_nothing():
    before = sys.path[:], dict(os.environ)
    with pytest.warns(RuntimeWarning, match="python-chess is already imported"):
        assert chesscore.install() is False
    assert (sys.path, dict(os.environ)) == before


def test_a_whole_environment_is_switched_on_and_off(tmp_path):
    venv.create(tmp_path)
    packages = sysconfig.get_path("purelib", vars={"base": tmp_path})
    scripts = sysconfig.get_path("scripts", vars={"base": tmp_path})
    borrowed = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    Path(packages, "borrowed.pth").write_text(borrowed)

    def python(*arguments):
        return subprocess.check_output([Path(scripts, "python"), "-P", *arguments], text=True)

    for command, expected in [("disable", "False"), ("enable", "True"), ("disable", "False")]:
        python("-m", "chesscore", command)
        assert python("-c", IS_OURS).strip() == expected
