"""What the benchmarks share: interleaved timing, a record of the machine, and the tables."""

import argparse
import importlib.metadata
import os
import platform
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

DOCS = Path(__file__).parents[1] / "docs"
EXAMPLES = DOCS.with_name("examples")
PERFORMANCE = DOCS / "performance.md"
OUR_ENGINE = str(Path(sys.executable).with_name("chesscore-uci"))

# What Stockfish must have been built with, for each flag that Linux may list for the processor.
# Its VNNI builds use AVX-512, though one of them keeps to vectors of 256 bits.
INSTRUCTIONS = {
    "popcnt": "POPCNT",
    "avx2": "AVX2",
    "bmi2": "BMI2",
    "avx512bw": "AVX512|VNNI",
    "avx512_vnni": "VNNI",
    "avx_vnni": "VNNI",
    "asimd": "NEON",
}

Name = TypeVar("Name", bound=Hashable)

# Does some work, and returns how much it did and the seconds that it took.
Trial = Callable[[], tuple[float, float]]


@dataclass(frozen=True)
class Rate:
    """Work a second over several rounds."""

    samples: Sequence[float]

    @property
    def median(self) -> float:
        return statistics.median(self.samples)

    @property
    def spread(self) -> float:
        """Half the interquartile range, as a fraction of the median."""
        if len(self.samples) < 2:
            return 0.0
        low, _, high = statistics.quantiles(self.samples, method="inclusive")
        return (high - low) / 2 / self.median


def timed(work: Callable[[], float]) -> Trial:
    """A trial from a function that returns how much it did."""

    def trial() -> tuple[float, float]:
        started = time.perf_counter()
        amount = work()
        return amount, time.perf_counter() - started

    return trial


def interleave(trials: Mapping[Name, Trial], rounds: int) -> dict[Name, Rate]:
    """Runs the trials in turn, round after round, so that noise falls on all of them alike."""
    samples: dict[Name, list[float]] = {name: [] for name in trials}
    for _ in range(rounds):
        for name, trial in trials.items():
            amount, seconds = trial()
            samples[name].append(amount / seconds)
    return {name: Rate(rates) for name, rates in samples.items()}


def processor_fields() -> dict[str, str]:
    try:
        return dict(re.findall(r"(?m)^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text()))
    except OSError:
        return {}


def processor() -> str:
    try:
        return "{model name} (family {cpu family}, model {model})".format_map(processor_fields())
    except KeyError:
        return platform.processor() or platform.machine()


def setting(packages: Iterable[str], programs: Iterable[str] = ()) -> str:
    """One sentence on the machine and the versions measured."""
    versions = [f"{name} {importlib.metadata.version(name)}" for name in ("chesscore", *packages)]
    return (
        f"Measured on {processor()}, {os.cpu_count()} cores, {platform.system()}, "
        f"Python {platform.python_version()}: {', '.join([*versions, *programs])}."
    )


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Markdown, with every column but the first aligned right."""
    rule = ["---", *["---:"] * (len(headings) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, rule, *rows])


def data_file(name: str) -> Path:
    if "CHESSCORE_DATA" not in os.environ:
        sys.exit(f"Set CHESSCORE_DATA to the folder that holds {name}; see CONTRIBUTING.md.")
    return Path(os.environ["CHESSCORE_DATA"], name)


def program(name: str) -> str:
    path = shutil.which(name) or shutil.which(name, path="/usr/games")
    if not path:
        sys.exit(f"The program {name} was not found.")
    return path


@dataclass(frozen=True)
class Stockfish:
    path: str
    name: str
    build: str

    def __str__(self) -> str:
        return f"{self.name} (built with {self.build})"


def unused_instructions(build: str, fields: Mapping[str, str]) -> list[str]:
    """The flags of a processor that a build of Stockfish does not use."""
    flags = set(fields.get("flags", fields.get("Features", "")).split())
    if fields.get("vendor_id") == "AuthenticAMD" and int(fields["cpu family"]) < 25:
        flags.discard("bmi2")  # before Zen 3, Stockfish is faster without it
    return [
        flag for flag, word in INSTRUCTIONS.items() if flag in flags and not re.search(word, build)
    ]


def stockfish(name: str) -> Stockfish:
    """Prints its build, and refuses one that would flatter chesscore."""
    path, fields = program(name), processor_fields()
    said = subprocess.run([path], input="compiler\nuci\nquit\n", capture_output=True, text=True)
    found = re.search(r"Compilation settings.*?: +(.*)[\s\S]*id name (.*)", said.stdout)
    if not found:
        sys.exit(f"{path} does not say how it was built, as Stockfish's `compiler` command does.")
    if not fields:
        sys.exit("Comparisons with Stockfish need Linux, which lists the processor's instructions.")
    peer = Stockfish(path, name=found[2], build=found[1])
    print(peer, file=sys.stderr)
    if unused := unused_instructions(peer.build, fields):
        sys.exit(
            f"{path} does not use this processor's {', '.join(unused)}. "
            "Name a build that does with --stockfish."
        )
    return peer


def argument_parser(
    description: str | None, rounds: int, has_table: bool = True
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rounds", type=int, default=rounds, help="default: %(default)s")
    if has_table:
        parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    return parser


def match_parser(
    description: str | None, rounds: int, has_table: bool = True
) -> argparse.ArgumentParser:
    parser = argument_parser(description, rounds, has_table)
    parser.add_argument("--journals", type=Path, help="a folder, from which the matches resume")
    return parser


def with_stockfish(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument(
        "--stockfish", default="stockfish", metavar="PATH", help="a build for this processor"
    )
    return parser


def journal(folder: Path | None, name: str) -> Path | None:
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    return folder and folder / f"{name}.journal"


def timed_match(ours: Any, theirs: Any, options: argparse.Namespace) -> dict[str, str]:
    """Plays two `matches.Side`s against each other, and returns the cells of a table's row."""
    from chesscore.search import matches

    standings = matches.play(
        [ours, theirs],
        2 * options.rounds,
        control=matches.Control(5, 0.05),
        openings=data_file("openings/8moves_v3-3000.pgn"),
        adjudication=matches.Adjudication(),
        concurrency=2,
        journal=journal(options.journals, Path(theirs.engine).stem),
    )
    forfeits = [game for game in standings.games if game.is_forfeit]
    own = sum(game.reason.startswith("White") == (game.white == ours.name) for game in forfeits)
    score = standings.score
    low, high = score.elo_bounds
    return {
        "Against": str(theirs.name),
        "Games": f"{score.games} (+{score.wins} ={score.draws} -{score.losses})",
        "Score": f"{score.share:.1%} ±{100 * score.share_error:.1f}",
        "Elo (95%)": f"{score.elo:+.0f} ({low:+.0f} to {high:+.0f})",
        "Forfeits: ours, theirs": f"{own}, {len(forfeits) - own}",
    }


def publish(section: str, paragraphs: Sequence[str], write: bool, page: Path = PERFORMANCE) -> None:
    """Prints a result and, with `write`, puts it between its markers in the page."""
    text = "\n\n".join(paragraphs)
    print(text)
    if write:
        start, end = f"<!-- {section} -->\n", f"<!-- /{section} -->"
        before, rest = page.read_text(encoding="utf-8").split(start)
        after = rest[rest.index(end) :]
        page.write_text(f"{before}{start}{text}\n{after}", encoding="utf-8")


def bar_chart(path: Path, title: str, bars: Mapping[str, float], number_format: str) -> None:
    """Horizontal bars, the longest on top, with chesscore's in colour."""
    import matplotlib.figure

    names = sorted(bars, key=bars.__getitem__)
    colors = ["#2f6fb0" if name.startswith("chesscore") else "#a8adb3" for name in names]
    figure = matplotlib.figure.Figure(figsize=(7.5, 1 + 0.4 * len(names)), layout="constrained")
    axes = figure.subplots()
    drawn = axes.barh(names, [bars[name] for name in names], color=colors)
    axes.bar_label(drawn, fmt=number_format, padding=4)
    axes.set_title(title, loc="left", fontsize=11)
    axes.margins(x=0.12)
    axes.xaxis.set_visible(False)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "chesscore"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
