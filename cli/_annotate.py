"""``chesscore annotate``"""

from typing import Any

import click

from chesscore import BLACK, WHITE, search
from chesscore._io.files import NOTES
from chesscore._io.plots import check_plot_option, plotting
from chesscore._io.writing import refuse_overlap
from chesscore.cli import _options
from chesscore.cli._output import print_json, progress_bar
from chesscore.search._review.judging import MARKS, Review, expected_points

_MOST_PLOTTED = 40
_MARK_COLORS = {"?!": "#56a3d9", "?": "#e69f00", "??": "#d1352b"}


def _summary(review: Review, color: bool) -> dict[str, Any]:
    marks = [move.mark for move in review.moves if move.color == color]
    return {"accuracy": review.accuracy(color), **{mark: marks.count(mark) for mark in MARKS}}


def _side_text(name: str, summary: dict[str, Any]) -> str:
    marks = "".join(f", {summary[mark]} {mark}" for mark in MARKS if summary[mark])
    return name if summary["accuracy"] is None else f"{name} ({summary['accuracy']:.0f}%{marks})"


def _draw(figure: Any, games: list[search.Annotated]) -> None:
    for axes, (game, review, _) in zip(
        figure.subplots(len(games), squeeze=False)[:, 0], games, strict=True
    ):
        assert review
        scores = [review.start, *(move.score for move in review.moves)]
        points = [100 * expected_points(score, WHITE) for score in scores]
        numbers = [(game.ply() + ply + 1) / 2 for ply in range(len(scores))]
        axes.fill_between(numbers, points, 50, color="#c9ced4", edgecolor="#3c4650")
        for mark, color in _MARK_COLORS.items():
            plies = [ply for ply, move in enumerate(review.moves, 1) if move.mark == mark]
            axes.scatter(
                [numbers[n] for n in plies], [points[n] for n in plies], c=color, label=mark
            )
        axes.set_title("{White} - {Black}".format_map(game.headers), loc="left", parse_math=False)
        axes.set(ylim=(-3, 103), xlabel="Move", ylabel="White's chances, %")
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


@click.command("annotate")
@click.argument("games")
@_options.output_option("pgn", "The PGN file to write.")
@click.option("--time", type=float, metavar="SECONDS", help="For each position.")
@click.option("--nodes", type=int, metavar="N", help="For each position.")
@_options.engine_option
@click.option("--plot", metavar="FILE", help="Draw each game's course, as PNG, SVG or PDF.")
@_options.threads_option
@_options.encoding_option
@_options.pieces_option
@_options.force_option
@_options.json_option
def command(
    games: str, output: str, plot: str | None, force: bool, as_json: bool, **given: Any
) -> int:
    """Add evaluations, marks, better lines and accuracy to the games of a PGN file.

    Without --time or --nodes, a game takes about four seconds. One that cannot be read or searched
    is named, and copied unchanged.
    """
    refuse_overlap([output, plot], [games])
    if plot:
        check_plot_option(plot, force)
    plotted, reports = list[search.Annotated](), list[dict[str, Any]]()
    with progress_bar() as bar:
        task = bar.add_task("Game 1", total=None)

        def show(result: search.Annotated) -> None:
            names = [result.game.headers[side] for side in ("White", "Black")]
            reports.append({"white": names[0], "black": names[1], "error": result.error})
            bar.reset(task, description=f"Game {len(reports) + 1}")
            if not result.review:
                click.echo(f"copied unchanged: {result.error}", err=True)
                return
            sides = [_summary(result.review, color) for color in (WHITE, BLACK)]
            reports[-1]["sides"] = sides
            if plot and len(plotted) <= _MOST_PLOTTED:
                plotted.append(result)
            if not as_json:
                click.echo(f"{len(reports)}. " + " - ".join(map(_side_text, names, sides)))

        errors = search.annotate_file(
            games,
            output,
            overwrite=force,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
            callback=show,
            **given,
        )
    if plot and plotted:
        if len(plotted) > _MOST_PLOTTED:
            NOTES.warning("%s shows only the first %d games", plot, _MOST_PLOTTED)
        with plotting(plot, force, (9, 2.4 * len(plotted[:_MOST_PLOTTED]))) as figure:
            _draw(figure, plotted[:_MOST_PLOTTED])
    if as_json:
        print_json({"games": reports})
    return 1 if errors else 0
