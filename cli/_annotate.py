"""``chesscore annotate``"""

import difflib
import json
import os
import sys
from typing import Any

import click

from chesscore import BLACK, WHITE, search
from chesscore._io.files import NOTES
from chesscore._io.plots import check_plot_option, plotting
from chesscore._io.writing import refuse_overlap
from chesscore.cli import _options
from chesscore.cli._output import progress_bar
from chesscore.cli._review_output import draw, report_text, side_text
from chesscore.pgn._door import read_blocks, read_tags
from chesscore.search._review.annotating import NO_EVALUATIONS
from chesscore.search._review.reports import Json, PlayerReport, every_move, might_be, side_summary

_MOST_PLOTTED = 40
_MOST_UNEVALUATED = 3  # that are named; most games of a file from Lichess have no evaluations
_SIDES = ("White", "Black")


def _check_player(player: str, games: str, encoding: str | None) -> None:
    """So that a misspelt name is not found out only after hours of searching."""
    names = set[str]()
    for block in read_blocks(games, encoding):
        for index in range(len(block)):
            here = read_tags(block, index, wanted=_SIDES).values()
            if any(might_be(player, name) for name in here):
                return
            names.update(here)
    close = " or ".join(map(repr, difflib.get_close_matches(player, names)))
    advice = f"; did you mean {close}?" if close else ""
    raise ValueError(f"no game of {games} has a player called {player!r}{advice}")


@click.command("annotate")
@click.argument("games")
@_options.output_option("pgn", "The PGN file to write, or - for standard output.")
@click.option("--time", type=float, metavar="SECONDS", help="For each position.")
@click.option("--nodes", type=int, metavar="N", help="For each position.")
@_options.engine_option
@click.option("--reuse-evals", is_flag=True, help="Judge by the games' own [%eval]s: no search.")
@click.option("--player", metavar="NAME", help="End with a report on this player's games.")
@click.option("--plot", metavar="FILE", help="Draw each game's course, as PNG, SVG or PDF.")
@_options.threads_option
@_options.journal_option
@_options.encoding_option
@_options.pieces_option
@_options.force_option
@_options.json_option
def command(
    games: str,
    output: str,
    player: str | None,
    plot: str | None,
    force: bool,
    as_json: bool,
    **given: Any,
) -> int:
    """Add evaluations, marks, better lines and accuracy to the games of a PGN file.

    Without --time or --nodes, a game takes about three seconds. One that cannot be read or judged
    is named, and copied unchanged. After Ctrl-C, the same command resumes.
    """
    refuse_overlap([output, plot, given["journal"]], [games])
    if plot:
        check_plot_option(plot, force)
    if player is not None and os.path.isfile(games):
        _check_player(player, games, given["encoding"])
    report = None if player is None else PlayerReport(player)
    plotted, summaries, count, unevaluated = list[search.Annotated](), list[Json](), 0, 0
    is_piped = output == "-"
    with progress_bar() as bar:
        task = bar.add_task("Game 1", total=None)

        def show(result: search.Annotated) -> None:
            nonlocal count, unevaluated
            count += 1
            game, review, error = result
            names = [game.headers[side] for side in _SIDES]
            summary: Json = {"white": names[0], "black": names[1], "error": error}
            summaries.extend([summary] * as_json)
            bar.reset(task, description=f"Game {count + 1}")
            if not review:
                is_unevaluated = str(error).endswith(NO_EVALUATIONS)
                unevaluated += is_unevaluated
                if not is_unevaluated or unevaluated <= _MOST_UNEVALUATED:
                    click.echo(f"copied unchanged: {error}", err=True)
                return
            sides = [side_summary(review, color) for color in (WHITE, BLACK)]
            if as_json:
                summary.update(sides=sides, moves=every_move(game, review))
            else:
                click.echo(f"{count}. " + " - ".join(map(side_text, names, sides)), err=is_piped)
            if report:
                report.add(count, game, review)
            if plot and len(plotted) <= _MOST_PLOTTED:
                plotted.append(result)

        errors = search.annotate_file(
            games,
            sys.stdout.buffer if is_piped else output,
            overwrite=force,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
            callback=show,
            **given,
        )
    if unevaluated > _MOST_UNEVALUATED:
        total = f"{unevaluated} of the {count} games have no evaluations to be judged by"
        click.echo(f"copied unchanged: in all, {total}", err=True)
    if plot and plotted:
        if len(plotted) > _MOST_PLOTTED:
            NOTES.warning("%s shows only the first %d games", plot, _MOST_PLOTTED)
        with plotting(plot, force, (9, 2.4 * len(plotted[:_MOST_PLOTTED]))) as figure:
            draw(figure, plotted[:_MOST_PLOTTED])
    found = report.as_json() if report else None
    if as_json:
        click.echo(json.dumps({"games": summaries, "player": found}), err=is_piped)
    if found and not found["games"]:
        raise ValueError(f"no game that could be judged has a player called {player!r}")
    if found and not as_json:
        click.echo(f"\n{report_text(found)}", err=is_piped)
    return 1 if errors else 0
