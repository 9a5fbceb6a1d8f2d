"""A UCI engine as a subject."""

import collections
import contextlib
import queue
import re
import tempfile
import time
from collections.abc import Iterator

from chesscore import Board
from chesscore._machine.system import last_lines
from chesscore.engine import EngineTerminatedError, SimpleEngine, UciProtocol
from chesscore.engine._door import position_command
from chesscore.perft._debugging._divide_text import read_move_line, read_total_line
from chesscore.perft._debugging._subjects import Program, SubjectError, ending, quote

MAX_LINES = 10_000  # of one answer; no position has a thousand moves
_PERFT_COMMANDS = ("go perft", "divide", "perft")
_SEARCHING = re.compile(r"^bestmove| (pv|score) ")
_PATIENCE = 2.0  # for an answer at depth 1, before another command is tried


class UciEngine(Program):
    """Learns from the start position which command the engine takes, and how its answer ends."""

    def __init__(self, words: list[str], timeout: float) -> None:
        super().__init__(" ".join(words), timeout)
        self._lines = queue.Queue[str | None]()
        self._said: list[str] = []
        self._chess960, self._variant = False, "chess"
        with contextlib.ExitStack() as stack:
            self._errors = stack.enter_context(tempfile.TemporaryFile())
            try:
                self._engine = stack.enter_context(self._start(words))
                self._learn_command()
            except SubjectError as error:
                raise SubjectError(f"{self.name} {error}") from None
            self._open = stack.pop_all()

    def _start(self, words: list[str]) -> SimpleEngine:
        lines, greeting, status = self._lines, collections.deque[str](maxlen=MAX_LINES), []

        class Overheard(UciProtocol):
            """Perft is no part of UCI, so its lines are read here."""

            def line_received(self, line: str) -> None:
                if not self.initialized:
                    greeting.append(line[:1000])
                    if len(greeting) == MAX_LINES and self.transport:
                        self.transport.close()
                elif lines.qsize() <= MAX_LINES:
                    lines.put(line.strip()[:1000])

            def connection_lost(self, exc: Exception | None) -> None:
                super().connection_lost(exc)
                status.append(self.returncode.result())
                lines.put(None)

        try:
            engine = SimpleEngine.popen(Overheard, words, timeout=self.timeout, stderr=self._errors)
        except (EngineTerminatedError, TimeoutError) as error:
            self._said = list(greeting)
            if len(greeting) == MAX_LINES:
                raise self._flood("uci") from None
            if isinstance(error, TimeoutError):
                raise self._silence("uci") from None
            raise self._failure(f"{ending(status[0])} after 'uci'") from None
        except OSError as error:
            raise SubjectError(f"cannot be started: {error.strerror}") from None
        self.knows_chess960 = "UCI_Chess960" in engine.options
        self.refuses_chess960 = not self.knows_chess960
        return engine

    def _failure(self, trouble: str) -> SubjectError:
        return SubjectError(f"{trouble}; {quote(self._said + last_lines(self._errors))}")

    def _silence(self, question: str) -> SubjectError:
        return self._failure(f"did not answer {question!r} within {self.timeout:g} s")

    def _flood(self, question: str) -> SubjectError:
        return self._failure(f"printed more than {MAX_LINES} lines after {question!r}")

    def _send(self, *lines: str) -> None:
        protocol = self._engine.protocol
        with contextlib.suppress(RuntimeError):  # it has ended, and reading will say how
            for line in lines:
                protocol.loop.call_soon_threadsafe(protocol.send_line, line)

    def _listen(self, question: str, patience: float | None = None) -> Iterator[str]:
        """Lines until the caller has had enough, or a silence of `patience`."""
        self._said, deadline = [], time.monotonic() + self.timeout
        while len(self._said) < MAX_LINES:
            left = max(0, deadline - time.monotonic())
            try:
                line = self._lines.get(timeout=min(left, patience or left))
            except queue.Empty:
                if patience and patience < left:
                    return
                raise self._silence(question) from None
            if line is None:
                self._lines.put(None)
                raise self._failure(
                    f"{ending(self._engine.transport.get_returncode())} after {question!r}"
                )
            self._said.append(line)
            yield line
        raise self._flood(question)

    def _learn_command(self) -> None:
        """A command that lists the moves is better than one that gives only a total."""
        board, answers, for_totals = Board(), [], []
        for self._command in _PERFT_COMMANDS:
            self._set_up(board)
            self._send(question := f"{self._command} 1")
            self._lists = self._prints_total = False
            for line in self._listen(question, min(_PATIENCE, self.timeout / 4)):
                if _SEARCHING.search(line):
                    self._prints_total = False
                    break
                if read_move_line(board, line):
                    self._lists, self._prints_total = True, False
                elif line != question and read_total_line(line) is not None:
                    self._prints_total = True
                    if self._lists:
                        break
            if self._lists:
                return
            for_totals += [self._command] * self._prints_total
            answers += self._said
            self._send(*[] if self._prints_total else ["stop"])
        if not for_totals:
            self._said = answers
            raise self._failure(
                "gave no lines like 'e2e4: 20', and no total, for 'go perft 1', 'divide 1' or "
                "'perft 1'"
            )
        self._command, self._prints_total = for_totals[0], True

    def _set_up(self, board: Board) -> None:
        if board.uci_variant != self._variant:
            self._variant, option = str(board.uci_variant), self._engine.options.get("UCI_Variant")
            # An engine that lacks a variant may count standard chess instead, and say nothing.
            if not option or self._variant not in (option.var or []):
                raise SubjectError(f"does not offer {self._variant} in a UCI_Variant option")
            self._send(f"setoption name UCI_Variant value {self._variant}")
        if board.chess960 != self._chess960:
            self._chess960 = board.chess960
            self._send(f"setoption name UCI_Chess960 value {str(board.chess960).lower()}")
        self._send(position_command(board), "isready")
        next(line for line in self._listen("isready") if line == "readyok")

    def _answer(self, board: Board, depth: int) -> list[str]:
        self._set_up(board)
        question = f"{self._command} {depth}"
        # An engine may count in another thread, so only a total shows for sure that it is done.
        needs_total, needs_ready = self._prints_total, not (self._lists and self._prints_total)
        self._send(question, *["isready"] * needs_ready)
        for line in self._listen(question):
            needs_ready &= line != "readyok"
            needs_total &= (
                line == question or read_total_line(line, None if self._lists else depth) is None
            )
            if not (needs_total or needs_ready):
                break
        return [line for line in self._said if line != question]

    def close(self) -> None:
        self._open.close()
