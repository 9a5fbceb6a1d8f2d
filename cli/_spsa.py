"""``chesscore spsa``"""

import functools
from typing import Any

import click

from chesscore._io.plots import check_plot_option
from chesscore._io.writing import refuse_overlap
from chesscore._jobs.journal import showing_what_is_finished
from chesscore.cli import _options
from chesscore.cli._game_options import game_options, take_conditions
from chesscore.cli._output import job_progress, print_json, print_table
from chesscore.search import matches
from chesscore.search.matches._door import GAMES, RATE


def _report(as_json: bool, run: matches.Spsa) -> None:
    starts = run.history[0][1]
    if as_json:
        totals = {"games": run.games, "forfeits": run.forfeits}
        print_json({"options": run.options, "values": run.values, "start": starts, **totals})
    else:
        rows = [[name, f"{starts[name]:g}", f"{value:g}"] for name, value in run.options.items()]
        print_table(["Option", ">Start", ">Tuned"], rows)
        click.echo(f"\n{run.games} games, of which {run.forfeits} were forfeited.")


@click.command("spsa")
@click.argument("engine")
@click.argument("knobs", nargs=-1, required=True, metavar="OPTION...")
@click.option("--games", default=GAMES, show_default=True, metavar="N", help="Games to play.")
@click.option("--rate", default=RATE, show_default=True, metavar="X", help="Steps moved for a win.")
@game_options
@click.option("--plot", metavar="FILE", help="Draw each option's course, as .svg, .png or .pdf.")
@_options.force_option
@_options.json_option
def command(
    engine: str, knobs: tuple[str, ...], plot: str | None, force: bool, as_json: bool, **given: Any
) -> None:
    """Tune an engine's UCI options by playing it against itself.

    ENGINE is a command or a Python player, as in match; ours is "chesscore-uci tuning". An
    OPTION is NAME or NAME=START[,LEAST,MOST[,STEP]], and a * in a name stands for any text.
    """
    if plot:
        refuse_overlap([plot, given["log"], given["journal"]], [given["openings"]])
        check_plot_option(plot, force)
    conditions = take_conditions(given)
    with (
        showing_what_is_finished(functools.partial(_report, as_json)),
        job_progress("Tuning") as progress,
    ):
        run = matches.spsa(
            engine,
            knobs,
            overwrite=force,
            progress=lambda now: progress(now.games, now.total),
            **conditions,
            **given,
        )
    _report(as_json, run)
    if plot:
        run.plot(plot, overwrite=force)
