"""``chesscore verify``"""

import functools
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import click
from rich.text import Text

from chesscore import perft
from chesscore.cli import _options
from chesscore.cli._device import device_option, prepare
from chesscore.cli._output import print_json, print_table, progress_bar, rate
from chesscore.perft._door import open_subject

BUILT_IN = "built-in suite"


@dataclass
class Totals:
    checked: int
    failed: int
    nodes: int
    seconds: float

    @classmethod
    def of(cls, checks: list[perft.Check]) -> "Totals":
        return cls(
            len(checks),
            sum(not check.passed for check in checks),
            sum(check.actual for check in checks),
            sum(check.seconds for check in checks),
        )

    def speed_and_verdict(self) -> tuple[str, Text]:
        verdict = Text("WRONG", "bold red") if self.failed else Text("ok", "green")
        return rate(self.nodes, self.seconds), verdict


def _run(
    suites: dict[str, list[perft.Case]],
    max_nodes: int | None,
    verify: Callable[..., Iterator[perft.Check]],
) -> dict[str, list[perft.Check]]:
    work = 0
    for source, cases in suites.items():
        counts = [leaves for case in cases for leaves in case.counts.values()]
        wanted = [leaves for leaves in counts if max_nodes is None or leaves <= max_nodes]
        if not wanted:
            raise ValueError(f"{source} has no count of at most {max_nodes} nodes to check")
        work += sum(wanted)
    results: dict[str, list[perft.Check]] = {source: [] for source in suites}
    with progress_bar() as progress:
        task = progress.add_task("Verifying", total=work)
        for source, cases in suites.items():
            # The built-in positions are timed one by one, since each shows its speed.
            for some in [[case] for case in cases] if source == BUILT_IN else [cases]:
                for check in verify(some, max_nodes=max_nodes):
                    results[source].append(check)
                    progress.advance(task, check.expected)
    return results


def _print_positions(checks: list[perft.Check]) -> None:
    rows = []
    for case, group in itertools.groupby(checks, lambda check: check.case):
        by_depth = list(group)
        counts = " / ".join(f"{check.actual:,}" for check in by_depth)
        rows.append((case.name, counts, *Totals.of(by_depth).speed_and_verdict()))
    print_table(["Position", "Leaves by depth", ">Leaves/s", "Verdict"], rows)


def _print_files(results: dict[str, list[perft.Check]]) -> None:
    totals = {source: Totals.of(checks) for source, checks in results.items()}
    print_table(
        ["File", ">Counts", ">Leaves", ">Leaves/s", "Verdict"],
        [
            (source, f"{total.checked:,}", f"{total.nodes:,}", *total.speed_and_verdict())
            for source, total in totals.items()
        ],
    )


@click.command("verify")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option(
    "--max-nodes", type=click.IntRange(min=0), metavar="N", help="Skip counts larger than this."
)
@click.option("--engine", metavar="ENGINE", help="Check this generator, as for debug.")
@_options.protocol_option
@click.option("--timeout", default=600.0, show_default=True, metavar="SECONDS", help="For a count.")
@_options.threads_option
@device_option
@_options.encoding_option
@_options.variant_option
@_options.json_option
def command(
    files: tuple[str, ...],
    max_nodes: int | None,
    engine: str | None,
    protocol: str | None,
    timeout: float,
    threads: int,
    device: str,
    encoding: str | None,
    variant: str | None,
    as_json: bool,
) -> int:
    """Check perft counts: the built-in suite, or EPD, .perft or comma-separated files."""
    if engine is not None and (threads, device) != (1, "cpu"):
        raise ValueError("--engine does not go with --threads or --device")
    kernel, counted_by = prepare(device)
    read = functools.partial(perft.read_suite, encoding=encoding, variant=variant)
    suites = {file: read(file) for file in files} or {BUILT_IN: read()}
    if engine is None:
        results = _run(
            suites, max_nodes, functools.partial(perft.verify, threads=threads, device=device)
        )
    else:
        with open_subject(engine, protocol, timeout) as subject:
            if not files and not subject.knows_chess960:
                suites = {BUILT_IN: [case for case in suites[BUILT_IN] if not case.chess960]}
            results = _run(
                suites, max_nodes, functools.partial(perft.verify, counter=subject.count)
            )
    total = Totals.of([check for checks in results.values() for check in checks])
    skipped = sum(len(case.counts) for cases in suites.values() for case in cases) - total.checked
    mismatches = [
        {
            "file": source,
            "line": check.case.line,
            "fen": check.case.fen,
            "depth": check.depth,
            "expected": check.expected,
            "actual": check.actual,
        }
        for source, checks in results.items()
        for check in checks
        if not check.passed
    ]
    if as_json:
        summary = {"ok": not mismatches, **vars(total), "skipped": skipped, "kernel": kernel}
        summary |= {"device": device} if engine is None else {"engine": engine}
        print_json({**summary, "mismatches": mismatches})
        return 1 if mismatches else 0

    if files:
        _print_files(results)
    else:
        _print_positions(results[BUILT_IN])
    click.echo()
    for mismatch in mismatches:
        wording = "{file}, line {line}, depth {depth}: expected {expected}, got {actual} in {fen}"
        click.echo(wording.format(**mismatch))
    verdict = f"{total.failed:,} of" if mismatches else "All"
    click.echo(
        f"{verdict} {total.checked:,} counts {'are wrong' if mismatches else 'match'}"
        + (f" ({skipped:,} larger ones skipped)" if skipped else "")
        + f": {rate(total.nodes, total.seconds)} leaves a second, "
        + (f"{counted_by}." if engine is None else f"by {engine}.")
    )
    return 1 if mismatches else 0
