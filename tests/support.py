"""Seeded positions, and other things that several test files need."""

import _thread
import contextlib
import importlib.util
import os
import random
import shutil
import signal
import subprocess
import sys
import sysconfig
import threading
import time
from pathlib import Path

import psutil
import pytest

import chesscore

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "tests" / "samples"
# The games in the data folder's pgn/.
PGN_FILES = """
    carlsen chessbase-empty-line cutechess-fischerrandom ecc2018-clocks edge-backslash_header
    edge-no_moves_two_games edge-no_result edge-unescaped_quote_header lichess-2025-05 linares2002
    longest morphy-bom nested-variations uci-moves z0-null
""".split()
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
MOST_MOVES = "KQQQQQQQ/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/Q5nr/QQQQQQrk w - - 0 1"

# Multiplies the rounds of every seeded test, for a longer hunt than the usual run.
EFFORT = float(os.environ.get("CHESSCORE_TEST_EFFORT", "1"))

IS_WINDOWS = sys.platform == "win32"
# Ctrl-C reaches a whole console on Windows. Elsewhere, a background job inherits "ignore".
INTERRUPTIBLE = (
    {"creationflags": subprocess.CREATE_NEW_CONSOLE}
    if IS_WINDOWS
    else {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
)
_PRESS_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1])) and kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def posix_only(what):
    return pytest.mark.skipif(IS_WINDOWS, reason=f"Windows has no {what}")


def interrupt(process):
    """Ctrl-C, for a process that was started as INTERRUPTIBLE."""
    if IS_WINDOWS:
        subprocess.run([sys.executable, "-c", _PRESS_CTRL_C, str(process.pid)], check=True)
    else:
        process.send_signal(signal.SIGINT)


@contextlib.contextmanager
def ctrl_c_after(seconds):
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(seconds, _thread.interrupt_main)
    try:
        timer.start()
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        timer.cancel()
        timer.join()
        signal.signal(signal.SIGINT, usual)


def installed_script(name):
    return shutil.which(name, path=sysconfig.get_path("scripts"))


def rounds(usual):
    return range(max(1, round(usual * EFFORT)))


def missing(reason):
    """Skips the test, except in CI, which installs everything and so allows no skip."""
    if os.environ.get("CHESSCORE_REQUIRE_ALL"):
        pytest.fail(reason)
    pytest.skip(reason, allow_module_level=True)


def needs(package):
    if not importlib.util.find_spec(package):
        missing(f"{package} is not installed")


def data_file(name):
    if "CHESSCORE_DATA" not in os.environ:
        missing("CHESSCORE_DATA does not name a folder of public test data")
    return Path(os.environ["CHESSCORE_DATA"], name)


def program(name):
    path = shutil.which(name) or shutil.which(name, path="/usr/games")
    if not path:
        missing(f"{name} is not installed")
    return path


def command_line(*arguments):
    return [sys.executable, "-P", "-m", "chesscore", *map(str, arguments)]


def start_command(*arguments, **options):
    options = {"stdin": subprocess.DEVNULL, **INTERRUPTIBLE, **options}
    return subprocess.Popen(command_line(*arguments), **options)


def run_command(*arguments, **options):
    return subprocess.run(
        command_line(*arguments), capture_output=True, encoding="utf-8", timeout=120, **options
    )


def run_python(code, **options):
    return subprocess.run(
        [sys.executable, "-P", "-c", code], capture_output=True, text=True, timeout=120, **options
    )


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)


def line_count(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def is_running(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def random_game(rng, plies=120, chess960=None):
    """Yields one board after each move of a random game that favours the special moves."""
    if chess960 is None:
        chess960 = rng.random() < 0.4
    board = chesscore.Board.from_chess960_pos(rng.randrange(960)) if chess960 else chesscore.Board()
    yield board
    for _ in range(plies):
        moves = list(board.legal_moves)
        if not moves:
            return
        special = [move for move in moves if board.is_castling(move) or board.is_en_passant(move)]
        if board.castling_rights and rng.random() < 0.8:
            keepers = board.castling_rights | board.kings
            moves = [move for move in moves if not keepers >> move.from_square & 1] or moves
        board.push(rng.choice(special if special and rng.random() < 0.5 else moves))
        yield board


def arbitrary_position(rng):
    """A FEN and a Chess960 flag, with no care for whether the position is possible."""
    board = chesscore.Board(None)
    symbols = rng.choice(["PNBRQpnbrq", "PPPPppppNBRQnbrq", "QQQQRBnrp", "PPppRr", "NnBb"])
    inner = rng.random() < 0.8
    for square in rng.sample(range(64), rng.choice([1, 3, 6, 10, 16, 24, 40, 58])):
        piece = chesscore.Piece.from_symbol(rng.choice(symbols))
        if not (inner and piece.piece_type == chesscore.PAWN and not 8 <= square < 56):
            board.set_piece_at(square, piece)
    board.turn = rng.random() < 0.5
    chess960 = rng.random() < 0.5
    rights = ""
    for color, home, letters in ((True, 0, "KQABCDEFGH"), (False, 56, "kqabcdefgh")):
        at_home = rng.random() < 0.5
        if at_home:
            for file in rng.sample(range(8), 5):
                board.remove_piece_at(home + file)
            for file in rng.sample(range(8), 2) if chess960 else (0, 7):
                board.set_piece_at(home + file, chesscore.Piece(chesscore.ROOK, color))
            rights += letters[:2] if rng.random() < 0.7 else "".join(rng.sample(letters, 2))
        for _ in range(rng.choice([1] * 18 + [0, 2])):
            file = rng.randrange(8) if chess960 else 4
            square = home + file if at_home else rng.randrange(64)
            board.set_piece_at(square, chesscore.Piece(chesscore.KING, color))
    skipped = "-"
    if rng.random() < 0.4:
        pushed = rng.randrange(8) + (32 if board.turn else 24)
        skipped = chesscore.square_name(pushed ^ 8 if rng.random() < 0.9 else rng.randrange(64))
        board.set_piece_at(pushed ^ 1, chesscore.Piece(chesscore.PAWN, board.turn))
        if rng.random() < 0.85:
            board.set_piece_at(pushed, chesscore.Piece(chesscore.PAWN, not board.turn))
            board.remove_piece_at(pushed ^ 8)
            board.remove_piece_at(pushed + (16 if board.turn else -16))
    clock = rng.choice([0, 0, 7, 98, 99, 100, 149, 150])
    state = f"{'w' if board.turn else 'b'} {rights or '-'} {skipped} {clock} {rng.randint(1, 300)}"
    return f"{board.board_fen()} {state}", chess960


def arbitrary_boards(seed, usual):
    rng = random.Random(seed)
    for _ in rounds(usual):
        fen, chess960 = arbitrary_position(rng)
        yield chesscore.Board(fen, chess960=chess960)
