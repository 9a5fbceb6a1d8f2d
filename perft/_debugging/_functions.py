"""A Python function as a subject. It runs in another process, so that it can be stopped."""

import contextlib
import functools
import inspect
import itertools
import os
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from multiprocessing.connection import Connection
from typing import Any

from chesscore import Board, Move
from chesscore._io.user_objects import load_object
from chesscore._machine.system import Helper
from chesscore.perft._debugging._divide_text import Divide
from chesscore.perft._debugging._subjects import Subject, SubjectError, ending, fen_of, route_of
from chesscore.pgn._door import read_claimed

MAX_MOVES = 10_000


class _Generator:
    """Lists moves from ``(fen)`` or ``(fen, moves)``, or divides ``(fen, moves, depth)``."""

    def __init__(self, function: Callable[..., Any] | str) -> None:
        self._function = load_object(function) if isinstance(function, str) else function
        parameters = inspect.signature(self._function).parameters.values()
        self.arity = max(
            1, sum(p.default is p.empty and p.kind < p.VAR_POSITIONAL for p in parameters)
        )
        if self.arity > 3:
            raise SubjectError("must take (fen), (fen, moves) or (fen, moves, depth)")

    def _read(self, board: Board, answer: Any, counted: bool) -> Divide:
        divide: Divide = []
        if isinstance(answer, Iterator):  # drawn first, so that its own exceptions are told as such
            answer = list(itertools.islice(answer, MAX_MOVES + 2))
        try:
            items: Any = answer.split() if isinstance(answer, str) else answer
            for item in items.items() if counted and isinstance(items, Mapping) else items:
                name, leaves = item if counted else (item, 1)
                move = read_claimed(board, str(name))
                if move is None or not isinstance(leaves, int) or len(divide) > MAX_MOVES:
                    raise ValueError
                divide.append((move, leaves))
        except (TypeError, ValueError):
            wanted = "counts for moves" if counted else "moves"
            raise SubjectError(f"returned {answer!r:.200}, not {wanted} like 'e2e4'") from None
        return divide

    def divide(self, board: Board, depth: int) -> Divide:
        if self.arity == 3:
            return self._read(board, self._function(*route_of(board), depth), counted=True)
        arguments = route_of(board) if self.arity == 2 else (fen_of(board),)
        moves = self._read(board, self._function(*arguments), counted=False)
        return [(move, self._count_after(board, move, depth - 1)) for move, _ in moves]

    def _count_after(self, board: Board, move: Move, depth: int) -> int:
        if not depth or not board.is_legal(move):
            return 1
        board.push(move)
        leaves = sum(count for _, count in self.divide(board, depth))
        board.pop()
        return leaves


def _complaint(error: BaseException, board: Board | None) -> str:
    place = f" in {fen_of(board)}" if board else ""
    if isinstance(error, SubjectError):
        return f"{error}{place}"
    frames = [f for f in traceback.extract_tb(error.__traceback__) if "<frozen" not in f.filename]
    return f"raised {error!r:.300} at {frames[-1].filename}, line {frames[-1].lineno}{place}"


def _serve(function: Callable[..., Any] | str, pipe: Connection) -> None:
    board = None
    try:
        os.dup2(2, 1)  # its prints must not get into a report
        sys.stdout = sys.stderr
        generator = _Generator(function)
        pipe.send([])  # it has loaded
        while True:
            board, depth = pipe.recv()
            pipe.send(generator.divide(board, depth))
    except BaseException as error:
        pipe.send(_complaint(error, board))


class Function(Subject):
    def __init__(self, function: Callable[..., Any] | str, timeout: float) -> None:
        name = (
            function if isinstance(function, str) else getattr(function, "__name__", "the function")
        )
        super().__init__(name, timeout)
        self._helper = Helper(functools.partial(_serve, function))
        self._pipe = self._helper.pipe
        try:
            self._answer()
        except BaseException as error:
            self.close()
            if isinstance(error, SubjectError):
                raise SubjectError(f"{name} {error}") from None
            raise

    def _answer(self) -> Any:
        try:
            if not self._pipe.poll(self.timeout):
                raise SubjectError(f"did not return within {self.timeout:g} s")
            answer = self._pipe.recv()
        except (EOFError, OSError):
            raise SubjectError(ending(self._helper.end())) from None
        if isinstance(answer, str):
            raise SubjectError(answer)
        return answer

    def _divide(self, board: Board, depth: int) -> Divide:
        with contextlib.suppress(OSError):  # the answer says how it ended
            self._pipe.send((board, depth))
        divide: Divide = self._answer()
        return divide

    def close(self) -> None:
        self._helper.end()
        self._pipe.close()
