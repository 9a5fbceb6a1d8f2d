"""``chesscore selfplay``"""

import os
import time
from typing import Any

import click

from chesscore._io.user_objects import load_object, names_object
from chesscore._jobs.journal import showing_what_is_finished
from chesscore.cli import _options
from chesscore.cli._output import job_progress, print_json
from chesscore.search import training
from chesscore.search._door import compiled_form


def _function_named(text: str) -> Any:
    try:
        function = load_object(text)
        compiled_form(function)
    except (AttributeError, ImportError, TypeError) as error:
        raise ValueError(f"cannot evaluate with {text}: {error}") from error
    if not callable(function):
        raise ValueError(f"cannot evaluate with {text}: it is not a function")
    return function


@click.command("selfplay")
@click.argument("file", callback=_options.holding("self-play data"))
@click.option(
    "--games",
    default=1000,
    show_default=True,
    metavar="N",
    help="Games in all, rounded up to a multiple of 25.",
)
@click.option("--nodes", default=2000, show_default=True, metavar="N", help="Nodes for each move.")
@click.option(
    "--evaluate",
    metavar="WHICH",
    help="network, classical, a file from train or tune, or a function, as in mine.py:evaluate.",
)
@_options.seed_option
@_options.threads_option
@_options.journal_option
@_options.scheduler_option
@_options.force_option
@_options.json_option
def command(file: str, force: bool, as_json: bool, **given: Any) -> None:
    """Play the engine against itself, and write scored positions to FILE.

    The same command resumes an interrupted run, or with more --games extends it.
    """
    started, which = time.perf_counter(), given["evaluate"]
    if which and names_object(which) and not os.path.exists(which):
        given["evaluate"] = _function_named(which)

    def report(positions: int) -> None:
        seconds = time.perf_counter() - started
        if as_json:
            print_json({"file": file, "positions": positions, "seconds": seconds})
        else:
            click.echo(f"{file} holds {positions:,} positions ({seconds:.1f} s).")

    with showing_what_is_finished(report), job_progress("Playing") as progress:
        positions = training.selfplay(file, overwrite=force, progress=progress, **given)
    report(positions)
