"""What the UCI and XBoard sessions share. A session is a protocol with no I/O.

Each of its commands is a generator. It yields lines to send and the events below, and is sent what
it listens for.
"""

import abc
import enum
import logging
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias, TypeVar

from chesscore import Board, Move
from chesscore.engine._types import (
    BestMove,
    ConfigMapping,
    ConfigValue,
    EngineError,
    Info,
    InfoDict,
    Limit,
    Opponent,
    Option,
    PlayResult,
    UciOptionMap,
)

LOGGER = logging.getLogger("chess.engine")  # python-chess's name, which programs configure
MAX_OPTIONS = 10_000

T = TypeVar("T")


class Cue(enum.Enum):
    LISTEN = enum.auto()  # yielded; the answer is a line, or one of the next three
    STOP = enum.auto()  # the caller wants the search ended
    ALARM = enum.auto()
    SILENCE = enum.auto()  # the engine has said nothing for a whole timeout, with nothing due
    BEGUN = enum.auto()  # yielded: the search is under way, and may be stopped
    ASKED = enum.auto()  # yielded: the engine has hung unless it now says something


class Due(NamedTuple):
    """The engine has hung unless the command ends within this time and the timeout."""

    seconds: float | None


class Alarm(NamedTuple):
    """Asks for ALARM after this time, or with None takes that back."""

    seconds: float | None


class Update(NamedTuple):
    info: InfoDict


Steps: TypeAlias = Generator[str | Cue | Due | Alarm | Update, Any, T]


@dataclass
class Query:
    """What a search is asked. Its board is a private copy."""

    board: Board
    limit: Limit | None
    game: object
    info: Info
    root_moves: Iterable[Move] | None
    options: ConfigMapping

    def __post_init__(self) -> None:
        if not hasattr(self.board, "move_stack"):
            raise TypeError(f"expected a Board, not {type(self.board).__name__}")
        self.board, self.options = self.board.copy(), dict(self.options)
        if self.root_moves is not None:
            self.root_moves = list(self.root_moves)

    @property
    def seconds(self) -> float | None:
        """The longest that the search may take."""
        if self.limit is None:
            return None
        clock = self.limit.clock(self.board.turn)
        return min((time for time in (self.limit.time, clock) if time is not None), default=None)


class Session(abc.ABC):
    """`config` has the options as the engine has them, and `target_config` as they should last."""

    def __init__(self) -> None:
        self.id: dict[str, str] = {}
        self.options = UciOptionMap[Option]()
        self.config = UciOptionMap[ConfigValue]()
        self.target_config = UciOptionMap[ConfigValue]()
        self.game: object = None
        self.first_game = True

    def declare(self, option: Option) -> None:
        if option.name and len(self.options) < MAX_OPTIONS:
            self.options[option.name] = option
            if option.default is not None:
                self.config[option.name] = option.default
                if not option.is_managed():
                    self.target_config[option.name] = option.default

    def checked(self, options: ConfigMapping) -> UciOptionMap[ConfigValue]:
        """Raises EngineError, before any is set, if one of the options does not fit."""
        for name in options:
            if name not in self.options:
                raise EngineError(f"the engine has no option {name!r}; it has {list(self.options)}")
            if self.options[name].is_managed():
                raise EngineError(f"{name} is set automatically, and cannot be configured")
        return UciOptionMap((name, self.options[name].parse(options[name])) for name in options)

    def set_options(self, values: ConfigMapping) -> Steps[None]:
        """Sends those that the engine has, and that differ from what it was last told."""
        for name, value in values.items():
            if name in self.options and (value is None or value != self.config.get(name)):
                yield from self.set_option(self.options[name], value)
                if value is not None:
                    self.config[name] = value

    def configure(self, options: ConfigMapping) -> Steps[None]:
        values = self.checked(options)
        yield from self.settle()
        yield from self.set_options(values)
        self.target_config.update({k: v for k, v in values.items() if v is not None})

    def ping(self) -> Steps[None]:
        yield from self.settle()
        yield from self._ready()

    def overhear(self, line: str) -> None:  # noqa: B027
        """Takes a line that no command was listening for."""

    @abc.abstractmethod
    def set_option(self, option: Option, value: ConfigValue) -> Steps[None]: ...

    @abc.abstractmethod
    def settle(self) -> Steps[None]:
        """Ends any pondering."""

    @abc.abstractmethod
    def initialize(self) -> Steps[None]: ...

    @abc.abstractmethod
    def _ready(self) -> Steps[object]:
        """Waits until the engine has obeyed all so far."""

    @abc.abstractmethod
    def opponent_options(self, opponent: Opponent | None, rating: int | None) -> ConfigMapping: ...

    @abc.abstractmethod
    def new_game(self, game: object, board: Board | None = None) -> Steps[None]: ...

    @abc.abstractmethod
    def play(
        self, query: Query, ponder: bool, draw_offered: bool, opponent: Opponent | None
    ) -> Steps[PlayResult]: ...

    @abc.abstractmethod
    def analyse(self, query: Query, multipv: int | None) -> Steps[BestMove]: ...

    @abc.abstractmethod
    def end_game(
        self, board: Board, winner: bool | None, ending: str | None, is_complete: bool
    ) -> Steps[None]: ...
