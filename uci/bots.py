"""A user's own player behind the UCI protocol: its name, its options and its moves."""

import ast
import contextlib
import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

from chesscore import Board, Move, explain_move
from chesscore._values.errors import type_name
from chesscore.search._door import Line, Request, Result, Thought, Turn, turn_for, unsearched
from chesscore.search._uci.asides import Traits
from chesscore.search._uci.failures import BadAnswerError
from chesscore.search._uci.options import Option, Value

WIDEST_SPIN = 2**31 - 1  # UCI cannot say that a number has no range
_REHEARSAL_SECONDS = 0.05


class _TakesBoard(Protocol):
    def choose(self, board: Board, /) -> Move | None: ...


class _TakesTurn(Protocol):
    def choose(self, board: Board, /, turn: Turn) -> Move | None: ...


# What can be called is a class of bots, or a function like a bot's `choose`.
Chooser: TypeAlias = (
    _TakesBoard | _TakesTurn | Callable[..., _TakesBoard | _TakesTurn | Move | None]
)


def _parameters(function: Any) -> list[inspect.Parameter]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # compiled code need not have a signature
        return []
    return [one for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]


def _turn_parameter(choose: Any, skipped: int = 0) -> inspect.Parameter | None:
    """One that is called turn or must be given; ``choose(board, depth=3)`` has none."""
    others = _parameters(choose)[1 + skipped :]
    return next((one for one in others if one.name == "turn" or one.default is one.empty), None)


def _option_for(parameter: inspect.Parameter) -> Option:
    default = parameter.default
    if isinstance(default, int) and not isinstance(default, bool):
        widest = max(WIDEST_SPIN, abs(default))
        return Option(parameter.name, default, -widest, widest)
    return Option(parameter.name, default if isinstance(default, bool | float | str) else "")


def _unbound(given: object) -> Any:
    return given.func if isinstance(given, functools.partial) else given


def is_bot(given: object) -> bool:
    inner = _unbound(given)
    return hasattr(inner, "choose") or (callable(inner) and not isinstance(inner, type))


def name_of(given: object) -> str:
    inner = _unbound(given)
    if inspect.ismethod(inner) and inner.__name__ == "choose":
        inner = inner.__self__
    names = getattr(inner, "name", None), getattr(inner, "__name__", None), type(inner).__name__
    return next(name for name in names if name and isinstance(name, str))


def _has_new_game(player: object) -> bool:
    return callable(getattr(player, "new_game", None))


def _checked(move: object, board: Board) -> Move:
    if not isinstance(move, Move):
        kind = f"of type {type_name(move)}, not chesscore.Move"
        raise BadAnswerError(f"gave no move: the player chose {move!r:.100}, which is {kind}")
    if not board.is_legal(move):
        why = explain_move(board, move)
        raise BadAnswerError(f"made an illegal move: the player chose {move}: {why}")
    return board.parse_uci(move.uci())


class Bot:
    """From anything that `is_bot`. A call to its player raises whatever that does."""

    def __init__(self, given: Chooser) -> None:
        self._class: Any = None
        if isinstance(_unbound(given), type):
            self._class = given
        self._keywords = {
            one.name: one
            for one in (_parameters(given) if self._class else [])
            if one.kind != one.POSITIONAL_ONLY
        }
        self._settings: dict[str, Any] = {}
        self._player: Any = None if self._class else given
        self._is_told = self._has_moved = self._has_rehearsed = False
        self.options = list(map(_option_for, self._keywords.values()))
        if self._class and all(one.default is not one.empty for one in self._keywords.values()):
            self._player = self._class(**self._settings)
        known = _unbound(given) if self._player is None else self._player
        self.name, self.author = name_of(known), getattr(known, "author", None)
        turn = _turn_parameter(getattr(known, "choose", known), skipped=self._player is None)
        self.traits = Traits(bool(turn), bool(self._class) or _has_new_game(known))

    def set(self, option: str, value: Value) -> None:
        """The player is made again when it is next needed."""
        for name, parameter in self._keywords.items():
            if name.lower() == option.lower():
                is_text = isinstance(parameter.default, str) or parameter.annotation in (str, "str")
                self._settings[name], self._player = value, None
                if isinstance(value, str) and not is_text:
                    with contextlib.suppress(ValueError, SyntaxError):  # then it is meant as text
                        self._settings[name] = ast.literal_eval(value or "None")

    def _seat(self) -> None:
        if self._player is None:
            self._player = self._class(**self._settings)
            self._is_told = self._has_moved = False
        if not self._is_told and _has_new_game(self._player):
            self._player.new_game()
        self._is_told = True

    def prepare(self) -> None:
        """Does all that can be done before the clock starts."""
        self._seat()
        if "numba" in sys.modules and not self._has_rehearsed:  # it compiles on the first call
            board = Board()
            with contextlib.suppress(Exception):  # a fault will show in a game, with its position
                self._move(board, Turn(board, depth=1, time=_REHEARSAL_SECONDS))
            self.new_game()

    def new_game(self) -> None:
        if self._has_moved:
            self._is_told = self._has_moved = False
            if self._class and not _has_new_game(self._player):
                self._player = None
        self.prepare()

    def _move(self, board: Board, turn: Turn) -> Move:
        self._seat()
        self._has_moved = self._has_rehearsed = True
        choose = getattr(self._player, "choose", self._player)
        if (parameter := _turn_parameter(choose)) is None:
            move = choose(board.copy())
        elif parameter.kind == parameter.POSITIONAL_ONLY:
            move = choose(board.copy(), turn)
        else:
            move = choose(board.copy(), **{parameter.name: turn})
        return _checked(move, board)

    def ask(
        self,
        request: Request,
        tell: Callable[[Thought], object],
        opponent_clock: float | None = None,
        opponent_increment: float = 0.0,
    ) -> Result:
        """Its move, with the last line and the last count of nodes that it reported."""
        line, nodes = list[Move](), 0

        def hear(thought: Thought) -> None:
            nonlocal line, nodes
            line, nodes = thought.line or line, thought.nodes or nodes
            tell(thought)

        turn = turn_for(request, opponent_clock, opponent_increment, hear)
        move = self._move(request.board, turn)
        line = line if line[:1] == [move] else [move]
        return Result([Line(unsearched(request.board).score, line, 0)], nodes)
