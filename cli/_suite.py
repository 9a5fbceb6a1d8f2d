"""``chesscore suite``"""

import click

from chesscore import perft
from chesscore.cli import _options
from chesscore.cli._output import job_progress, text_output


@click.command("suite", context_settings={"show_default": True})
@click.argument("file", required=False, callback=_options.holding("epd"))
@click.option("--count", default=120, metavar="N", help="Positions.")
@click.option("--depth", default=4, metavar="N", help="Count each to this depth.")
@_options.seed_option
@click.option("--chess960", is_flag=True, help="Use Chess960 castling.")
@_options.force_option
def command(
    file: str | None, count: int, depth: int, seed: int, chess960: bool, force: bool
) -> None:
    """Write a perft EPD suite of tricky positions to FILE, or to standard output."""
    cases = perft.tricky_cases(count, depth=depth, seed=seed, chess960=chess960)
    with text_output(file or "-", force) as output, job_progress("Counting") as progress:
        for case in cases:
            output.write(f"{case}\n".encode())
            if file:
                progress(case.line, count)
