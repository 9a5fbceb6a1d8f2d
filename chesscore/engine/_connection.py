"""An engine's process under asyncio: lines in and out, the queue of commands, and the timeouts."""

import asyncio
import collections
import contextlib
import enum
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from chesscore._machine.system import Family
from chesscore.engine._session import LOGGER, Cue
from chesscore.engine._types import EngineError, EngineTerminatedError

T = TypeVar("T")

MAX_LINE_LENGTH = 1 << 20  # the rest of a longer line is dropped
DEFAULT_TIMEOUT = 10.0
_BEAT = 0.1  # seconds between looks at the clock
_LAST_WORDS = 0.5  # seconds for an ending engine to close its pipes, or a mute one to exit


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

    def __init__(self, engine: "Connection") -> None:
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


class Connection(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.transport: asyncio.SubprocessTransport | None = None
        self.returncode: asyncio.Future[int] = self.loop.create_future()
        self.initialized = False
        self.timeout: float | None = DEFAULT_TIMEOUT
        self.command: BaseCommand[Any] | None = None
        self._waiting = collections.deque[BaseCommand[Any]]()
        self._unfinished = {1: b"", 2: b""}  # the start of a line on each pipe
        self._name = "the engine"
        self._family: Family | None = None
        self._verdict: TimeoutError | None = None
        self._last_sent = self._last_heard = ""
        self._heard_at = self._due_at = self._doubted_at = float("inf")
        self._watch: asyncio.TimerHandle | None = None
        self._alarm: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = transport  # type: ignore[assignment]

    def pipe_data_received(self, fd: int, data: bytes | str) -> None:
        data = data.encode() if isinstance(data, str) else data
        *lines, rest = (self._unfinished[fd] + data).split(b"\n")
        self._unfinished[fd] = rest[:MAX_LINE_LENGTH]
        for raw in lines:
            line = raw[:MAX_LINE_LENGTH].decode(errors="replace").rstrip("\r").lstrip("\ufeff")
            if fd == 1:
                self._hear(line)
            else:
                self.error_line_received(line)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if self._unfinished.get(fd):
            self.pipe_data_received(fd, b"\n")
        if fd == 1:
            self.loop.call_later(_LAST_WORDS, self._kill)

    def process_exited(self) -> None:
        if self._family and self.transport:
            self._family.kill()
            self.loop.call_later(_LAST_WORDS, self.transport.close)

    def connection_lost(self, exc: Exception | None) -> None:
        assert self.transport
        if not self.returncode.done():
            self.returncode.set_result(self.transport.get_returncode() or 0)
        if self._family:
            self.transport.close()
        commands = [*filter(None, [self.command]), *self._waiting]
        self._waiting.clear()
        for command in commands:
            error = self._verdict if self._verdict and command is self.command else self._death()
            try:
                command.engine_terminated(error)
            finally:
                command._fail(error)

    def _death(self) -> EngineTerminatedError:
        status = self.transport and self.transport.get_returncode()
        return EngineTerminatedError(f"{self._name} has ended, with status {status}")

    def _is_ours(self) -> bool:
        """False in a forked copy of the process that started the engine."""
        return self._family is None or self._family.is_ours()

    def _kill(self) -> None:
        if self._family:
            self._family.kill()
        elif self.transport and not self.returncode.done():
            with contextlib.suppress(ProcessLookupError, NotImplementedError):
                self.transport.kill()

    def send_line(self, line: str) -> None:
        """Sends a line, without waiting for the engine to read it."""
        assert self.transport
        LOGGER.debug("%s: << %s", self, line)
        self._last_sent = line
        pipe: Any = self.transport.get_pipe_transport(0)
        pipe.write(f"{line}\n".encode(errors="surrogateescape"))

    def line_received(self, line: str) -> None:
        """Override it to see each line that the engine prints."""

    def error_line_received(self, line: str) -> None:
        """Logs a line from the engine's standard error."""
        LOGGER.warning("%s: stderr >> %s", self, line)

    def _overhear(self, line: str) -> None:
        """For a line that no command is listening for."""

    def _hear(self, line: str) -> None:
        LOGGER.debug("%s: >> %s", self, line)
        self._last_heard, self._heard_at = line, self.loop.time()
        self.line_received(line)
        if self.command:
            self._attempt(self.command.line_received, line)
        else:
            self._overhear(line.strip())

    def _attempt(self, step: Callable[..., object], *arguments: object) -> None:
        """Whatever the running command raises goes to its caller."""
        command = self.command
        try:
            step(*arguments)
        except Exception as error:
            assert command
            command._fail(error)

    def _submit(self, command: BaseCommand[T]) -> asyncio.Future[T]:
        if self.returncode.done():
            raise self._death()
        self._waiting.append(command)
        if self.command:
            self._overtake(self.command)
        else:
            self._start_next()
        return command.result

    async def _finish(self, command: BaseCommand[T]) -> T:
        try:
            return await self._submit(command)
        except asyncio.CancelledError:
            self._cancel(command)
            raise

    def _overtake(self, command: BaseCommand[Any]) -> None:
        if command.state is CommandState.ACTIVE:
            command._cut_short()
        self._cancel(command)

    def _cancel(self, command: BaseCommand[Any]) -> None:
        if command.state is CommandState.ACTIVE:
            command.state = CommandState.CANCELLING
            self._attempt(command.cancel)

    def _start_next(self) -> None:
        self.command = None
        self._set_alarm(None)
        while self._waiting and not self.command:
            command = self._waiting.popleft()
            if not command.result.cancelled():
                self._start(command)

    def _start(self, command: BaseCommand[Any]) -> None:
        self.command, command.state = command, CommandState.ACTIVE
        self._due_at = self._heard_at = self._doubted_at = float("inf")
        command.add_finished_callback(self._start_next)
        self._attempt(command.check_initialized)
        if self.command is command:
            self._attempt(command.start)
        if self.command is command and self._waiting:
            self._overtake(command)

    def _set_alarm(self, seconds: float | None) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = None
        if seconds is not None and self.command:
            self._alarm = self.loop.call_later(seconds, self._attempt, self.command._cue, Cue.ALARM)

    def _expect(self, seconds: float | None) -> None:
        """One timer serves every command, since most of them end long before it fires."""
        self._heard_at = self.loop.time()
        self._due_at = float("inf") if seconds is None else self._heard_at + seconds
        self._watch = self._watch or self.loop.call_later(_BEAT, self._look_at_clock)

    def _look_at_clock(self) -> None:
        """An engine has hung if it is overdue, or is silent and ignores a question as well."""
        self._watch = self.loop.call_later(_BEAT, self._look_at_clock) if self.command else None
        if self.command is None or self.timeout is None or self._verdict:
            return
        late = self.loop.time() - self.timeout
        if self._heard_at > self._doubted_at:
            self._doubted_at = float("inf")
        if min(self._due_at, self._doubted_at) < late:
            self._give_up()
        elif self._heard_at < late and self._due_at == self._doubted_at == float("inf"):
            self._attempt(self.command._cue, Cue.SILENCE)

    def _doubt(self) -> None:
        self._doubted_at = self.loop.time()

    def _give_up(self) -> None:
        """The command fails once the process has gone."""
        said = f"; it last said {self._last_heard[:200]!r}" if self._last_heard else ""
        self._verdict = TimeoutError(
            f"{self._name} did not answer {self._last_sent[:200]!r} in time{said}"
        )
        self._kill()
        if not self._family and self.command:
            self.command._fail(self._verdict)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} (pid={self.transport and self.transport.get_pid()})>"
