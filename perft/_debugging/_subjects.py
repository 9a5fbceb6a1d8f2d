"""The programs under test, behind one question: what is the divide list here?"""

import abc
import contextlib
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Self, TypeVar

from chesscore import Board
from chesscore._machine.system import Family, last_lines, with_own_family
from chesscore.perft._debugging._divide_text import Divide, read_count, read_divide

T = TypeVar("T")

MAX_OUTPUT = 1 << 22
_QUOTED_LINES = 6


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

    @contextlib.contextmanager
    def _asking(self, board: Board, depth: int) -> Iterator[None]:
        if board.chess960 and self.refuses_chess960:
            raise SubjectError(
                f"{self.name} has no UCI_Chess960 option, which {fen_of(board)} needs"
            )
        try:
            yield
        except SubjectError as error:
            fen, moves = route_of(board)
            place = " moves ".join([fen, " ".join(moves)] if moves else [fen])
            raise SubjectError(f"at depth {depth} of {place}, {self.name} {error}") from None

    def divide(self, board: Board, depth: int) -> Divide:
        """The board's moves are passed on as a list, after the FEN of its root."""
        with self._asking(board, depth):
            return self._divide(board, depth)

    def count(self, board: Board, depth: int) -> int:
        with self._asking(board, depth):
            return self._count(board, depth) if depth else 1

    @abc.abstractmethod
    def _divide(self, board: Board, depth: int) -> Divide: ...

    def _count(self, board: Board, depth: int) -> int:
        return sum(leaves for _, leaves in self._divide(board, depth))

    @abc.abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Program(Subject):
    """A subject that answers in lines of text. To be counted, it need print only a total."""

    @abc.abstractmethod
    def _answer(self, board: Board, depth: int) -> list[str]: ...

    def _understood(self, read: Callable[[list[str]], T], lines: list[str]) -> T:
        try:
            return read(lines)
        except ValueError as error:
            raise SubjectError(f"{error}; {quote(lines)}") from None

    def _divide(self, board: Board, depth: int) -> Divide:
        return self._understood(partial(read_divide, board), self._answer(board, depth))

    def _count(self, board: Board, depth: int) -> int:
        return self._understood(partial(read_count, board, depth), self._answer(board, depth))


class Script(Program):
    """perftree's convention: one run of ``SCRIPT DEPTH FEN [MOVES]`` for each question."""

    def __init__(self, words: list[str], timeout: float) -> None:
        super().__init__(" ".join(words), timeout)
        self._words = words

    def _answer(self, board: Board, depth: int) -> list[str]:
        fen, moves = route_of(board)
        command = [*self._words, str(depth), fen, *([" ".join(moves)] if moves else [])]
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            try:
                streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": errors}
                process = subprocess.Popen(command, **with_own_family(streams))
            except OSError as error:
                raise SubjectError(f"cannot be started: {error.strerror}") from None
            with process, contextlib.ExitStack() as ending_all:
                ending_all.callback(Family(process.pid).kill)
                trouble = self._watch(process, [output, errors])
            if trouble:
                raise SubjectError(f"{trouble}; {quote(last_lines(output) + last_lines(errors))}")
            return last_lines(output, MAX_OUTPUT)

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
