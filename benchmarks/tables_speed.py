"""Tables and searches of a large Lichess file, against reading its moves."""

import subprocess
import sys
import tempfile
from pathlib import Path

import harness
from xopen import xopen

TAGS = "Event Site Date White Black Result WhiteElo BlackElo ECO TimeControl".split()
MOVES = "game ply uci clock eval key".split()
FEN = "r1bqkb1r/pppp1ppp/2n2n2/4p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 4 4"
MEGABYTES, PEER_MEGABYTES = 200, 50

PROGRAM = """
import os, re, sys, time
import pyarrow.compute
from chesscore import batch, tables
path = sys.argv[1]
{prepare}
started = time.perf_counter()
{job}
seconds = time.perf_counter() - started
print(seconds, int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024)
"""
PREPARE_PEER = f"""
import rust_pgn_reader_python_binding as peer
texts = re.split(r"\\n\\n(?=\\[Event )", open(path).read({PEER_MEGABYTES} * 10**6))[:-1]
"""


def streamed(table: str, options: str, suffix: str = "") -> str:
    return f"sum(map(len, tables.{table}(path + {suffix!r}, {options})))"


JOBS = {
    "`read_moves`": "batch.read_moves(path)",
    "`games`, ten tags": streamed("games", f"columns={TAGS}"),
    "`games`, ten tags, `plies` and `error`": streamed(
        "games", f"columns={[*TAGS, 'plies', 'error']}"
    ),
    "`moves`, six columns": streamed("moves", f"columns={MOVES}"),
    "The same, two threads": streamed("moves", f"columns={MOVES}, threads=2"),
    "The same from `.zst`": streamed("moves", f"columns={MOVES}", ".zst"),
    "The same from `.zst`, two threads": streamed("moves", f"columns={MOVES}, threads=2", ".zst"),
    "Finding a position": streamed("games", f"columns=['game'], where='position={FEN}'"),
    "Finding `KRPvKR`": streamed("games", "columns=['game'], where='material=KRPvKR'"),
    "Parquet, ten tags and six columns, two threads": (
        f"tables.write_parquet(path, path + '.out', columns={TAGS + MOVES}, threads=2, "
        "overwrite=True)"
    ),
    "rust-pgn-reader": "peer.parse_games_from_strings(texts, num_threads=1)",
}


def main() -> None:
    options = harness.argument_parser(__doc__, rounds=3).parse_args()
    sample, peaks = harness.data_file("pgn/lichess-2025-05.pgn").read_bytes(), dict[str, float]()

    def trial(name: str, path: Path) -> harness.Trial:
        is_peer = "peer" in JOBS[name]
        program = PROGRAM.format(prepare=PREPARE_PEER if is_peer else "", job=JOBS[name])

        def run() -> tuple[float, float]:
            said = subprocess.check_output([sys.executable, "-P", "-c", program, path])
            seconds, peaks[name] = map(float, said.split())
            return PEER_MEGABYTES if is_peer else path.stat().st_size / 1e6, seconds

        return run

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.pgn")
        for name in path, f"{path}.zst":
            # At this level zstd's window is shorter than the sample, so it cannot use the repeats.
            with xopen(name, "wb", compresslevel=1, threads=0) as file:
                file.writelines([sample] * (MEGABYTES * 10**6 // len(sample)))
        rates = harness.interleave({name: trial(name, path) for name in JOBS}, options.rounds)
    rows = [
        [name, f"{r.median:,.0f} ±{r.spread:.0%}", f"{peaks[name]:.0f}"]
        for name, r in rates.items()
    ]
    table = harness.table(["One thread, unless stated", "MB a second", "Peak MB"], rows)
    setting = harness.setting(["pyarrow", "rust_pgn_reader_python_binding"])
    harness.publish("tables", [table, setting], options.write)


if __name__ == "__main__":
    main()
