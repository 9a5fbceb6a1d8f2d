"""A user's own player behind the UCI protocol: its name, its options and its moves."""

import ast
import contextlib
import inspect
from typing import Any, Protocol, TypeAlias

from chesscore import Board, IllegalMoveError, Move, explain_move
from chesscore._values.errors import type_name
from chesscore.search._door import Turn
from chesscore.search._uci.options import Option, Value

# A match reads this, so that it can warn of a limit that would make no difference.
TAKES_NO_TURN = Option("UCI_EngineAbout", "A Python bot that is not told its limits")
_WIDEST_SPIN = 2**31 - 1


class _TakesBoard(Protocol):
    def choose(self, board: Board, /) -> Move | None: ...


class _TakesTurn(Protocol):
    def choose(self, board: Board, /, turn: Turn) -> Move | None: ...


Chooser: TypeAlias = _TakesBoard | _TakesTurn | type[_TakesBoard] | type[_TakesTurn]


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
        widest = max(_WIDEST_SPIN, abs(default))
        return Option(parameter.name, default, -widest, widest)
    return Option(parameter.name, default if isinstance(default, bool | float | str) else "")


def failure_text(error: BaseException) -> str:
    """Why there is no move, in the form that a match knows from any other ``info string``."""
    return f"{type(error).__name__}: {str(error).strip() or 'no reason was given'}"


class Bot:
    """From an object with ``choose``, or a class of them."""

    def __init__(self, given: Chooser) -> None:
        self._class = given if isinstance(given, type) else None
        self._keywords = {
            one.name: one
            for one in (_parameters(given) if self._class else [])
            if one.kind != one.POSITIONAL_ONLY
        }
        self._settings: dict[str, Any] = {}
        self._player: Any = None if self._class else given
        self.options = list(map(_option_for, self._keywords.values()))
        if all(one.default is not one.empty for one in self._keywords.values()):
            self.prepare()
        known: Any = given if self._player is None else self._player
        name = getattr(known, "name", None) or getattr(given, "__name__", type(given).__name__)
        self.name = str(name)
        if not _turn_parameter(known.choose, skipped=self._player is None):
            self.options.append(TAKES_NO_TURN)

    def set(self, option: str, value: Value) -> None:
        """The player is made again when it is next needed."""
        for name, parameter in self._keywords.items():
            if name.lower() == option.lower():
                is_text = isinstance(parameter.default, str) or parameter.annotation in (str, "str")
                self._settings[name], self._player = value, None
                if isinstance(value, str) and not is_text:
                    with contextlib.suppress(ValueError, SyntaxError):  # then it is meant as text
                        self._settings[name] = ast.literal_eval(value or "None")

    def prepare(self) -> None:
        if self._class and self._player is None:
            self._player = self._class(**self._settings)

    def move(self, board: Board, turn: Turn) -> Move:
        """Raises whatever the player does."""
        self.prepare()
        choose = self._player.choose
        if (parameter := _turn_parameter(choose)) is None:
            move = choose(board.copy())
        elif parameter.kind == parameter.POSITIONAL_ONLY:
            move = choose(board.copy(), turn)
        else:
            move = choose(board.copy(), **{parameter.name: turn})
        if not isinstance(move, Move):
            kind = f"of type {type_name(move)}, not chesscore.Move"
            raise IllegalMoveError(f"the player chose {move!r:.100}, which is {kind}")
        if not board.is_legal(move):
            why = explain_move(board, move)
            raise IllegalMoveError(f"the player chose {move}, which is not a legal move: {why}")
        return board.parse_uci(move.uci())
