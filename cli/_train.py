"""``chesscore train``"""

from typing import Any

import click

from chesscore._io.plots import check_plot_option
from chesscore._io.writing import refuse_overlap
from chesscore.cli import _options
from chesscore.cli._output import job_progress, print_json, rate
from chesscore.search import Network, training
from chesscore.search.training._door import DECAY, LOOKAHEAD, RATE, RESULT_SHARE


@click.command("train", context_settings={"show_default": True})
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@_options.output_option("a network", "Where to write the network.")
@click.option("--width", type=int, metavar="N", help="Neurons for each side.  [default: 128]")
@click.option("--king-buckets", type=int, metavar="N", help="1, 4, 8 or 32.  [default: 1]")
@click.option("--epochs", default=10, metavar="N", help="Passes over the data.")
@click.option(
    "--rate",
    type=float,
    metavar="X",
    help=f"The highest learning rate.  [default: {RATE}; with --start, found by trial]",
)
@click.option(
    "--decay",
    type=float,
    metavar="X",
    help=f"How fast weights fade in an epoch.  [default: {DECAY:g}; with --start, 0]",
)
@click.option("--lookahead", default=LOOKAHEAD, metavar="X", help="Weight of the next ply's value.")
@click.option("--result-share", default=RESULT_SHARE, metavar="X", help="Weight of the result.")
@click.option("--start", metavar="FILE", help="A network to go on from; 'network' is the built-in.")
@click.option("--plot", metavar="FILE", help="Draw the loss, as .svg, .png or .pdf.")
@_options.seed_option
@_options.threads_option
@_options.force_option
@_options.json_option
def command(
    files: tuple[str, ...],
    output: str,
    start: str | None,
    plot: str | None,
    force: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Train a network on self-play data. The same command resumes an interrupted run."""
    refuse_overlap([output, plot], [*files, None if start == "network" else start])
    if plot:
        check_plot_option(plot, force)
    begun = None if start is None else Network.load(None if start == "network" else start)
    with job_progress("Training") as progress:
        done = training.train(
            files, output, start=begun, overwrite=force, progress=progress, **settings
        )
    if plot:
        done.plot(plot, overwrite=force)
    if as_json:
        speed = {"positions_per_second": done.positions_per_second}
        print_json({"file": output, **speed, "rounds": [vars(one) for one in done.rounds]})
    elif not any(one.kept for one in done.rounds):
        click.echo(
            f"Wrote {output}, which has learnt nothing: every round raised the held-out loss of "
            f"{done.rounds[0].validation_loss:.5f}. It needs more or better games."
        )
    else:
        click.echo(
            f"Wrote {output}. The held-out loss went from {done.rounds[0].validation_loss:.5f} "
            f"after the first round to {done.rounds[-1].validation_loss:.5f}, "
            f"at {rate(done.positions_per_second, 1)} positions a second."
        )
