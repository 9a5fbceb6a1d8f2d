"""Who plays in a match."""

import dataclasses
import os
import re
from collections.abc import Mapping
from typing import Any, TypeAlias

from chesscore._io.user_objects import being_loaded, names_object
from chesscore.search._door import Network, Searcher, Weights
from chesscore.search._players.players import PLAYERS
from chesscore.search._uci.bots import Chooser, is_bot, name_of
from chesscore.search._uci.parcels import Parcel, pack
from chesscore.search.matches._conditions import Control, checked

_LIMITS = {"time": float, "nodes": int, "depth": int}
_SETTING = re.compile(r",(?=\s*\w[^,=]*=)")
_PROTOCOLS = ("uci", "xboard")


@dataclasses.dataclass(frozen=True)
class Side:
    """`engine` is a built-in player's name, a Python player, or an engine's command.

    A Python player is a Searcher, a bot, a class of either, or a function like a bot's `choose`.
    Give the thing itself, or name it as ``module:object`` or ``file.py:object``.

    `options` are an engine's, a class's keyword arguments, or those of :func:`search.player`.
    `control` replaces the match's for this side. `protocol` is ``uci`` or ``xboard``, for a command
    whose first answer does not show which it speaks.
    """

    engine: Any
    options: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    name: str | None = None
    control: Control | None = None
    protocol: str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.engine, os.PathLike):
            object.__setattr__(self, "engine", os.fspath(self.engine))
        is_searcher = isinstance(self.engine, type) and issubclass(self.engine, Searcher)
        if not (
            isinstance(self.engine, str | Searcher | Parcel) or is_searcher or is_bot(self.engine)
        ):
            is_evaluation = isinstance(self.engine, Weights | Network)
            hint = "; play an evaluation as Searcher(evaluate=...)" * is_evaluation
            raise TypeError(
                "a side is text, a Side, a Searcher, a function, or a class or an object with "
                f"choose(), not {self.engine!r:.99}{hint}"
            )
        if self.control is not None:
            checked(self.control)
        if self.protocol is not None and (self.protocol not in _PROTOCOLS or self.kind != "uci"):
            raise ValueError(f"protocol is uci or xboard, and for a command: not {self.protocol!r}")

    @classmethod
    def parse(cls, text: str) -> "Side":
        """From text like ``stockfish,Hash=16,name=SF,nodes=1000``.

        ``name``, ``tc``, ``time``, ``nodes``, ``depth`` and a command's ``protocol`` are the
        match's. The rest are options.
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
        protocol = options.pop("protocol", None) if cls(engine.strip()).kind == "uci" else None
        return cls(engine.strip(), options, name or text, control, protocol and protocol.lower())

    def _own_limits(self) -> dict[str, Any]:
        limits = vars(self.control) if self.control else {}
        return {name: limits[name] for name in _LIMITS if limits.get(name) is not None}

    @property
    def kind(self) -> str:
        """``built-in``, ``python`` or, for a command, ``uci``."""
        if not isinstance(self.engine, str):
            return "python"
        if self.engine in PLAYERS:
            return "built-in"
        return "python" if names_object(self.engine) else "uci"


Entrant: TypeAlias = Side | str | Searcher | Chooser


def as_side(given: Entrant, is_journaled: bool = False) -> Side:
    """It has a name, and an object has been packed as it now stands."""
    if name := being_loaded():  # or else each bot's process would start a match of its own
        raise RuntimeError(
            f"loading {name} starts a match; put that under if __name__ == '__main__':"
        )
    side = Side.parse(given) if isinstance(given, str) else given
    side = side if isinstance(side, Side) else Side(side)
    engine = side.engine
    if not isinstance(engine, str):
        engine = pack(engine, name_of(engine), is_journaled)
    return dataclasses.replace(side, engine=engine, name=side.name or str(engine))


def control_from(clock: str | None, **limits: Any) -> Control | None:
    """None if nothing is given."""
    if clock is not None:
        return dataclasses.replace(Control.clock(clock), **limits)
    return Control(**limits) if any(value is not None for value in limits.values()) else None
