"""The programs under test, behind one question: what is the divide list here?"""

import abc
import contextlib
import os
import queue
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from typing import IO, Self

from chesscore import STARTING_FEN, Board
from chesscore.engine import EngineTerminatedError
from chesscore.engine._process import Process, last_lines
from chesscore.perft._debugging._divide_text import (
    Divide,
    read_divide,
    read_move_line,
    read_total_line,
)

MAX_LINES = 10_000  # of one answer; no position has a thousand moves
MAX_OUTPUT = 1 << 22
_QUOTED_LINES = 6
_PERFT_COMMANDS = ("go perft", "divide", "perft")
_PATIENCE = 2.0  # for an answer at depth 1, before another command is tried


class SubjectError(ValueError):
    """The generator under test is missing, crashed, hung or printed nonsense."""


def fen_of(board: Board) -> str:
    """Always with the en passant square, as most generators would write it."""
    return board.fen(shredder=board.chess960, en_passant="fen")


def route_of(board: Board) -> tuple[str, list[str]]:
    return fen_of(board.root()), [move.uci() for move in board.move_stack]


def quote(lines: list[str]) -> str:
    said = [line.strip()[:200] for line in lines if line.strip()][-_QUOTED_LINES:]
    return f"it said {' / '.join(map(repr, said))}" if said else "it said nothing"


def ending(status: int | None) -> str:
    if status is not None and status < 0:
        return f"was killed by a signal ({signal.strsignal(-status)})"
    return f"ended with status {status}"


class Subject(abc.ABC):
    knows_chess960 = False  # says so itself
    refuses_chess960 = False

    def __init__(self, name: str, timeout: float) -> None:
        self.name, self.timeout = name, timeout

    def divide(self, board: Board, depth: int) -> Divide:
        """The board's moves are passed on as a list, after the FEN of its root."""
        if board.chess960 and self.refuses_chess960:
            raise SubjectError(
                f"{self.name} has no UCI_Chess960 option, which {fen_of(board)} needs"
            )
        try:
            return self._divide(board, depth)
        except SubjectError as error:
            fen, moves = route_of(board)
            place = " moves ".join([fen, " ".join(moves)] if moves else [fen])
            raise SubjectError(f"at depth {depth} of {place}, {self.name} {error}") from None

    def count(self, board: Board, depth: int) -> int:
        return sum(leaves for _, leaves in self.divide(board, depth)) if depth else 1

    @abc.abstractmethod
    def _divide(self, board: Board, depth: int) -> Divide: ...

    @abc.abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _understood(board: Board, lines: list[str]) -> Divide:
    try:
        return read_divide(board, lines)
    except ValueError as error:
        raise SubjectError(f"{error}; {quote(lines)}") from None


class Script(Subject):
    """perftree's convention: one run of ``SCRIPT DEPTH FEN [MOVES]`` for each question."""

    def __init__(self, words: list[str], timeout: float) -> None:
        super().__init__(" ".join(words), timeout)
        self._words = words

    def _divide(self, board: Board, depth: int) -> Divide:
        fen, moves = route_of(board)
        command = [*self._words, str(depth), fen, *([" ".join(moves)] if moves else [])]
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            try:
                process = subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, process_group=0
                )
            except OSError as error:
                raise SubjectError(f"cannot be started: {error.strerror}") from None
            try:
                trouble = self._watch(process, [output, errors])
            finally:
                with contextlib.suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
            if trouble:
                raise SubjectError(f"{trouble}; {quote(last_lines(output) + last_lines(errors))}")
            return _understood(board, last_lines(output, MAX_OUTPUT))

    def _watch(self, process: subprocess.Popen[bytes], files: list[IO[bytes]]) -> str | None:
        deadline = time.monotonic() + self.timeout
        while time.monotonic() < deadline:
            with contextlib.suppress(subprocess.TimeoutExpired):
                return ending(process.returncode) if process.wait(0.01) else None
            if any(os.fstat(file.fileno()).st_size > MAX_OUTPUT for file in files):
                return f"printed more than {MAX_OUTPUT >> 20} MB"
        return f"did not finish within {self.timeout:g} s"

    def close(self) -> None:
        """Nothing outlives a question."""


class UciEngine(Subject):
    """Learns from the start position which command the engine takes, and how its answer ends."""

    def __init__(self, words: list[str], timeout: float) -> None:
        super().__init__(" ".join(words), timeout)
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._lines = queue.Queue[str | None]()
        self._said: list[str] = []
        self._chess960 = False
        try:
            self._process = Process(words, True, {"stderr": self._errors}, self._hear)
        except OSError as error:
            self._errors.close()
            raise SubjectError(f"{self.name} cannot be started: {error.strerror}") from None
        try:
            self._get_acquainted()
        except BaseException as error:
            self.close()
            if isinstance(error, SubjectError):
                raise SubjectError(f"{self.name} {error}") from None
            raise

    def _hear(self, line: str | None) -> bool:
        if line is None or self._lines.qsize() <= MAX_LINES:
            self._lines.put(line and line[:1000])
        return True

    def _failure(self, trouble: str) -> SubjectError:
        return SubjectError(f"{trouble}; {quote(self._said + last_lines(self._errors))}")

    def _send(self, *lines: str) -> None:
        with contextlib.suppress(EngineTerminatedError):  # reading says how it ended
            for line in lines:
                self._process.send(line)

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
                raise self._failure(
                    f"did not answer {question!r} within {self.timeout:g} s"
                ) from None
            if line is None:
                self._lines.put(None)
                raise self._failure(f"{ending(self._process.status)} after {question!r}")
            self._said.append(line)
            yield line
        raise self._failure(f"printed more than {MAX_LINES} lines after {question!r}")

    def _ask(self, question: str, answer: str) -> list[str]:
        self._send(question)
        next(line for line in self._listen(question) if line == answer)
        return self._said

    def _get_acquainted(self) -> None:
        self.knows_chess960 = any(
            "uci_chess960" in line.lower() for line in self._ask("uci", "uciok")
        )
        self.refuses_chess960 = not self.knows_chess960
        board, answers = Board(), []
        for self._command in _PERFT_COMMANDS:
            self._set_up(board)
            self._send(f"{self._command} 1")
            listed = self._prints_total = False
            for line in self._listen(f"{self._command} 1", min(_PATIENCE, self.timeout / 4)):
                listed = listed or read_move_line(board, line) is not None
                self._prints_total = listed and read_total_line(line) is not None
                if self._prints_total or line.startswith("bestmove") or " pv " in line:
                    break
            if listed:
                return
            answers += self._said
            self._send("stop")
        self._said = answers
        raise self._failure(
            "gave no lines like 'e2e4: 20' for 'go perft 1', 'divide 1' or 'perft 1'"
        )

    def _set_up(self, board: Board) -> None:
        if board.chess960 != self._chess960:
            self._chess960 = board.chess960
            self._send(f"setoption name UCI_Chess960 value {str(board.chess960).lower()}")
        fen, moves = route_of(board)
        start = "startpos" if fen == STARTING_FEN else f"fen {fen}"
        self._send(" ".join(["position", start, *(["moves", *moves] if moves else [])]))
        self._ask("isready", "readyok")

    def _divide(self, board: Board, depth: int) -> Divide:
        self._set_up(board)
        question = f"{self._command} {depth}"
        self._send(question, *([] if self._prints_total else ["isready"]))
        for line in self._listen(question):
            if line == "readyok" or (self._prints_total and read_total_line(line) is not None):
                break
        return _understood(board, self._said)

    def close(self) -> None:
        self._process.kill()
        self._errors.close()
