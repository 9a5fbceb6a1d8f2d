"""Shuffled batches with ratings and clocks, on one thread, and the memory that they take."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import harness

from chesscore import tables

COPIES, COPIES_FOR_MEMORY = 25, 100  # of a file of 1 MB
FIELDS = ["rating", "opponent_rating", "clock", "opponent_clock"]

EPOCH = """
import ast, sys, time
from chesscore import batch
loader = batch.Loader(sys.argv[1], **ast.literal_eval(sys.argv[2]))
started = time.thread_time()
count = sum(len(one.actions) for one in loader)
seconds = time.thread_time() - started
print(count, seconds, int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024)
"""


def epoch(python: str, source: Path, options: dict[str, Any]) -> list[float]:
    """Its positions, the processor's seconds, and the process's peak in MB."""
    command = [python, "-P", "-c", EPOCH, str(source), repr(options)]
    return list(map(float, subprocess.check_output(command).split()))


def trial(python: str, source: Path, **options: Any) -> harness.Trial:
    def run() -> tuple[float, float]:
        count, seconds, _ = epoch(python, source, options)
        return count, seconds

    return run


def arrays(python: str, games: Path, folder: Path) -> Path:
    command = [python, "-P", "-m", "chesscore", "pgn", str(games), "--arrays", str(folder)]
    subprocess.run(command, check=True, capture_output=True)
    return folder


def speeds(folder: Path, sample: bytes, earlier: str | None, rounds: int) -> str:
    (games := folder / "games.pgn").write_bytes(sample * COPIES)
    ours, trials = sys.executable, {}
    for name, source in {"PGN": games, "Arrays": arrays(ours, games, folder / "ours")}.items():
        trials[name, "fields"] = trial(ours, source, fields=FIELDS)
        trials[name, "plain"] = trial(ours, source)
        if earlier:
            theirs = games if source == games else arrays(earlier, games, folder / "theirs")
            trials[name, "earlier"] = trial(earlier, theirs)
    rates = harness.interleave(trials, rounds)
    rows = []
    for name in "PGN", "Arrays":
        own = [rate for (source, _), rate in rates.items() if source == name]
        rows.append([name, *(f"{rate.median:,.0f} ±{rate.spread:.0%}" for rate in own)])
        rows[-1] += [f"{own[0].median / own[-1].median:.2f}x"] * bool(earlier)
    headings = ["Positions a second", "With ratings and clocks", "Plain"]
    return harness.table(headings + ["Plain, earlier release", "Gain"] * bool(earlier), rows)


def peaks(folder: Path, sample: bytes) -> str:
    (games := folder / "more.pgn").write_bytes(sample * COPIES_FOR_MEMORY)
    columns = ["WhiteElo", "BlackElo", "result", "moves", "uci"]
    tables.write_parquet(games, folder / "tables", columns=columns)
    history = {"layout": "alphazero", "fields": FIELDS}
    jobs: dict[str, tuple[Path, dict[str, Any]]] = {
        "PGN, with ratings and clocks": (games, {"fields": FIELDS}),
        "The same, `alphazero` planes": (games, history),
        "Arrays, `alphazero` planes": (folder / "ours", history),
        "Parquet, with ratings": (folder / "tables", {"movetext": "moves", "fields": FIELDS[:2]}),
    }
    rows = [[name, f"{epoch(sys.executable, *job)[2]:.0f}"] for name, job in jobs.items()]
    return harness.table(["An epoch", "Peak MB of the process"], rows)


def main() -> None:
    parser = harness.argument_parser(__doc__, rounds=7)
    parser.add_argument("--earlier", metavar="PYTHON", help="one that has an earlier chesscore")
    options = parser.parse_args()
    sample = harness.data_file("pgn/lichess-2025-05.pgn").read_bytes() + b"\n"
    with tempfile.TemporaryDirectory() as folder:
        speed = speeds(Path(folder), sample, options.earlier, options.rounds)
        paragraphs = [speed, peaks(Path(folder), sample), harness.setting([])]
    harness.publish("loader", paragraphs, options.write)


if __name__ == "__main__":
    main()
