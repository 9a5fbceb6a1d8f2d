"""Reading PGN, making planes and self-play, each against its usual peer, on one thread."""

import importlib
import io
import itertools
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import chess
import chess.pgn
import harness
import numpy as np

from chesscore import batch, pgn

FILES = ["carlsen.pgn", "ecc2018-clocks.pgn"]
SLOW_GAMES = 200  # python-chess reads this many from the start of each file
BOARDS = 512

Work = Callable[[], float]

STREAMING = """
import sys, time
from chesscore import batch, pgn
started = time.perf_counter()
count = {}
peak = open("/proc/self/status").read().split("VmHWM:")[1].split()[0]
print(time.perf_counter() - started, int(peak) / 1024)
"""


def trees(library: Any, path: Path, walk: str, most: int | None) -> Work:
    def work() -> int:
        with path.open(encoding="utf-8") as file:
            games = itertools.islice(iter(lambda: library.read_game(file), None), most)
            return len([len(list(getattr(game, walk)())) for game in games])

    return work


def flat_moves(path: Path) -> tuple[Work, Work]:
    """The peer is given its games already cut apart; chesscore has to find them."""
    rust = importlib.import_module("rust_pgn_reader_python_binding")
    data, texts = path.read_bytes(), re.split(r"\n\n(?=\[Event )", path.read_text("utf-8"))
    theirs = rust.parse_games_from_strings
    return lambda: len(batch.read_moves(io.BytesIO(data))), lambda: len(
        theirs(texts, num_threads=1)
    )


def planes(path: Path) -> tuple[Work, Work]:
    fens = [board.fen() for board in next(batch.Boards.chunks_from_pgn(path, 4096))]

    def theirs() -> int:
        masks = [
            [
                board.pieces_mask(piece, color)
                for color in chess.COLORS
                for piece in chess.PIECE_TYPES
            ]
            for board in map(chess.Board, fens)
        ]
        bits = np.unpackbits(np.array(masks, np.uint64).view(np.uint8), bitorder="little")
        return len(bits.reshape(-1, 12, 8, 8))

    return lambda: len(batch.Boards.from_fens(fens).planes()), theirs


def self_play() -> tuple[Work, Work]:
    game = importlib.import_module("pyspiel").load_game("chess")

    def ours() -> int:
        boards, rng = batch.Boards.start(BOARDS), np.random.default_rng(0)
        mask, observations = boards.legal_mask(), boards.planes()
        for _ in range(400):
            boards.legal_mask(out=mask)
            boards.planes(out=observations)
            boards.reset(boards.step(boards.random_actions(rng)).done)
        return 400 * BOARDS

    def theirs() -> int:
        state, rng = game.new_initial_state(), random.Random(0)
        for _ in range(3000):
            state.observation_tensor()
            state.apply_action(rng.choice(state.legal_actions()))
            state = game.new_initial_state() if state.is_terminal() else state
        return 3000

    return ours, theirs


def streaming(paths: list[Path]) -> str:
    sample = b"\n\n".join(path.read_bytes() for path in paths) + b"\n\n"
    counting = "sum(map(len, batch.Boards.chunks_from_pgn(sys.argv[1])))"
    jobs = {
        "`chunks_from_pgn`": counting,
        "`read_games`": "sum(1 for _ in pgn.read_games(sys.argv[1]))",
    }
    rows = []
    with tempfile.NamedTemporaryFile(suffix=".pgn") as file:
        for megabytes in (20, 200):
            while file.tell() < megabytes * 10**6:
                file.write(sample)
            file.flush()
            for name, job in jobs.items():
                command = [sys.executable, "-P", "-c", STREAMING.format(job), file.name]
                seconds, peak = map(float, subprocess.check_output(command).split())
                rows.append([f"{name}, {megabytes:,} MB", f"{seconds:.1f}", f"{peak:.0f}"])
    return harness.table(["Streaming a file", "Seconds", "Peak MB of the process"], sorted(rows))


def main() -> None:
    options = harness.argument_parser(__doc__, rounds=7).parse_args()
    paths = [harness.data_file(f"pgn/{name}") for name in FILES]
    contests: dict[tuple[str, str], tuple[Work, Work]] = {}
    for path in paths:
        for walk in ("mainline_moves", "mainline"):
            both = trees(pgn, path, walk, None), trees(chess.pgn, path, walk, SLOW_GAMES)
            contests[f"`read_game` and `{walk}`, `{path.name}`: games", "python-chess"] = both
        contests[f"`read_moves`, `{path.name}`: games", "rust-pgn-reader"] = flat_moves(path)
    contests["FENs to planes: positions", "python-chess"] = planes(paths[0])
    contests["Self-play with masks and planes: steps", "OpenSpiel"] = self_play()
    rows = []
    for (job, peer), works in contests.items():
        rates = harness.interleave(dict(enumerate(map(harness.timed, works))), options.rounds)
        ours, theirs = (f"{rate.median:,.0f} ±{rate.spread:.0%}" for rate in rates.values())
        rows.append([job, ours, peer, theirs, f"{rates[0].median / rates[1].median:.3g}x"])
    table = harness.table(["A second", "chesscore", "Peer", "Its speed", "Ratio"], rows)
    setting = harness.setting(["chess", "rust_pgn_reader_python_binding", "open_spiel"])
    harness.publish("arrays", [table, streaming(paths), setting], options.write)


if __name__ == "__main__":
    main()
