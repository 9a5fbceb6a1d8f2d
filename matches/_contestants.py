"""Sides brought to life: each is asked for moves, and forfeits if it cannot give a legal one."""

import abc
import asyncio
import contextlib
import dataclasses
import functools
import platform
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from typing import IO, Any, NamedTuple

from chesscore import Board, Move
from chesscore._io.commands import command_words
from chesscore._io.files import NOTES
from chesscore._jobs.resources import Resources
from chesscore._machine.system import last_lines
from chesscore._values.score import PovScore
from chesscore.engine import (
    INFO_SCORE,
    EngineError,
    EngineTerminatedError,
    Limit,
    PlayResult,
    SimpleEngine,
)
from chesscore.search._door import Limits, Request, fingerprint, resolve
from chesscore.search._players.book import Book
from chesscore.search._players.players import Player, ask, player
from chesscore.search._uci.bots import TAKES_NO_TURN, failure_text
from chesscore.search._uci.options import AUTHOR, Option
from chesscore.search.matches._inputs import fingerprint_of
from chesscore.search.matches._sides import Side

_GRACE = 1.0  # seconds past its time, after which an engine has hung and is not merely late
_PLAYER_OPTIONS = {
    "level": Option("level", 1, 0, 1000),
    "hash_mb": Option("hash_mb", 1, 0, 1 << 30),
    "threads": Option("threads", 1, 0, 1 << 30),
    "book": Option("book", False),
    "evaluate": Option("evaluate", ""),
    "syzygy": Option("syzygy", ""),
}


class ForfeitError(Exception):
    """`termination` is the PGN tag's value."""

    def __init__(self, termination: str, reason: str) -> None:
        super().__init__(reason)
        self.termination = termination


def forfeit_for(said: str | None) -> ForfeitError:
    """For a side that gave no move. `serve_uci` first says which exception stopped it."""
    kind, _, cause = (said or "").partition(": ")
    if kind == "IllegalMoveError":
        return ForfeitError("rules infraction", f"made an illegal move: {cause}")
    if kind.isidentifier() and cause:
        return ForfeitError("abandoned", f"crashed: {said}")
    last_words = f"; it last said {said!r:.200}" if said else ""
    return ForfeitError("rules infraction", f"made an illegal move: it passed{last_words}")


class Reply(NamedTuple):
    move: Move
    score: PovScore | None
    depth: int | None


class Contestant(abc.ABC):
    @abc.abstractmethod
    def new_game(self, seed: int, chess960: bool) -> None: ...

    @abc.abstractmethod
    def reply(self, board: Board, limits: Limits, rival: Limits) -> Reply: ...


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
    return {"engine": side.engine, "name": side.name, "options": options, "control": control}


class BuiltIn(Contestant):
    def __init__(self, side: Side, resources: Resources) -> None:
        self._side, self._resources = side, resources
        self._player: Player | None = None

    def new_game(self, seed: int, chess960: bool) -> None:
        self._player = None  # its table goes before the next one is made
        self._player = player(self._side.engine, seed, **self._side.options)

    def reply(self, board: Board, limits: Limits, rival: Limits) -> Reply:
        assert self._player
        request = Request(board, limits).start_clock()
        with self._resources.stopping(request.stopper.stop):
            try:
                result = ask(self._player, request)
            except Exception as error:
                raise ForfeitError("abandoned", f"crashed: {failure_text(error)}") from None
        assert result.move
        return Reply(result.move, result.score if result.depth else None, result.depth)


def _play_within(
    engine: SimpleEngine, board: Board, limit: Limit, game: object, seconds: float
) -> PlayResult:
    """Raises TimeoutError after `seconds`, whatever the limit is."""

    async def search() -> PlayResult:
        async with asyncio.timeout(seconds):
            return await engine.protocol.play(board, limit, game=game, info=INFO_SCORE)

    return engine.run(search())


def _last_words(errors: IO[bytes]) -> str:
    said = [] if errors.closed else [line for line in last_lines(errors) if line]
    return f"; it last said {said[-1][:200]!r}" if said else ""


def _check_files(engine: SimpleEngine, options: Mapping[str, Any]) -> None:
    """UCI gives an engine no way to refuse an option, so the files for ours are tried here."""
    given = {name.lower(): str(value) for name, value in options.items()}
    own_book = engine.options.get("OwnBook")
    if given.get("bookfile") and own_book and not own_book.default and "ownbook" not in given:
        raise ValueError("its BookFile is not used without OwnBook=true")
    if engine.id.get("author") == AUTHOR:
        if given.get("bookfile"):
            Book(given["bookfile"])
        if given.get("evaluation") and "Player" in engine.options:  # a bot's is its own affair
            resolve(given["evaluation"])


def start_program(
    side: Side,
    timeout: float,
    errors: IO[bytes],
    on_start: Callable[[SimpleEngine], object] = id,
) -> SimpleEngine:
    """With its options set. Raises ValueError if that cannot be done."""
    words = [sys.executable, "-P", "-m", "chesscore.search.matches._host", side.engine]
    try:
        words = words if side.kind == "python" else command_words(side.engine)
        with contextlib.ExitStack() as on_failure:
            engine = SimpleEngine.popen_uci(words, timeout=timeout, stderr=errors)
            on_failure.callback(engine.close)
            on_start(engine)
            engine.configure(side.options)
            try:
                _check_files(engine, side.options)
            except (OSError, ValueError) as error:
                raise EngineError(error) from None
            on_failure.pop_all()
    except (EngineError, TimeoutError) as error:
        raise ValueError(f"{side.name} cannot play: {error}{_last_words(errors)}") from None
    except OSError as error:
        hint = f"; for a bot in it, write {side.engine}:Name" if side.engine.endswith(".py") else ""
        raise ValueError(
            f"{side.engine} is not a built-in player or module:object, "
            f"and cannot be started: {error.strerror}{hint}"
        ) from None
    return engine


def warn_of_unused_limits(name: object, limits: Iterable[str], reason: str) -> None:
    for limit in limits:
        NOTES.warning("%s cannot be given its %s limit: %s", name, limit, reason)


class Program(Contestant):
    """A UCI engine or a Python player, in a process that is started again after a failure.

    `own_limits` are those that were set for this side alone. `kept` has digests of its files.
    """

    def __init__(
        self,
        side: Side,
        resources: Resources,
        timeout: float,
        own_limits: dict[str, Any],
        kept: Mapping[str, str | None],
    ) -> None:
        self._side, self._resources, self._timeout, self._kept = side, resources, timeout, kept
        self._own_limits = own_limits if side.kind == "python" else {}
        self._engine: SimpleEngine | None = None
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        resources.on_close(self._errors.close)
        self._game = object()
        self._changed_options: Mapping[str, Any] = {}
        self._has_started = resources.shared("sides that have started", set[str | None])

    def _on_start(self, engine: SimpleEngine) -> None:
        """A bot's class may have a keyword argument of a limit's name."""
        self._resources.on_close(engine.close)
        engine.configure({k: v for k, v in self._own_limits.items() if k in engine.options})
        if TAKES_NO_TURN.name in engine.options:
            unused = [name for name in self._own_limits if name not in engine.options]
            reason = "give its choose a second argument, turn"
            warn = functools.partial(warn_of_unused_limits, self._side.name, unused, reason)
            self._resources.shared(("warned", self._side.name), warn)

    def change_options(self, options: Mapping[str, Any]) -> None:
        """From the next game on."""
        self._side = dataclasses.replace(self._side, options={**self._side.options, **options})
        self._changed_options = options

    def new_game(self, seed: int, chess960: bool) -> None:
        self._game = object()
        if self._engine:
            try:
                self._engine.configure(self._changed_options)
                self._engine.new_game(self._game)
                return
            except (EngineError, TimeoutError):  # it died between games, which costs it nothing
                self._engine.close()
        if changed := fingerprint_of([self._side]).changed_from(self._kept):
            raise ValueError(f"on {platform.node()}, {changed[0]} is not what the job began with")
        try:
            self._engine = start_program(self._side, self._timeout, self._errors, self._on_start)
            if chess960 and "UCI_Chess960" not in self._engine.options:
                raise ValueError(f"{self._side.name} does not support Chess960")
        except ValueError as error:
            if self._side.name not in self._has_started:
                raise
            raise ForfeitError("abandoned", f"could not be started again: {error}") from None
        self._has_started.add(self._side.name)
        try:
            self._engine.new_game(self._game)
        except (EngineError, TimeoutError) as error:
            raise ForfeitError("abandoned", f"{error}{_last_words(self._errors)}") from None

    def reply(self, board: Board, limits: Limits, rival: Limits) -> Reply:
        assert self._engine
        white, black = (limits, rival) if board.turn else (rival, limits)
        limit = Limit(time=limits.time, depth=limits.depth, nodes=limits.nodes)
        if limits.clock is not None:
            limit.white_clock, limit.white_inc = white.clock or limits.clock, white.increment
            limit.black_clock, limit.black_inc = black.clock or limits.clock, black.increment
            limit.remaining_moves = limits.moves_to_go
        times = [seconds + _GRACE for seconds in (limits.time, limits.clock) if seconds is not None]
        try:
            best = _play_within(
                self._engine, board, limit, self._game, min(times, default=self._timeout)
            )
        except EngineTerminatedError as error:
            raise ForfeitError(
                "abandoned", f"crashed: {error}{_last_words(self._errors)}"
            ) from None
        except TimeoutError:
            self._engine.close()
            raise ForfeitError("abandoned", "hung: it did not finish its search in time") from None
        except EngineError as error:
            raise ForfeitError("rules infraction", f"made an illegal move: {error}") from None
        if not best.move:
            raise forfeit_for(best.info.get("string"))
        return Reply(best.move, best.info.get("score"), best.info.get("depth"))
