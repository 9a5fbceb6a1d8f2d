"""The options that the UCI engine declares, and the words of a ``go`` command."""

import contextlib
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from chesscore.search._door import MAX_DEPTH, MAX_MATE, Limits

Value = bool | int | float | str


@dataclass(frozen=True)
class Option:
    """A check, a spin between `least` and `most`, a combo of `choices`, or a string.

    UCI has no fractions, so one of those is declared as a string.
    """

    name: str
    default: Value
    least: int = 0
    most: int = 0
    choices: tuple[str, ...] = ()

    def declaration(self) -> str:
        if isinstance(self.default, bool):
            kind = f"check default {str(self.default).lower()}"
        elif isinstance(self.default, int):
            kind = f"spin default {self.default} min {self.least} max {self.most}"
        elif not self.choices:
            kind = f"string default {' '.join(str(self.default).split()) or '<empty>'}"
        else:
            kind = " var ".join([f"combo default {self.default}", *self.choices])
        return f"option name {self.name} type {kind}"

    def parse(self, text: str) -> Value:
        if isinstance(self.default, str) and not self.choices:
            return "" if text == "<empty>" else text
        text = text.lower()
        if isinstance(self.default, bool):
            if text in ("true", "false"):
                return text == "true"
            expected = "true or false"
        elif isinstance(self.default, int):
            if re.fullmatch(r"-?\d{1,18}", text) and self.least <= int(text) <= self.most:
                return int(text)
            expected = f"a number from {self.least} to {self.most}"
        elif isinstance(self.default, float):
            with contextlib.suppress(ValueError):
                return float(text)
            expected = "a number"
        else:
            if text in self.choices:
                return text
            expected = f"one of {', '.join(self.choices)}"
        raise ValueError(f"{self.name} must be {expected}, not {text!r}")


_NUMBERS = "wtime btime winc binc movestogo depth nodes mate movetime perft".split()
_KEYWORDS = {*_NUMBERS, "ponder", "infinite", "searchmoves"}
_UNREADABLE_LIMIT_MS = 1000
_LEAST_SECONDS = 0.001


@dataclass
class Go:
    """A ``go`` command. Times are in milliseconds."""

    numbers: dict[str, int] = field(default_factory=dict)
    flags: set[str] = field(default_factory=set)
    search_moves: list[str] = field(default_factory=list)

    @classmethod
    def parse(cls, words: list[str], complain: Callable[[str], None]) -> "Go":
        """Skips what it cannot read, because even a bad ``go`` must be answered with a move."""
        go, keyword, garbled = cls(), "", False
        for word in words:
            if word in _KEYWORDS:
                keyword = word
                go.flags.add(word)
            elif keyword == "searchmoves":
                go.search_moves.append(word)
            elif keyword in _NUMBERS and re.fullmatch(r"[-+]?\d{1,18}(\.\d*)?", word):
                go.numbers[keyword], keyword = int(word.partition(".")[0]), ""
            else:
                complain(f"go: cannot read {word!r}")
                garbled = True
        for name in _NUMBERS:
            if name in go.flags and name not in go.numbers:
                complain(f"go: {name} needs a number")
                garbled = True
        if garbled and not go.numbers:
            go.numbers["movetime"] = _UNREADABLE_LIMIT_MS
        return go

    def seconds(self, name: str) -> float | None:
        return max(self.numbers[name], 0) / 1000 if name in self.numbers else None

    def limits(self, white: bool, overhead_ms: int) -> Limits:
        def count(name: str, most: int) -> int | None:
            return min(max(self.numbers[name], 1), most) if name in self.numbers else None

        if "infinite" in self.flags:
            return Limits()
        side, other = "wb" if white else "bw"
        clock, time = self.seconds(f"{side}time"), self.seconds("movetime")
        return Limits(
            depth=count("depth", MAX_DEPTH),
            nodes=count("nodes", 2**63),
            time=time and max(time - overhead_ms / 1000, _LEAST_SECONDS),
            mate=count("mate", MAX_MATE),
            clock=self.seconds(f"{other}time") if clock is None else clock,
            increment=self.seconds(f"{side}inc") or 0.0,
            moves_to_go=max(self.numbers.get("movestogo", 0), 0) or None,
            overhead=overhead_ms / 1000,
        )
