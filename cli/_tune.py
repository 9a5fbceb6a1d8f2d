"""``chesscore tune``"""

from typing import Any

import click

from chesscore._io.writing import refuse_existing, refuse_overlap
from chesscore.cli import _options
from chesscore.cli._output import job_progress, print_json
from chesscore.search import Weights, training


@click.command("tune")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@_options.output_option("json", "Where to write the weights.")
@click.option("--start", metavar="FILE", help="The weights to fit.  [default: the built-in ones]")
@click.option("--positions", default=1_000_000, show_default=True, metavar="N", help="At most.")
@click.option("--iterations", default=100, show_default=True, metavar="N", help="At most.")
@_options.encoding_option
@_options.pieces_option
@_options.force_option
@_options.json_option
def command(
    files: tuple[str, ...], output: str, start: str | None, force: bool, as_json: bool, **given: Any
) -> None:
    """Fit the classical evaluation to self-play data or PGN games."""
    refuse_overlap([output], [*files, start])
    refuse_existing(output, force)
    with job_progress("Tuning") as progress:
        tuning = training.tune(files, start=Weights.load(start), progress=progress, **given)
    tuning.weights.save(output, overwrite=force)
    if as_json:
        losses = {"loss_before": tuning.loss_before, "loss_after": tuning.loss_after}
        print_json({"file": output, "positions": tuning.positions, **losses})
    else:
        click.echo(
            f"Wrote {output}. On {tuning.positions:,} positions, the held-out loss went from "
            f"{tuning.loss_before:.5f} to {tuning.loss_after:.5f}."
        )
