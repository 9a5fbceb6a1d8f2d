"""``chesscore match``"""

import math
import re
from typing import Any

import click
from rich.markup import escape

from chesscore._jobs.journal import showing_what_is_finished
from chesscore.cli import _options
from chesscore.cli._game_options import game_options, take_conditions
from chesscore.cli._output import print_json, print_table, progress_bar
from chesscore.search import matches
from chesscore.search.matches._door import check_anchor, named

_USUAL_GAMES, _MOST_SPRT_GAMES = 100, 100_000
_FORFEITS_SHOWN = 10

Anchor = tuple[str, float] | None


def _elo_text(score: matches.Score) -> str:
    low, high = score.elo_bounds
    return f"{score.elo:+.0f} ({low:+.0f} to {high:+.0f})"


def _record(score: matches.Score) -> str:
    return f"+{score.wins} ={score.draws} -{score.losses}"


def _live_score(standings: matches.Standings, sprt: matches.Sprt | None) -> str:
    if len(standings.scores) > 1:
        return escape(", ".join(f"{n} {p:g}" for n, p in list(standings.points().items())[:3]))
    llr = f", LLR {sprt.llr(standings.score):.2f}" if sprt else ""
    return f"{_record(standings.score)}, Elo {_elo_text(standings.score)}{llr}"


def _print_text(standings: matches.Standings, sprt: matches.Sprt | None, anchor: Anchor) -> None:
    rows = [
        [*names, _record(s), f"{s.share:.1%} ±{100 * s.share_error:.1f}", _elo_text(s)]
        for names, s in standings.scores.items()
    ]
    print_table(["Side", "Against", ">Games", ">Score", ">Elo (95%)"], rows)
    if len(rows) > 1:
        click.echo("\nPoints: " + ", ".join(f"{n} {p:g}" for n, p in standings.points().items()))
    else:
        click.echo(f"\nPairs worth 0 to 2 points: {' '.join(map(str, standings.score.pairs))}")
    if len(rows) > 1 or anchor:
        click.echo()
        ratings = standings.ratings(anchor).items()
        listed = [[name, f"{rating.elo:.0f}", f"±{rating.error:.0f}"] for name, rating in ratings]
        print_table(["Side", ">Rating", ">Error (95%)"], listed)
    if sprt:
        verdict = {"H1": "H1 is accepted", "H0": "H0 is accepted", None: "no verdict yet"}
        click.echo(
            f"SPRT [{sprt.elo0:g}, {sprt.elo1:g}]: LLR {sprt.llr(standings.score):.2f} "
            f"({sprt.bounds[0]:.2f}, {sprt.bounds[1]:.2f}), {verdict[standings.verdict]}"
        )
    if standings.repeats:
        click.echo(f"Not counted: {standings.repeats} games that repeated earlier ones")
    if forfeits := [game for game in standings.games if game.is_forfeit]:
        click.echo(f"Forfeits: {len(forfeits)}")
    for game in forfeits[:_FORFEITS_SHOWN]:
        click.echo(f"  {game.white} - {game.black}: {game.reason}")


def _as_json(
    standings: matches.Standings, sprt: matches.Sprt | None, anchor: Anchor
) -> dict[str, Any]:
    def finite(elo: float) -> float | None:
        return elo if math.isfinite(elo) else None

    pairings = [
        {
            "sides": names,
            **vars(score),
            "score": score.share,
            "score_error": score.share_error,
            "elo": finite(score.elo),
            "elo_bounds": list(map(finite, score.elo_bounds)),
        }
        for names, score in standings.scores.items()
    ]
    test = sprt and {**vars(sprt), "llr": sprt.llr(standings.score), "verdict": standings.verdict}
    games = [{k: v for k, v in vars(game).items() if k != "pgn"} for game in standings.games]
    totals = {"points": standings.points(), "sprt": test, "repeats": standings.repeats}
    ratings = {name: rating._asdict() for name, rating in standings.ratings(anchor).items()}
    return {"pairings": pairings, "ratings": ratings, **totals, "games": games}


def _anchor(texts: tuple[str, ...], sides: tuple[str, ...]) -> Anchor:
    if not texts:
        return None
    name, _, elo = texts[0].rpartition("=")
    if len(texts) > 1 or not re.fullmatch(r"\s*[-+]?\d+(\.\d+)?\s*", elo):
        raise ValueError(f"--anchor is given once, as NAME=ELO, not as {' '.join(texts)}")
    check_anchor((name.strip(), float(elo)), (str(side.name) for side in named(sides)))
    return name.strip(), float(elo)


@click.command("match")
@click.argument("sides", nargs=-1, required=True, metavar="SIDE SIDE [SIDE]...")
@click.option("--games", type=int, metavar="N", help="For each pairing.  [default: 100]")
@game_options
@click.option(
    "--syzygy", metavar="FOLDER", help="End games as soon as these tables know the result."
)
@click.option("--gauntlet", is_flag=True, help="Only the first side plays each of the others.")
@click.option("--anchor", multiple=True, metavar="NAME=ELO", help="Fix one side's rating.")
@click.option("--sprt", nargs=2, type=float, metavar="ELO0 ELO1", help="Stop at a verdict.")
@click.option("--alpha", default=0.05, show_default=True, help="The test's risk of a false H1.")
@click.option("--beta", default=0.05, show_default=True, help="The test's risk of a false H0.")
@click.option("--logistic", is_flag=True, help="The test's bounds are plain, not normalized, Elo.")
@_options.file_option("--pgn", content="pgn", help="Write every game here.")
@_options.force_option
@_options.json_option
def command(sides: tuple[str, ...], force: bool, as_json: bool, **given: Any) -> None:
    """Play a match or a tournament.

    A SIDE is a built-in player, a Python player as module:object, or the command of a UCI or
    XBoard engine. Settings follow after commas, as in best,level=3  or
    "stockfish,Hash=16,nodes=1000,name=SF".
    """
    anchor = _anchor(given.pop("anchor"), sides)
    conditions = take_conditions(given)
    bounds, alpha, beta, logistic = map(given.pop, ("sprt", "alpha", "beta", "logistic"))
    model = "logistic" if logistic else "normalized"
    sprt = matches.Sprt(bounds[0], bounds[1], alpha, beta, model) if bounds else None
    if given["games"] is None:
        given["games"] = _MOST_SPRT_GAMES if sprt else _USUAL_GAMES

    def report(standings: matches.Standings) -> None:
        if as_json:
            print_json(_as_json(standings, sprt, anchor))
        else:
            _print_text(standings, sprt, anchor)

    with showing_what_is_finished(report), progress_bar() as bar:
        task = bar.add_task("Playing", total=None)

        def show(now: matches.Standings) -> None:
            text = _live_score(now, sprt)
            bar.update(task, description=text, completed=len(now.games), total=now.total)

        standings = matches.play(
            sides,
            sprt=sprt,
            overwrite=force,
            progress=None if bar.disable else show,
            **conditions,
            **given,
        )
    report(standings)
