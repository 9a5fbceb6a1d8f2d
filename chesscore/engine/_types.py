"""What is sent to engines and what comes back."""

import enum
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field, fields
from typing import Self, TypeAlias, TypedDict, TypeVar

from chesscore import Move
from chesscore._values.score import PovScore, PovWdl

ConfigValue: TypeAlias = str | int | bool | None
ConfigMapping: TypeAlias = Mapping[str, ConfigValue]
Value = TypeVar("Value")

MANAGED_OPTIONS = ["uci_chess960", "uci_variant", "multipv", "ponder"]
_SWITCHES = {
    **dict.fromkeys(["true", "on", "yes", "1"], True),
    **dict.fromkeys(["false", "off", "no", "0", ""], False),
}


class EngineError(RuntimeError):
    """The engine misbehaved, or was asked for something that it cannot do."""


class EngineTerminatedError(EngineError):
    """The engine's process has ended."""


class AnalysisComplete(Exception):
    """The analysis is over, and all its information has been read."""


@dataclass(frozen=True)
class Option:
    """An option that the engine declared."""

    name: str
    type: str
    default: ConfigValue
    min: int | None
    max: int | None
    var: list[str] | None

    def is_managed(self) -> bool:
        """Whether the client sets it by itself, as it does those in `MANAGED_OPTIONS`."""
        return self.name.lower() in MANAGED_OPTIONS

    def parse(self, value: ConfigValue) -> ConfigValue:
        """The value as this option's type. Raises EngineError if it does not fit."""
        if self.type == "check":
            return self._parse_switch(value)
        if self.type in ("button", "reset", "save"):
            return None
        if self.type in ("spin", "slider"):
            return self._parse_number(value)
        text = "" if value is None else str(value)
        if self.type == "combo" and text not in (self.var or []):
            alike = [choice for choice in self.var or [] if choice.lower() == text.lower()]
            if not alike:
                raise EngineError(f"option {self.name!r} must be one of {self.var}, not {text!r}")
            return alike[0]
        if text.splitlines() not in ([], [text]) or "\0" in text:
            raise EngineError(f"option {self.name!r} cannot hold a line break: {text!r}")
        return text

    def _parse_switch(self, value: ConfigValue) -> bool:
        if not isinstance(value, str):
            return bool(value)
        if (word := value.strip().lower()) not in _SWITCHES:
            raise EngineError(f"option {self.name!r} must be true or false, not {value!r}")
        return _SWITCHES[word]

    def _parse_number(self, value: ConfigValue) -> int:
        try:
            number = int(value)  # type: ignore[arg-type]
        except (TypeError, ValueError, OverflowError):
            raise EngineError(
                f"option {self.name!r} must be a whole number, not {value!r}"
            ) from None
        if (self.min is not None and number < self.min) or (
            self.max is not None and number > self.max
        ):
            raise EngineError(
                f"option {self.name!r} must be {self.min} to {self.max}, not {number}"
            )
        return number


class UciOptionMap(MutableMapping[str, Value]):
    """A dict whose keys ignore case."""

    def __init__(self, data: Iterable[tuple[str, Value]] | None = None, **kwargs: Value) -> None:
        self._items: dict[str, tuple[str, Value]] = {}
        self.update(data or (), **kwargs)

    def __getitem__(self, key: str) -> Value:
        return self._items[key.lower()][1]

    def __setitem__(self, key: str, value: Value) -> None:
        self._items[key.lower()] = key, value

    def __delitem__(self, key: str) -> None:
        del self._items[key.lower()]

    def __iter__(self) -> Iterator[str]:
        return (key for key, _ in self._items.values())

    def __len__(self) -> int:
        return len(self._items)

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and key.lower() in self._items

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return len(self) == len(other) and all(k in self and self[k] == v for k, v in other.items())

    def copy(self) -> Self:
        """An independent copy."""
        return type(self)(self.items())

    __copy__ = copy

    def __repr__(self) -> str:
        return f"{type(self).__name__}({dict(self)!r})"


@dataclass(repr=False)
class Limit:
    """When a search should end. Times are in seconds."""

    time: float | None = None
    depth: int | None = None
    nodes: int | None = None
    mate: int | None = None
    white_clock: float | None = None
    black_clock: float | None = None
    white_inc: float | None = None
    black_inc: float | None = None
    remaining_moves: int | None = None
    clock_id: object = None

    def clock(self, color: bool) -> float | None:
        """That side's time left."""
        return self.white_clock if color else self.black_clock

    def inc(self, color: bool) -> float | None:
        """That side's increment."""
        return self.white_inc if color else self.black_inc

    def __repr__(self) -> str:
        given = [(one.name, getattr(self, one.name)) for one in fields(self)]
        return f"Limit({', '.join(f'{k}={v!r}' for k, v in given if v is not None)})"


class InfoDict(TypedDict, total=False):
    """What an engine has said about its search. `time` is in seconds."""

    score: PovScore
    pv: list[Move]
    depth: int
    seldepth: int
    time: float
    nodes: int
    nps: int
    tbhits: int
    multipv: int
    currmove: Move
    currmovenumber: int
    hashfull: int
    cpuload: int
    movesleft: int
    refutation: dict[Move, list[Move]]
    currline: dict[int, list[Move]]
    ebf: float
    wdl: PovWdl
    string: str
    lowerbound: bool
    upperbound: bool


def merge_info(known: InfoDict, update: InfoDict) -> None:
    """A score replaces its bounds, and the lines in `refutation` and `currline` add up."""
    if "score" in update:
        known.pop("lowerbound", None)
        known.pop("upperbound", None)
    refutations, lines = known.get("refutation"), known.get("currline")
    known.update(update)
    if refutations and "refutation" in update:
        known["refutation"] = refutations | update["refutation"]
    if lines and "currline" in update:
        known["currline"] = lines | update["currline"]


class Info(enum.IntFlag):
    """Which parts of an engine's information to parse."""

    NONE = 0
    BASIC = 1
    SCORE = 2
    PV = 4
    REFUTATION = 8
    CURRLINE = 16
    ALL = 31


@dataclass
class BestMove:
    """The move that a search chose, or None, and the reply that it expects."""

    move: Move | None
    ponder: Move | None


@dataclass
class PlayResult(BestMove):
    """What :meth:`Protocol.play` returns. Only XBoard engines offer a draw or resign."""

    info: InfoDict = field(default_factory=InfoDict)
    draw_offered: bool = field(default=False, kw_only=True)
    resigned: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        self.info = self.info or {}  # bots that are their own engine pass None


@dataclass
class Opponent:
    """Whom the engine is playing."""

    name: str | None
    title: str | None
    rating: int | None
    is_engine: bool | None
