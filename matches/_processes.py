"""The process of a side that is a program or a Python player, and all that it says."""

import contextlib
import os
import re
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import CancelledError

from chesscore._io.commands import command_words
from chesscore._machine.system import read_at
from chesscore.engine import EngineError, Protocol, SimpleEngine, UciProtocol, XBoardProtocol
from chesscore.search._uci import asides
from chesscore.search._uci.asides import Traits
from chesscore.search._uci.failures import Failure
from chesscore.search._uci.parcels import Parcel
from chesscore.search.matches._sides import Side

MOST_OUTPUT = 1 << 24  # bytes that are kept of one side's output in one game
_LAST_OUTPUT = 1 << 13
_SENT, _HEARD = ">> ", "<< "
_REFUSES_UCI = re.compile(r"(?:(?:Illegal|Invalid) move|Error) *(?:\([^()]*\))?:? *uci\s*$")
_FATAL = "Fatal Python error"
_TRACEBACK = re.compile(rf"^(?:Traceback \(most recent call last\)|{_FATAL}):", re.MULTILINE)


class Process:
    """It can be started again and again. What it writes to standard error is kept.

    With `keeps_dialogue`, so are the commands and the answers. `failure` is the first that one of
    our own UCI programs has owned up to since `forget_failures`.
    """

    engine: SimpleEngine

    def __init__(self, side: Side, timeout: float, keeps_dialogue: bool = False) -> None:
        self.side, self._timeout, self._keeps_dialogue = side, timeout, keeps_dialogue
        self.is_xboard = side.protocol == "xboard"
        self.failure: Failure | None = None
        self.traits = Traits()
        self._protocol: Protocol | None = None
        self._is_closed = False
        self._output = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._news_from = self._taken_to = 0

    def _watched(self) -> type[Protocol]:
        process = self
        base: type[Protocol] = XBoardProtocol if self.is_xboard else UciProtocol

        class Watched(base):  # type: ignore[misc, valid-type]
            async def initialize(self) -> None:
                process._protocol = self
                if process._is_closed:
                    raise EngineError("the job has ended")
                if isinstance(process.side.engine, Parcel):
                    pipe = self.transport.get_pipe_transport(0)
                    pipe.write(f"{process.side.engine.line}\n".encode())
                await super().initialize()

            def send_line(self, line: str) -> None:
                process._note(_SENT, line)
                super().send_line(line)

            def line_received(self, line: str) -> None:
                process._hear(line, self.initialized)

        return Watched

    def _note(self, mark: str, line: str) -> None:
        if self._keeps_dialogue:
            with contextlib.suppress(ValueError):  # the job has ended
                self._output.write(f"{mark}{line}\n".encode(errors="replace"))

    def _hear(self, line: str, is_greeted: bool) -> None:
        aside = asides.from_line(line)
        if isinstance(aside, Failure):
            self.failure = self.failure or aside
        elif aside:
            self.traits = aside
        else:
            self._note(_HEARD, line)
            if not (is_greeted or self._knows_protocol) and _REFUSES_UCI.search(line):
                self.is_xboard = True
                self._kill()

    @property
    def _knows_protocol(self) -> bool:
        return self.is_xboard or self.side.kind == "python" or self.side.protocol is not None

    def _open(self) -> SimpleEngine:
        """An engine that takes ``uci`` for a bad move is started again, to speak XBoard."""
        engine, was_xboard = self.side.engine, self.is_xboard
        host = [sys.executable, "-P", "-m", "chesscore.search._uci.host"]
        if self.side.kind == "python":
            words = host if isinstance(engine, Parcel) else [*host, engine]
        else:
            words = command_words(engine)
        how = {"stderr": self._output, "env": os.environ | asides.ASKING}
        try:
            return SimpleEngine.popen(self._watched(), words, timeout=self._timeout, **how)  # type: ignore[arg-type]
        except EngineError:
            if self.is_xboard == was_xboard:
                raise
        except TimeoutError as error:
            if not self._knows_protocol:
                raise EngineError(f"{error}; for an XBoard engine, add ,protocol=xboard") from None
            raise
        return self._open()

    def start(self, on_start: Callable[[], object] = bool) -> None:
        """Returns once it is ready, with its options set. Raises ValueError if that fails."""
        if self._is_closed:
            raise CancelledError
        side = self.side
        self.forget_failures()
        try:
            with contextlib.ExitStack() as on_failure:
                self.engine = self._open()
                on_failure.callback(self.engine.close)
                on_start()
                self._configure()
                self._check_book()
                self.engine.ping()
                if self.failure:  # UCI itself gives an engine no way to refuse an option
                    raise EngineError
                on_failure.pop_all()
        except (EngineError, TimeoutError) as error:
            raise ValueError(f"{side.name} cannot play: {self._why_not(error)}") from None
        except OSError as error:
            source = re.match(r"(.+\.py)(:|$)", str(side.engine))
            hint = f"; for a bot in it, write {source[1]}:Name,setting=value" if source else ""
            raise ValueError(
                f"{side.engine} is not a built-in player or module:object, "
                f"and cannot be started: {error.strerror}{hint}"
            ) from None

    def forget_failures(self) -> None:
        self.failure, self._news_from = None, self._output_since(0, 0)[1]

    def _why_not(self, error: Exception) -> str:
        if self.failure:
            reason, traceback = str(self.failure), self.failure.place and self.failure.traceback
        else:
            hint = "; if it only needs longer, raise the timeout" * isinstance(error, TimeoutError)
            reason, traceback = f"{error}{self.last_words()}{hint}", self.last_traceback()
        return f"{reason}\n{traceback}".rstrip()

    def _configure(self) -> None:
        options = dict(self.side.options)
        for name, value in options.items():
            if self.side.kind == "python" and isinstance(value, float) and not value.is_integer():
                options[name] = str(value)  # or the client would cut it down to a whole number
        self.engine.configure(options)

    def _check_book(self) -> None:
        given = {name.lower(): value for name, value in self.side.options.items()}
        own_book = self.engine.options.get("OwnBook")
        if given.get("bookfile") and own_book and not own_book.default and "ownbook" not in given:
            raise EngineError("its BookFile is not used without OwnBook=true")

    @property
    def plays_chess960(self) -> bool:
        if isinstance(self.engine.protocol, XBoardProtocol):
            return "fischerandom" in str(self.engine.protocol.features.get("variants"))
        return "UCI_Chess960" in self.engine.options

    def _output_since(self, start: int, most: int) -> tuple[str, int]:
        """The end of it, and where that is."""
        try:
            end = os.fstat(self._output.fileno()).st_size
            start = max(start, end - most)
            return read_at(self._output.fileno(), end - start, start).decode(errors="replace"), end
        except (OSError, ValueError):  # the job has ended
            return "", start

    def take_output(self) -> str:
        """What has come since the last call."""
        start = self._taken_to
        text, self._taken_to = self._output_since(start, MOST_OUTPUT)
        surplus = self._taken_to - start - MOST_OUTPUT
        return f"[{surplus:,} bytes are left out here]\n{text}" if surplus > 0 else text

    def _last_errors(self) -> list[str]:
        lines = self._output_since(self._news_from, _LAST_OUTPUT)[0].splitlines()
        return [line for line in lines if line and not line.startswith((_SENT, _HEARD))]

    def last_words(self) -> str:
        """To be added to the news of its death."""
        said = self._last_errors()
        said = [line for line in said if line.startswith(_FATAL)] or said
        return f"; it last said {said[-1][:200]!r}" if said else ""

    def last_traceback(self) -> str:
        """The one that a Python program printed as it died."""
        text = "".join(f"{line}\n" for line in self._last_errors())
        starts = [match.start() for match in _TRACEBACK.finditer(text)]
        return text[starts[-1] :] if starts else ""

    def _kill(self) -> None:
        """From any thread, and even while it is starting."""

        def kill() -> None:
            if protocol and protocol.transport:
                with contextlib.suppress(ProcessLookupError):
                    protocol.transport.kill()

        if protocol := self._protocol:
            with contextlib.suppress(RuntimeError):  # its loop ends with it
                protocol.loop.call_soon_threadsafe(kill)

    def close(self) -> None:
        """For good."""
        self._is_closed = True
        self._kill()
        if hasattr(self, "engine"):
            self.engine.close()
        self._output.close()
