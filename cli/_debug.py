"""``chesscore debug``"""

import dataclasses
from typing import Any

import click

from chesscore import Board, perft
from chesscore.cli import _options
from chesscore.cli._output import job_progress, print_json


@click.command("debug", cls=_options.CommandWithMoves)
@click.argument("engine")
@_options.protocol_option
@click.option("--fen", metavar="FEN", help="The position.  [default: a built-in suite]")
@_options.moves_option
@click.option("--suite", metavar="FILE", help="Positions, as FEN or EPD lines.")
@click.option("--depth", type=int, metavar="N", help="[default: what 20 seconds allow]")
@click.option(
    "--timeout", default=30.0, show_default=True, metavar="SECONDS", help="For an answer."
)
@_options.encoding_option
@_options.chess960_option
@_options.variant_option
@_options.json_option
def command(
    fen: str | None,
    moves: tuple[str, ...],
    suite: str | None,
    chess960: bool,
    as_json: bool,
    **given: Any,
) -> int:
    """Find the fault in another move generator.

    ENGINE is a UCI engine's command, a perftree script, or a Python function as module:function.
    """
    positions: Board | str | None = suite
    if chess960 and fen is None and not moves:
        raise ValueError("--chess960 goes with --fen; a suite's castling rights speak for it")
    if fen is not None or moves:
        if suite is not None:
            raise ValueError("give --fen or --suite, not both")
        start = "startpos" if fen is None else fen
        positions = _options.set_up_board(start, moves, chess960, given["variant"])
    with job_progress("Comparing") as progress:
        report = perft.debug(positions=positions, progress=progress, **given)
    if as_json:
        print_json({"ok": report.ok, **dataclasses.asdict(report)})
    else:
        click.echo(report)
    return 0 if report.ok else 1
