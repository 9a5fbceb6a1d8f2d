"""The moves table from a column of games, against the same games as PGN text."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import harness
import pyarrow as pa  # type: ignore[import-untyped]
from pyarrow import csv, parquet

from chesscore import tables

FILES = {"with clocks": "pgn/lichess-2025-05.pgn", "bare": "pgn/carlsen.pgn"}
TAGS = "Event Site Date White Black Result WhiteElo BlackElo ECO".split()
MOVES = "game ply uci clock eval key".split()

# Linux can forget a process's peak, so that it counts from when the input is in memory.
PROGRAM = """
import io, sys, time
import pyarrow.compute, pyarrow.parquet
from pathlib import Path
from chesscore import tables
def megabytes(name):
    return int(Path("/proc/self/status").read_text().split(name)[1].split()[0]) / 1024
path = sys.argv[1]
def table():
    return pyarrow.ipc.open_file(pyarrow.py_buffer(Path(path + ".arrow").read_bytes())).read_all()
source = {source}
Path("/proc/self/clear_refs").write_text("5")
before, started = megabytes("VmRSS:"), time.process_time()
moves = sum(map(len, tables.moves(source, movetext={movetext!r}, columns={columns})))
print(moves, time.process_time() - started, megabytes("VmHWM:") - before)
"""
SOURCES = {
    "PGN text in memory": "io.BytesIO(Path(path).read_bytes())",
    "An Arrow table": "table()",
    "A Polars frame": "__import__('polars').from_arrow(table())",
    "A pandas frame": "table().to_pandas()",
    "A Parquet file": "path + '.parquet'",
    "A CSV file": "path + '.csv'",
}


def write_inputs(sample: Path, path: Path, megabytes: int) -> None:
    text = sample.read_text("utf-8")
    copies = max(1, megabytes * 10**6 // len(text))
    path.write_text(f"{text}\n\n" * copies, "utf-8")
    cells = [cell.strip() for cell in re.split(r"(?m)(?:^\[\w+ \".*\n)+", text)[1:]]
    games = tables.games(sample, columns=TAGS).read_all().append_column("movetext", [cells])
    table = pa.concat_tables([games] * copies).combine_chunks()
    with pa.ipc.new_file(f"{path}.arrow", table.schema) as file:
        file.write(table)
    # A dictionary would find that the games repeat.
    parquet.write_table(table, f"{path}.parquet", use_dictionary=TAGS)
    csv.write_csv(table, f"{path}.csv")


def main() -> None:
    parser = harness.argument_parser(__doc__, rounds=3)
    parser.add_argument("--megabytes", type=int, default=60, help="of PGN; default: %(default)s")
    options, peaks, counts = parser.parse_args(), dict.fromkeys(SOURCES, 0.0), dict[Path, float]()

    def trial(name: str, path: Path) -> harness.Trial:
        movetext = None if "PGN" in name else "movetext"
        program = PROGRAM.format(source=SOURCES[name], movetext=movetext, columns=MOVES)

        def run() -> tuple[float, float]:
            said = subprocess.check_output([sys.executable, "-P", "-c", program, path])
            moves, seconds, peak = map(float, said.split())
            peaks[name] = max(peaks[name], peak)
            if counts.setdefault(path, moves) != moves:
                sys.exit(f"{name} gave {moves:.0f} moves, and PGN gave {counts[path]:.0f}")
            return moves / 1e6, seconds

        return run

    with tempfile.TemporaryDirectory() as folder:
        for kind, file in FILES.items():
            write_inputs(harness.data_file(file), Path(folder, kind), options.megabytes)
        trials = {(n, kind): trial(n, Path(folder, kind)) for n in SOURCES for kind in FILES}
        rates = harness.interleave(trials, options.rounds)

    def cell(name: str, kind: str) -> str:
        rate, text = rates[name, kind], rates[next(iter(SOURCES)), kind]
        return f"{rate.median:.1f} ±{rate.spread:.0%} ({rate.median / text.median:.2f}x)"

    rows = [[name, *(cell(name, kind) for kind in FILES), f"{peaks[name]:.0f}"] for name in SOURCES]
    headings = ["Million moves a second, from", *map(str.capitalize, FILES), "MB beyond the input"]
    setting = harness.setting(["pyarrow", "pandas", "polars"])
    harness.publish("rows", [harness.table(headings, rows), setting], options.write)


if __name__ == "__main__":
    main()
