"""The options of the commands that play games: ``match`` and ``spsa``."""

import dataclasses
from collections.abc import Callable
from typing import Any

import click

from chesscore.cli import _options
from chesscore.search import matches
from chesscore.search.matches._door import DEFAULT_CONTROL, DEFAULT_TIMEOUT, control_from

_OPTIONS = [
    click.option("--tc", metavar="CLOCK", help="Seconds, as 60, 40/60 or 5+0.05 (the default)."),
    click.option("--time", type=float, metavar="SECONDS", help="For each move."),
    click.option("--nodes", type=int, metavar="N", help="For each move."),
    click.option("--depth", type=int, metavar="PLIES", help="For each move."),
    click.option(
        "--openings", metavar="FILE", help="EPD or PGN.  [default: made up from the seed]"
    ),
    click.option("--chess960", is_flag=True, help="Play Chess960."),
    click.option(
        "--adjudicate", is_flag=True, help="End games that both sides see as won or level."
    ),
    click.option(
        "--rule", multiple=True, metavar="NAME=N", help="Adjudicate, as in win_score=500."
    ),
    click.option("--concurrency", default=1, show_default=True, metavar="N", help="Games at once."),
    click.option(
        "--timeout",
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="To start, or to move unclocked.",
    ),
    click.option("--log", metavar="FILE", help="Keep all that the engines and bots say."),
    _options.encoding_option,
    _options.pieces_option,
    _options.seed_option,
    _options.journal_option,
    _options.scheduler_option,
]


def game_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def _adjudication(usual: bool, settings: tuple[str, ...]) -> matches.Adjudication | None:
    names = [field.name for field in dataclasses.fields(matches.Adjudication)]
    changes: dict[str, Any] = {}
    for setting in settings:
        name, _, value = setting.replace("-", "_").partition("=")
        may_be_off = name in ("win_score", "draw_score", "max_moves")
        if name not in names or not (value.isdecimal() or (value == "off" and may_be_off)):
            raise ValueError(f"--rule needs NAME=NUMBER for one of {', '.join(names)}: {setting}")
        changes[name] = None if value == "off" else int(value)
    return matches.Adjudication(**changes) if usual or settings else None


def take_conditions(given: dict[str, Any]) -> dict[str, Any]:
    """Removes the options that make up `control` and `adjudication`, and returns those two."""
    limits = {name: given.pop(name) for name in ("time", "nodes", "depth")}
    return {
        "control": control_from(given.pop("tc"), **limits) or DEFAULT_CONTROL,
        "adjudication": _adjudication(given.pop("adjudicate"), given.pop("rule")),
    }
