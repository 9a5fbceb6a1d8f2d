"""Who plays in a match."""

import dataclasses
import re
from collections.abc import Mapping
from typing import Any

from chesscore._io.user_objects import names_object
from chesscore.search._players.players import PLAYERS
from chesscore.search.matches._conditions import Control

_LIMITS = {"time": float, "nodes": int, "depth": int}
_SETTING = re.compile(r",(?=\s*\w[^,=]*=)")


@dataclasses.dataclass(frozen=True)
class Side:
    """`engine` is a built-in player's name, a Python player as ``module:object``, or a UCI command.

    `options` are a UCI engine's, or keywords of :func:`search.player`. `control` replaces the
    match's for this side.
    """

    engine: str
    options: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    name: str | None = None
    control: Control | None = None

    @classmethod
    def parse(cls, text: str) -> "Side":
        """From text like ``stockfish,Hash=16,name=SF,nodes=1000``.

        ``name``, ``tc``, ``time``, ``nodes`` and ``depth`` are the match's; the rest are options.
        """
        engine, *settings = _SETTING.split(text)
        options = {k.strip(): v.strip() for k, _, v in (one.partition("=") for one in settings)}
        name, clock = options.pop("name", None), options.pop("tc", None)
        try:
            limits = {
                key: kind(options.pop(key)) for key, kind in _LIMITS.items() if key in options
            }
            control = control_from(clock, **limits)
        except ValueError as error:
            raise ValueError(f"{text}: {error}") from None
        return cls(engine.strip(), options, name or text, control)

    def _own_limits(self) -> dict[str, Any]:
        limits = vars(self.control) if self.control else {}
        return {name: limits[name] for name in _LIMITS if limits.get(name) is not None}

    @property
    def kind(self) -> str:
        """``built-in``, ``python`` or ``uci``."""
        if self.engine in PLAYERS:
            return "built-in"
        return "python" if names_object(self.engine) else "uci"


def control_from(clock: str | None, **limits: Any) -> Control | None:
    """None if nothing is given."""
    if clock is not None:
        return dataclasses.replace(Control.clock(clock), **limits)
    return Control(**limits) if any(value is not None for value in limits.values()) else None
