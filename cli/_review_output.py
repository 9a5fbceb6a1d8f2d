"""What ``chesscore annotate`` shows: a line for each game, a player's report, and a plot."""

from collections.abc import Sequence
from typing import Any

from chesscore import WHITE, Board, search
from chesscore.search._review.accuracy import expected_points
from chesscore.search._review.judging import MARKS
from chesscore.search._review.reports import Json

_MARK_COLORS = {"?!": "#56a3d9", "?": "#e69f00", "??": "#d1352b"}
_HEADINGS = {"color": "Colour", "phase": "Phase", "time_left": "Time left"}


def side_text(name: str, summary: Json) -> str:
    marks = "".join(f", {summary[mark]} {mark}" for mark in MARKS if summary[mark])
    return name if summary["accuracy"] is None else f"{name} ({summary['accuracy']:.0f}%{marks})"


def _row(title: str, cells: Sequence[object]) -> str:
    return f"{title:<18}" + "".join(f"{cell:>10}" for cell in cells)


def _group_row(title: str, summary: Json) -> str:
    accuracy = "" if summary["accuracy"] is None else f"{summary['accuracy']:.0f}%"
    return _row(title, [summary["moves"], accuracy, *(summary[mark] for mark in MARKS)])


def _score_text(score: Json) -> str:
    return f"{score['cp'] / 100:+.2f}" if score["mate"] is None else f"#{score['mate']:+}"


def _worst_move_text(move: Json) -> str:
    """The board is seen from the player's side, with words beside it."""
    is_white = move["color"] == "white"
    ranks = str(Board(f"{move['fen'].split()[0].split('[')[0]} w")).splitlines()
    ranks = [f"{8 - n}  {rank}" for n, rank in enumerate(ranks)]
    files = "a b c d e f g h"
    if not is_white:
        ranks, files = [f"{rank[0]}  {rank[:2:-1]}" for rank in ranks[::-1]], files[::-1]
    played = f"{move['number']}{'.' if is_white else '...'} {move['san']}{move['mark']}"
    lines = [
        f"Game {move['game']}, {move['white']} - {move['black']}: {played} "
        f"({_score_text(move['before'])} to {_score_text(move['after'])})",
        f"{move['verdict']} Better: {move['best']}" if move["best"] else move["verdict"],
        *ranks,
        f"   {files}",
        move["fen"],
    ]
    return "\n  ".join(lines)


def report_text(report: Json) -> str:
    games = f"{report['games']} game{'s' * (report['games'] != 1)}"
    lines = [f"{' or '.join(report['names'])}, in {games}", ""]
    lines += _row("", ["Moves", "Accuracy", *MARKS]), _group_row("All", report["all"])
    for kind, heading in _HEADINGS.items():
        rows = [_group_row(f"  {group}", summary) for group, summary in report[kind].items()]
        lines += [heading, *rows] if rows else []
    worst = ["The worst moves:", *map(_worst_move_text, report["worst"])]
    return "\n\n".join(["\n".join(lines), *(worst if report["worst"] else [])])


def draw(figure: Any, games: list[search.Annotated]) -> None:
    for axes, (game, review, _) in zip(
        figure.subplots(len(games), squeeze=False)[:, 0], games, strict=True
    ):
        assert review
        points = [
            100 * expected_points(one, WHITE) if one else float("nan") for one in review.scores
        ]
        numbers = [(game.ply() + ply + 1) / 2 for ply in range(len(points))]
        axes.fill_between(numbers, points, 50, color="#c9ced4", edgecolor="#3c4650")
        for mark, color in _MARK_COLORS.items():
            plies = [ply for ply, move in enumerate(review.moves, 1) if move.mark == mark]
            axes.scatter(
                [numbers[n] for n in plies], [points[n] for n in plies], c=color, label=mark
            )
        axes.set_title("{White} - {Black}".format_map(game.headers), loc="left", parse_math=False)
        axes.set(ylim=(-3, 103), xlabel="Move", ylabel="White's chances, %")
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
