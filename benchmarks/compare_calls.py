"""The cost of each call, against python-chess and every compiled library that is installed."""

import importlib.util
import random
import statistics
import sys
import time
import timeit
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import chess
import chess.pgn
import harness

POSITIONS = 400
PERFT_POSITIONS = 4
SAMPLE_SECONDS = 0.02
# Processor time, where it is fine enough: a slow library's pass seldom escapes interruption.
CLOCK = time.thread_time if sys.platform == "linux" else time.perf_counter
REPEATS = 10  # of a statement that costs less than the loop around it
PERFT = "perft(3) written in Python"


@dataclass(frozen=True)
class Library:
    """How one library spells each call, in the fastest way that we found.

    A statement sees `fen`, `uci` and `san`, and the `board`, `move` and `square` made from them.
    """

    distribution: str
    setup: str
    board: str
    move: str
    square: str
    calls: dict[str, str]
    remembers: bool = False  # its boards keep answers, so each pass needs new ones


PERFT_SOURCE = """
def perft(board, depth):
    if depth == 1:
        return {count}
    leaves = 0
    for move in {moves}:
        {recurse}
    return leaves
"""
STANDARD_API = """
from {} import *
""" + PERFT_SOURCE.format(
    count="board.legal_moves.count()",
    moves="board.legal_moves",
    recurse="board.push(move); leaves += perft(board, depth - 1); board.pop()",
)
STANDARD_CALLS = {
    "`list(legal_moves)`": "list(board.legal_moves)",
    "`legal_moves.count()`": "board.legal_moves.count()",
    "`push` and `pop`": "board.push(move); board.pop()",
    "`is_game_over`": "board.is_game_over()",
    "FEN in": "Board(fen)",
    "FEN out": "board.fen()",
    "SAN in": "board.parse_san(san)",
    "SAN out": "board.san(move)",
    PERFT: "perft(board, 3)",
    "`is_check`": "board.is_check()",
    "`piece_at`": "board.piece_at(square)",
    "`copy`": "board.copy()",
    "`Move.from_uci`": "Move.from_uci(uci)",
}
# Hot in real programs, but with no counterpart in most of the compiled libraries.
OTHER_CALLS = {
    "`piece_map`": "board.piece_map()",
    "`Move.null`": "Move.null()",
    "`gives_check`": "board.gives_check(move)",
    "`mirror`": "board.mirror()",
    "`variation_san`": "board.variation_san([move])",
    "`epd`": "board.epd()",
}
# So little work that the interpreter's own cost decides.
SMALL_CALLS = [
    "board.turn",
    "board.pawns",
    "board.occupied_co[WHITE]",
    "board.castling_rights",
    "board.ep_square",
    "board.halfmove_clock",
    "move.from_square",
    "popcount(BB_LIGHT_SQUARES)",
    "lsb(BB_RANK_5)",
    "shift_up(BB_CENTER)",
    "square_file(square)",
    "square_mirror(square)",
    "square_distance(square, E4)",
    "square_name(square)",
    "parse_file('e')",
    "ray(square, E4)",
]


def standard(name: str) -> Library:
    setup, calls = STANDARD_API.format(name), STANDARD_CALLS | OTHER_CALLS
    calls |= {statement: "; ".join([statement] * REPEATS) for statement in SMALL_CALLS}
    return Library(name, setup, "Board(fen)", "Move.from_uci(uci)", "parse_square(uci[:2])", calls)


def spelled(*statements: str | None) -> dict[str, str]:
    """Statements in the order of STANDARD_CALLS; None where the library has no such call."""
    return {name: code for name, code in zip(STANDARD_CALLS, statements, strict=True) if code}


LIBRARIES = {
    "chesscore": standard("chesscore"),
    "python-chess": standard("chess"),
    "bulletchess": Library(
        "bulletchess",
        "from bulletchess import *\nfrom bulletchess.utils import count_moves"
        + PERFT_SOURCE.format(
            count="count_moves(board)",
            moves="board.legal_moves()",
            recurse="board.apply(move); leaves += perft(board, depth - 1); board.undo()",
        ),
        "Board.from_fen(fen)",
        "Move.from_uci(uci)",
        "Square.from_str(uci[:2])",
        spelled(
            "board.legal_moves()",
            "count_moves(board)",
            "board.apply(move); board.undo()",
            "board in CHECKMATE or board in FORCED_DRAW",
            "Board.from_fen(fen)",
            "board.fen()",
            "Move.from_san(san, board)",
            "move.san(board)",
            "perft(board, 3)",
            "board in CHECK",
            "board[square]",
            "board.copy()",
            "Move.from_uci(uci)",
        ),
    ),
    "rust-chess": Library(
        "rust-chess",
        # Without its repetition history it is faster, and takes a FEN with a running clock.
        "from rust_chess import *\nNO_HISTORY = RepetitionDetectionMode.NONE"
        + PERFT_SOURCE.format(
            count="len(board.generate_legal_moves())",
            moves="board.generate_legal_moves()",
            recurse="leaves += perft(board.make_move_new(move, False), depth - 1)",
        ),
        "Board(fen, NO_HISTORY)",
        "Move.from_uci(uci)",
        "Square(uci[:2])",
        spelled(
            "list(board.generate_legal_moves())",
            "len(board.generate_legal_moves())",
            "board.make_move_new(move, False)",  # it cannot take a move back
            "board.get_status()",
            "Board(fen, NO_HISTORY)",
            "board.get_fen()",
            "board.get_move_from_san(san)",
            None,
            "perft(board, 3)",
            "board.is_check()",
            "board.get_piece_on(square)",
            None,
            "Move.from_uci(uci)",
        ),
        remembers=True,
    ),
    "chessmg": Library(
        "chessmg",
        "from chessmg import ChessPosition, Move"
        + PERFT_SOURCE.format(
            count="len(board.legal_moves())",
            moves="board.legal_moves()",
            recurse="board.make_move(move); leaves += perft(board, depth - 1); board.undo_move()",
        ),
        "ChessPosition(fen)",
        "Move.from_uci(uci)",
        "None",
        spelled(
            "board.legal_moves()",
            "len(board.legal_moves())",
            "board.make_move(move); board.undo_move()",
            "board.is_game_over",
            "ChessPosition(fen)",
            "board.fen",
            None,
            None,
            "perft(board, 3)",
            "board.is_check",
            None,
            "board.copy()",
            "Move.from_uci(uci)",
        ),
        remembers=True,
    ),
}


def real_positions() -> list[tuple[str, str, str]]:
    """A position from each of several hundred games, and the move played there, as UCI and SAN."""
    rng = random.Random(0)
    samples: list[tuple[str, str, str]] = []
    with harness.data_file("pgn/carlsen.pgn").open(encoding="utf-8-sig") as games:
        while len(samples) < POSITIONS and (game := chess.pgn.read_game(games)):
            if nodes := list(game.mainline()):
                node = rng.choice(nodes)
                samples.append((node.parent.board().fen(), node.uci(), node.san()))
    return samples


def trial(library: Library, statement: str, samples: list[tuple[str, str, str]]) -> harness.Trial:
    """Passes over all the positions for SAMPLE_SECONDS, and takes the fastest pass.

    One pass can be as short as 10 microseconds, so any interruption would swamp it.
    """
    names: dict[str, Any] = {"samples": samples}
    exec(library.setup, names)
    make_rows = (
        f"rows = [({library.board}, {library.move}, {library.square}, fen, uci, san)"
        " for fen, uci, san in samples]"
    )
    exec(make_rows, names)
    loop = "for board, move, square, fen, uci, san in rows: {}"
    before_each = make_rows if library.remembers else "pass"
    timer = timeit.Timer(loop.format(statement), before_each, CLOCK, names)
    empty_loop = timeit.Timer(loop.format("pass"), "pass", CLOCK, names)

    def sample() -> tuple[float, float]:
        full, empty, end = list[float](), [], time.perf_counter() + SAMPLE_SECONDS
        while not full or time.perf_counter() < end:
            full.append(timer.timeit(1))
            empty.append(empty_loop.timeit(1))
        return len(samples), min(full) - min(empty)

    return sample


def measure(
    libraries: dict[str, Library], calls: Iterable[str], samples: list[Any], rounds: int
) -> dict[str, dict[str, harness.Rate]]:
    """By call and then by library. A round has every call, since a slow spell can last seconds."""
    trials = {
        (call, name): trial(
            library, library.calls[call], samples[:PERFT_POSITIONS] if call == PERFT else samples
        )
        for call in calls
        for name, library in libraries.items()
        if call in library.calls
    }
    rates: dict[str, dict[str, harness.Rate]] = {}
    for (call, name), rate in harness.interleave(trials, rounds).items():
        rates.setdefault(call, {})[name] = rate
    return rates


def small_table(measured: dict[str, dict[str, harness.Rate]]) -> str:
    rows = []
    for call in SMALL_CALLS:
        rates = measured[call].values()
        cells = [f"{1e9 / rate.median / REPEATS:.1f} ±{rate.spread:.0%}" for rate in rates]
        ours, theirs = (rate.median for rate in rates)
        rows.append([f"`{call}`", *cells, f"{ours / theirs:.2f}x"])
    return harness.table(["Nanoseconds", "chesscore", "python-chess", "Over python-chess"], rows)


def main() -> None:
    options = harness.argument_parser(__doc__, rounds=21).parse_args()
    libraries = {
        name: library
        for name, library in LIBRARIES.items()
        if importlib.util.find_spec(library.distribution.replace("-", "_"))
    }
    measured = measure(libraries, libraries["chesscore"].calls, real_positions(), options.rounds)
    rows, gains = [], {}
    for call in STANDARD_CALLS | OTHER_CALLS:
        rates = measured[call]
        cells = {name: f"{1e9 / r.median:,.0f} ±{r.spread:.0%}" for name, r in rates.items()}
        ours = rates.pop("chesscore").median
        gains[call] = ours / rates.pop("python-chess").median
        best_peer = f"{ours / max(rate.median for rate in rates.values()):.2f}x" if rates else ""
        rows.append(
            [call, *(cells.get(n, "") for n in libraries), f"{gains[call]:.0f}x", best_peer]
        )
    mean = statistics.geometric_mean(gains[call] for call in STANDARD_CALLS)
    headings = ["Nanoseconds", *libraries, "Over python-chess", "Over the best peer"]
    peers = [library.distribution for name, library in libraries.items() if name != "chesscore"]
    summary = f"Geometric mean over python-chess, down to `Move.from_uci`: **{mean:.0f}x**."
    paragraphs = [harness.table(headings, rows), summary, small_table(measured)]
    harness.publish("calls", [*paragraphs, harness.setting(peers)], options.write)


if __name__ == "__main__":
    main()
