"""A contestant in a process of its own: a UCI or XBoard engine, or a Python player."""

import asyncio
import dataclasses
import functools
import platform
from collections.abc import Mapping
from typing import Any

from chesscore import Board
from chesscore._jobs.resources import Resources
from chesscore.engine import (
    INFO_SCORE,
    EngineError,
    EngineTerminatedError,
    Limit,
    PlayResult,
    SimpleEngine,
    XBoardProtocol,
)
from chesscore.search._door import Limits
from chesscore.search.matches._contestants import (
    Contestant,
    DrawClaimError,
    ForfeitError,
    Reply,
    forfeit_for,
    warn_of_unused_limits,
)
from chesscore.search.matches._inputs import fingerprint_of
from chesscore.search.matches._processes import Process
from chesscore.search.matches._sides import Side

_GRACE = 1.0  # seconds past its time, after which an engine has hung and is not merely late


def _play_within(
    engine: SimpleEngine, board: Board, limit: Limit, game: object, seconds: float
) -> PlayResult:
    """Raises TimeoutError after `seconds`, whatever the limit is."""

    async def search() -> PlayResult:
        async with asyncio.timeout(seconds):
            return await engine.protocol.play(board, limit, game=game, info=INFO_SCORE)

    return engine.run(search())


def lack_of_move(process: Process, answer: PlayResult) -> ForfeitError:
    if process.failure:
        return forfeit_for(process.failure)
    if answer.resigned:
        return ForfeitError("normal", "resigns")
    if answer.draw_offered:
        return ForfeitError("rules infraction", "claimed a draw that the rules do not give")
    said = answer.info.get("string")
    last_words = f"; it last said {said!r:.200}" if said else ""
    return ForfeitError("rules infraction", f"made an illegal move: it passed{last_words}")


class Program(Contestant):
    """It is started again after a failure, and whenever nothing else makes it forget a game.

    `own_limits` are those that were set for this side alone. `kept` has digests of its files.
    """

    def __init__(
        self,
        side: Side,
        resources: Resources,
        timeout: float,
        own_limits: dict[str, Any],
        kept: Mapping[str, str | None],
        is_logged: bool,
    ) -> None:
        self._resources, self._timeout, self._kept = resources, timeout, kept
        self._own_limits = own_limits if side.kind == "python" else {}
        self._process, self._is_running = Process(side, timeout, is_logged), False
        resources.on_close(self._process.close)
        self._game = object()
        self._changed_options: Mapping[str, Any] = {}
        self._has_started = resources.shared("sides that have started", set[str | None])

    def take_output(self) -> str:
        return self._process.take_output()

    def _on_start(self) -> None:
        """A bot's class may have a keyword argument of a limit's name."""
        engine = self._process.engine
        engine.configure({k: v for k, v in self._own_limits.items() if k in engine.options})
        if not self._process.traits.is_told_limits:
            unused = [limit for limit in self._own_limits if limit not in engine.options]
            reason = "give its choose a second argument, turn"
            self._warn_once(unused, reason)

    def _warn_once(self, limits: list[str], reason: str) -> None:
        name = self._process.side.name
        warn = functools.partial(warn_of_unused_limits, name, limits, reason)
        self._resources.shared(("warned", name), warn)

    def change_options(self, options: Mapping[str, Any]) -> None:
        """From the next game on."""
        side = self._process.side
        self._process.side = dataclasses.replace(side, options={**side.options, **options})
        self._changed_options = options

    def _check_conditions(self, opening: Board) -> None:
        side = self._process.side
        if opening.chess960 and not self._process.plays_chess960:
            raise ValueError(f"{side.name} does not support Chess960")
        control, protocol = side.control, self._process.engine.protocol
        if isinstance(protocol, XBoardProtocol) and control and control.nodes:
            if (control.base, control.time) != (None, None):
                raise ValueError(f"{side.name} speaks XBoard, so cannot have both nodes and a time")
            if protocol.features.get("nps") == 0:
                raise ValueError(f"{side.name} takes no limit on nodes")
            if not protocol.features.get("nps"):
                self._warn_once(["nodes"], "it can only be told to move, and may search far more")

    def _start(self, opening: Board) -> None:
        side = self._process.side
        if changed := fingerprint_of([side]).changed_from(self._kept):
            raise ValueError(f"on {platform.node()}, {changed[0]} is not what the job began with")
        try:
            self._process.start(self._on_start)
            self._check_conditions(opening)
        except ValueError as error:
            if side.name not in self._has_started:
                raise
            reason, _, traceback = str(error).partition("\n")
            reason = f"could not be started again: {reason}"
            raise ForfeitError("abandoned", reason, traceback) from None
        self._has_started.add(side.name)
        self._is_running = True

    def _stop(self) -> None:
        if self._is_running:
            self._process.engine.close()
        self._is_running = False

    def new_game(self, seed: int, opening: Board) -> None:
        process, self._game = self._process, object()
        process.forget_failures()
        if self._is_running and process.traits.starts_afresh:
            try:
                process.engine.configure(self._changed_options)
                process.engine.new_game(self._game, opening)
            except (EngineError, TimeoutError):  # it died between games, which costs it nothing
                self._stop()
        else:
            self._stop()
        if not self._is_running:
            self._start(opening)
            try:
                process.engine.new_game(self._game, opening)
            except (EngineError, TimeoutError) as error:
                self._stop()
                reason = f"could not begin the game: {error}{process.last_words()}"
                raise ForfeitError("abandoned", reason, process.last_traceback()) from None
        if process.failure:
            self._stop()
            raise forfeit_for(process.failure)

    def _limit(self, board: Board, limits: Limits, rival: Limits) -> Limit:
        white, black = (limits, rival) if board.turn else (rival, limits)
        limit = Limit(time=limits.time, depth=limits.depth, nodes=limits.nodes)
        if limits.clock is not None:
            limit.white_clock, limit.white_inc = white.clock or limits.clock, white.increment
            limit.black_clock, limit.black_inc = black.clock or limits.clock, black.increment
            limit.remaining_moves = limits.moves_to_go
        if self._process.is_xboard:
            # Such an engine is told the length of a period, and counts the opening's moves too.
            if limit.remaining_moves:
                limit.remaining_moves += board.fullmove_number - 1
            limit.clock_id = self._game, limit.remaining_moves
        return limit

    def reply(self, board: Board, limits: Limits, rival: Limits) -> Reply:
        process, limit = self._process, self._limit(board, limits, rival)
        times = [seconds + _GRACE for seconds in (limits.time, limits.clock) if seconds is not None]
        try:
            best = _play_within(
                process.engine, board, limit, self._game, min(times, default=self._timeout)
            )
        except EngineTerminatedError as error:
            reason = f"crashed: {error}{process.last_words()}"
            raise ForfeitError("abandoned", reason, process.last_traceback()) from None
        except TimeoutError:
            self._stop()
            raise ForfeitError("abandoned", "hung: it did not finish its search in time") from None
        except EngineError as error:
            deed = "broke the XBoard protocol" if process.is_xboard else "made an illegal move"
            raise ForfeitError("rules infraction", f"{deed}: {error}") from None
        if not best.move and best.draw_offered and board.can_claim_draw():
            raise DrawClaimError
        if not best.move:
            raise lack_of_move(process, best)
        return Reply(best.move, best.info.get("score"), best.info.get("depth"))
