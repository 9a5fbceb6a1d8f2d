"""Running one of a session's generators as a command."""

import asyncio
from typing import Any, TypeVar

from chesscore.engine._analysis import AnalysisResult
from chesscore.engine._connection import BaseCommand, Connection
from chesscore.engine._session import Alarm, Cue, Due, Steps, Update
from chesscore.engine._types import EngineError

T = TypeVar("T")

_CUT_SHORT = "another call to the engine cut this search short"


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
