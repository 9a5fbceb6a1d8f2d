"""Sides brought to life: each is asked for moves, and forfeits if it cannot give a legal one."""

import abc
from collections.abc import Iterable
from typing import Any, NamedTuple

from chesscore import Board, Move
from chesscore._io.files import NOTES
from chesscore._jobs.resources import Resources
from chesscore._values.score import PovScore
from chesscore.search._door import Limits, Request, fingerprint, resolve
from chesscore.search._players.players import Player, ask, player
from chesscore.search._uci.failures import Failure
from chesscore.search._uci.options import Option
from chesscore.search.matches._sides import Side

_PLAYER_OPTIONS = {
    "level": Option("level", 1, 0, 1000),
    "hash_mb": Option("hash_mb", 1, 0, 1 << 30),
    "threads": Option("threads", 1, 0, 1 << 30),
    "book": Option("book", False),
    "evaluate": Option("evaluate", ""),
    "syzygy": Option("syzygy", ""),
}


class ForfeitError(Exception):
    """A side has lost other than on the board. `termination` is the PGN tag's value."""

    def __init__(self, termination: str, reason: str, traceback: str = "") -> None:
        super().__init__(reason)
        self.termination, self.traceback = termination, traceback


class DrawClaimError(Exception):
    """In place of a move, a side has rightly claimed the draw that its move would bring."""


def forfeit_for(failure: Failure) -> ForfeitError:
    if failure.traceback:
        return ForfeitError("abandoned", f"crashed: {failure}", failure.traceback)
    return ForfeitError("rules infraction", failure.summary)


class Reply(NamedTuple):
    move: Move
    score: PovScore | None
    depth: int | None


class Contestant(abc.ABC):
    @abc.abstractmethod
    def new_game(self, seed: int, opening: Board) -> None:
        """Its clock is not yet running."""

    @abc.abstractmethod
    def reply(self, board: Board, limits: Limits, rival: Limits) -> Reply: ...

    def take_output(self) -> str:
        """What it has printed since the last call."""
        return ""


def player_settings(side: Side) -> dict[str, Any]:
    """A built-in player's keywords, with its evaluation read so that it can travel to a worker."""
    if unknown := side.options.keys() - _PLAYER_OPTIONS.keys():
        known = ", ".join(_PLAYER_OPTIONS)
        raise ValueError(f"{side.engine} has no option {min(unknown)!r}; it has {known}")
    settings: dict[str, Any] = {
        name: _PLAYER_OPTIONS[name].parse(value) if isinstance(value, str) else value
        for name, value in side.options.items()
    }
    if side.engine == "best":
        settings["evaluate"] = resolve(settings.get("evaluate"))
    player(side.engine, **settings)
    return settings


def describe(side: Side) -> dict[str, Any]:
    """What a journal needs to tell this side from another."""
    options = {
        name: fingerprint(value) if (side.kind, name) == ("built-in", "evaluate") else str(value)
        for name, value in side.options.items()
    }
    control = side.control and vars(side.control)
    usual = {"engine": str(side.engine), "name": side.name, "options": options, "control": control}
    return {**usual, "protocol": side.protocol} if side.protocol else usual


class BuiltIn(Contestant):
    def __init__(self, side: Side, resources: Resources) -> None:
        self._side, self._resources = side, resources
        self._player: Player | None = None

    def new_game(self, seed: int, opening: Board) -> None:
        self._player = None  # its table goes before the next one is made
        self._player = player(self._side.engine, seed, **self._side.options)

    def reply(self, board: Board, limits: Limits, rival: Limits) -> Reply:
        assert self._player
        request = Request(board, limits).start_clock()
        with self._resources.stopping(request.stopper.stop):
            try:
                result = ask(self._player, request)
            except Exception as error:
                raise forfeit_for(Failure.of(error)) from None
        assert result.move
        return Reply(result.move, result.score if result.depth else None, result.depth)


def warn_of_unused_limits(name: object, limits: Iterable[str], reason: str) -> None:
    for limit in limits:
        NOTES.warning("%s cannot be given its %s limit: %s", name, limit, reason)
