"""Answers for a column of FENs against a loop on python-chess, and what naming openings costs."""

import subprocess
import sys
import tempfile
from pathlib import Path

import chess
import chess.polyglot
import harness
import pyarrow as pa  # type: ignore[import-untyped]

from chesscore import batch, pgn, tables

COLUMNS = ["valid", "key", "action"]
COPIES, PEER_ROWS, LARGE_ROWS = 20, 5000, 10_000_000

# The list holds each FEN once, so it is small, and a copy of its text would show.
PEAK = f"""
import sys
from chesscore import tables
def peak():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024
given = tables.moves(sys.argv[1], columns=["fen_before", "san"]).read_all().to_pydict()
fens, moves = (column * ({LARGE_ROWS} // len(column)) for column in given.values())
sum(map(len, tables.positions(fens, moves)))
print(peak() - (sys.getsizeof(fens) + sys.getsizeof(moves)) / 2**20)
"""


def peers_loop(fens: list[str], moves: list[str]) -> int:
    """The action is one look-up in a dict, which is the quickest that Python can find it."""
    actions, rows = dict.fromkeys(range(2 * 64 * 64 * 7), 0), []
    for fen, san in zip(fens, moves, strict=True):
        board = chess.Board(fen)
        move = board.parse_san(san)
        code = ((move.promotion or 0) * 64 + move.from_square) * 64 + move.to_square
        action = actions[2 * code + board.turn]
        rows.append((board.is_valid(), chess.polyglot.zobrist_hash(board), action))
    return len(rows)


def answering(games: Path, rounds: int) -> str:
    sample = tables.moves(games, columns=["fen_before", "san"]).read_all()
    fens, moves = pa.concat_tables([sample] * COPIES).combine_chunks().columns
    listed = fens.to_pylist(), moves.to_pylist()
    few = [column[: len(sample) : len(sample) // PEER_ROWS] for column in listed]
    works = {
        "A loop on python-chess": lambda: peers_loop(*few),
        "`positions`": lambda: sum(map(len, tables.positions(fens, moves, columns=COLUMNS))),
        "The same from lists": lambda: sum(map(len, tables.positions(*listed, columns=COLUMNS))),
        "`positions`, all usual columns": lambda: sum(map(len, tables.positions(fens, moves))),
        "`Boards.from_fens`": lambda: len(batch.Boards.from_fens(fens)),
    }
    rates = harness.interleave({name: harness.timed(w) for name, w in works.items()}, rounds)
    peer = next(iter(rates.values())).median
    rows = [
        [name, f"{rate.median:,.0f} ±{rate.spread:.0%}", f"{rate.median / peer:,.0f}x"]
        for name, rate in rates.items()
    ]
    return harness.table(["Validity, key and a SAN move's action", "Rows a second", "Speed"], rows)


def naming(games: Path, openings: pgn.Openings, rounds: int) -> list[str]:
    def trial(path: Path, names: pgn.Openings | None) -> harness.Trial:
        return harness.timed(
            lambda: sum(map(len, tables.games(path, columns=["plies"], openings=names)))
        )

    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, games.name)).write_bytes(games.read_bytes() * 2 * COPIES)
        rates = harness.interleave({n: trial(path, n) for n in (None, openings)}, rounds)
    plain, named = (rate.median for rate in rates.values())
    return [f"`{games.name}`", f"{plain:,.0f}", f"{named:,.0f}", f"{plain / named - 1:.0%}"]


def main() -> None:
    options = harness.argument_parser(__doc__, rounds=7).parse_args()
    games, bare = (harness.data_file(f"pgn/{name}.pgn") for name in ("lichess-2025-05", "carlsen"))
    openings = pgn.Openings.load(harness.data_file("openings/lichess-openings.tsv"))
    peak = float(subprocess.check_output([sys.executable, "-P", "-c", PEAK, games]))
    codes = tables.games(games, columns=["eco", "ECO"], openings=openings).read_all().to_pylist()
    agreeing = sum(row["eco"] == row["ECO"] for row in codes)
    paragraphs = [
        answering(games, options.rounds),
        f"For {LARGE_ROWS:,} rows, the whole process took {peak:.0f} MB beyond its input.",
        harness.table(
            ["`games` with `plies`", "Games a second", "With openings", "Added time"],
            [naming(path, openings, options.rounds) for path in (games, bare)],
        ),
        f"`eco` equals Lichess's own tag in {agreeing} of {len(codes)} games "
        f"({agreeing / len(codes):.1%}).",
        harness.setting(["chess", "pyarrow"]),
    ]
    harness.publish("positions", paragraphs, options.write)


if __name__ == "__main__":
    main()
