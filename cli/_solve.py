"""``chesscore solve``"""

from typing import Any

import click

from chesscore.cli import _options
from chesscore.cli._output import print_json, progress_bar, score_text
from chesscore.search._door import MAX_MATE
from chesscore.search._review.analysts import other_engine
from chesscore.search._review.judging import Analyst
from chesscore.search._review.problems import read_problems


@click.command("solve")
@click.argument("file")
@click.option("--time", type=float, metavar="SECONDS", help="For each position.  [default: 1]")
@click.option("--depth", type=int, metavar="PLIES", help="How deep to search each position.")
@_options.engine_option
@_options.evaluate_option
@_options.syzygy_option
@_options.threads_option
@_options.search_hash_option
@_options.encoding_option
@_options.json_option
def command(
    file: str,
    time: float | None,
    depth: int | None,
    engine: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Search each position of an EPD test suite, and check it against bm, am or dm.

    Lines that cannot be read are named and skipped.
    """
    problems, faults = read_problems(file, given["encoding"])
    context = click.get_current_context()
    sets_hash = context.get_parameter_source("hash_mb") != click.core.ParameterSource.DEFAULT
    if engine and (given["evaluate"] or given["syzygy"] or sets_hash):
        raise click.UsageError("give another engine its options after commas: stockfish,Hash=64")
    searcher: Analyst = (
        context.with_resource(other_engine(engine, given["threads"], needs_scores=False))
        if engine
        else _options.take_searcher(given)
    )
    seconds = 1.0 if time is None and depth is None else time
    for fault in faults:
        click.echo(f"skipped {fault}", err=True)
    reports = []
    with progress_bar() as progress:
        for problem in progress.track(problems, description="Solving"):
            searcher.clear()
            mate = problem.mate if 0 < (problem.mate or 0) <= MAX_MATE else None
            result = searcher.search(problem.board, time=seconds, depth=depth, mate=mate)
            reports.append(
                {
                    "line": problem.line,
                    "id": problem.name,
                    "solved": problem.is_solved_by(result),
                    "expected": problem.describe(),
                    "found": problem.board.san(result.move) if result.move else "no move",
                    "score": score_text(result.score.relative),
                }
            )
    missed = [report for report in reports if not report["solved"]]
    totals = {"solved": len(reports) - len(missed), "total": len(reports), "skipped": len(faults)}
    if as_json:
        print_json({**totals, "positions": reports})
        return
    for report in missed:
        place = "line {line} {id}".format(**report).strip()
        click.echo(place + ": found {found} ({score}), expected {expected}".format(**report))
    skipped = f"; {len(faults)} lines could not be read" if faults else ""
    click.echo("Solved {solved} of {total}".format(**totals) + skipped + ".")
