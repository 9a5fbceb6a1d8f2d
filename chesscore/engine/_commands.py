"""Commands, which have the engine one at a time."""

from __future__ import annotations

import asyncio
import enum
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from chesscore.engine._analysis import AnalysisResult
from chesscore.engine._session import Alarm, Cue, Due, Steps, Update
from chesscore.engine._types import EngineError

if TYPE_CHECKING:
    from chesscore.engine._connection import Connection

T = TypeVar("T")

_CUT_SHORT = "another call to the engine cut this search short"


class CommandState(enum.Enum):
    """How far a command has come."""

    NEW = enum.auto()
    ACTIVE = enum.auto()
    CANCELLING = enum.auto()
    DONE = enum.auto()


class BaseCommand(Generic[T]):
    """Subclass it for ``communicate``, to hold a conversation of your own with an engine.

    Give the caller its answer through the future `result`, and call `set_finished` when the engine
    is free for the next command.
    """

    def __init__(self, engine: Connection) -> None:
        self._engine = engine
        self.state = CommandState.NEW
        self.result: asyncio.Future[T] = engine.loop.create_future()
        self.finished: asyncio.Future[None] = engine.loop.create_future()
        self._finished_callbacks: list[Callable[[], None]] = []

    def add_finished_callback(self, callback: Callable[[], None]) -> None:
        """Has a function called when the command has finished, or now if it has."""
        if self.finished.done():
            callback()
        else:
            self._finished_callbacks.append(callback)

    def set_finished(self) -> None:
        """Frees the engine."""
        if self.state is CommandState.DONE:
            return
        self.state = CommandState.DONE
        if not self.result.done():
            self.result.set_exception(EngineError(f"{self!r} finished without a result"))
        self.finished.set_result(None)
        for callback in self._finished_callbacks:
            callback()

    def check_initialized(self) -> None:
        """Called before `start`. Raises EngineError unless the engine has been initialized."""
        if not self._engine.initialized:
            raise EngineError("the engine has not been initialized")

    def start(self) -> None:
        """Sends the first lines."""
        raise NotImplementedError

    def line_received(self, line: str) -> None:
        """Takes each line that the engine prints."""

    def cancel(self) -> None:
        """Called when the caller has given up, or another command is waiting."""

    def engine_terminated(self, exc: Exception) -> None:
        """Called if the engine ends first."""

    def _cue(self, cue: Cue) -> None:
        """Only a session's commands ask for alarms, or do anything about silence."""

    def _cut_short(self) -> None:
        """Called before `cancel` when the cause is another command."""

    def _fail(self, error: Exception) -> None:
        if not self.result.done():
            self.result.set_exception(error)
        self.set_finished()


class SessionCommand(BaseCommand[T]):
    """Runs one of a session's generators. For an `analysis`, the result comes as it begins.

    A `search` has a limit to reach, so it gives no result if another command stops it first.
    """

    def __init__(
        self,
        engine: Connection,
        steps: Steps[Any],
        *,
        search: bool = False,
        analysis: bool = False,
        first: bool = False,
    ) -> None:
        super().__init__(engine)
        self._steps, self._is_search, self._is_first = steps, search, first
        self._analysis = AnalysisResult(lambda: engine._cancel(self)) if analysis else None
        self._has_begun = self._owes_stop = False

    def check_initialized(self) -> None:
        if not self._is_first:
            super().check_initialized()
        elif self._engine.initialized:
            raise EngineError("the engine has already been initialized")

    def start(self) -> None:
        self._engine._expect(0)
        self._advance(None)

    def line_received(self, line: str) -> None:
        self._advance(line.strip())

    def _cue(self, cue: Cue) -> None:
        self._advance(cue)

    def _cut_short(self) -> None:
        if self._is_search:
            self.result.cancel(_CUT_SHORT)
            if self._analysis:
                self._analysis._end(asyncio.CancelledError(_CUT_SHORT))

    def cancel(self) -> None:
        self._owes_stop = not self._has_begun
        if self._has_begun:
            self._advance(Cue.STOP)

    def _advance(self, heard: str | Cue | None) -> None:
        """Runs the generator until it listens again."""
        try:
            while True:
                event, heard = self._steps.send(heard), None
                if isinstance(event, str):
                    self._engine.send_line(event)
                elif event is not Cue.LISTEN:
                    self._act_on(event)
                elif self._owes_stop and self._has_begun:
                    self._owes_stop, heard = False, Cue.STOP
                else:
                    return
        except StopIteration as end:
            if self._analysis:
                self._analysis.set_finished(end.value)
            elif not self.result.done():
                self.result.set_result(end.value)
            self.set_finished()

    def _act_on(self, event: Cue | Due | Alarm | Update) -> None:
        if isinstance(event, Update):
            if self._analysis:
                self._analysis.post(event.info)
        elif isinstance(event, Due):
            self._engine._expect(event.seconds)
        elif isinstance(event, Alarm):
            self._engine._set_alarm(event.seconds)
        elif event is Cue.ASKED:
            self._engine._doubt()
        else:
            self._has_begun = True
            if self._analysis and not self.result.done():
                self.result.set_result(self._analysis)  # type: ignore[arg-type]

    def _fail(self, error: Exception) -> None:
        if self._analysis:
            self._analysis.set_exception(error)
        super()._fail(error)
