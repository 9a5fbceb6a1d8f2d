"""A Python function as a subject. It runs in another process, so that it can be stopped."""

import contextlib
import importlib
import inspect
import itertools
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from chesscore import Board, Move
from chesscore._io.user_objects import load_object
from chesscore._machine.system import Family, with_own_family
from chesscore.perft._debugging._divide_text import Divide
from chesscore.perft._debugging._subjects import Subject, SubjectError, ending, fen_of, route_of
from chesscore.pgn._door import read_claimed

MAX_MOVES = 10_000
_START_SECONDS = 10  # for Python to start, beyond the timeout
_START = f"""
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
import {__name__} as functions
functions.serve()
"""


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


def serve() -> None:
    """Runs in the other process, with pickles for its input and output."""
    board, questions, answers = None, sys.stdin.buffer, open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)  # its prints must not get into an answer
    sys.stdout = sys.stderr
    try:
        generator = _Generator(pickle.load(questions))
        _send([], answers)  # it has loaded
        while True:
            board, depth = pickle.load(questions)
            _send(generator.divide(board, depth), answers)
    except BaseException as error:
        _send(_complaint(error, board), answers)


def _send(message: object, pipe: Any) -> None:
    with contextlib.suppress(OSError):  # the other side has gone, and reading will say how
        pipe.write(message if isinstance(message, bytes) else pickle.dumps(message))
        pipe.flush()


def _packed(function: Callable[..., Any] | str, name: str) -> bytes:
    cloudpickle = importlib.import_module("cloudpickle")  # it takes closures, unlike pickle

    try:
        return bytes(cloudpickle.dumps(function))
    except Exception as error:
        advice = f"name it as module:function or file.py:function ({error})"
        raise SubjectError(f"{name} cannot be sent to another process; {advice}") from None


class Function(Subject):
    def __init__(self, function: Callable[..., Any] | str, timeout: float) -> None:
        name = function if isinstance(function, str) else getattr(function, "__name__", None)
        super().__init__(name or "the function", timeout)
        greeting = pickle.dumps(sys.path) + _packed(function, self.name)
        pipes = with_own_family({"stdin": subprocess.PIPE, "stdout": subprocess.PIPE})
        self._process = subprocess.Popen([sys.executable, "-P", "-c", _START], **pipes)
        self._family, self._answers = Family(self._process.pid), queue.SimpleQueue[Any]()
        threading.Thread(target=self._listen, daemon=True).start()
        try:
            self._ask(greeting, timeout + _START_SECONDS)
        except BaseException as error:
            self.close()
            if isinstance(error, SubjectError):
                raise SubjectError(f"{self.name} {error}") from None
            raise

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._answers.put(pickle.load(pipe))
        self._answers.put(ending(self._process.wait()))

    def _ask(self, question: object, seconds: float) -> Divide:
        _send(question, self._process.stdin)
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with contextlib.suppress(queue.Empty):  # Windows takes no Ctrl-C during a wait
                answer: Divide | str = self._answers.get(timeout=0.1)
                if isinstance(answer, str):
                    raise SubjectError(answer)
                return answer
        raise SubjectError(f"did not return within {seconds:g} s")

    def _divide(self, board: Board, depth: int) -> Divide:
        return self._ask((board, depth), self.timeout)

    def close(self) -> None:
        assert self._process.stdin
        self._family.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._process.stdin.close()
