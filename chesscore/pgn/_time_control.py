"""The TimeControl tag."""

import enum
from dataclasses import dataclass, field
from typing import Self

from chesscore.pgn._reader.tag_values import read_periods


def _seconds(value: float) -> str:
    return f"{value:f}".rstrip("0").rstrip(".")


class TimeControlType(enum.Enum):
    """How fast a game is, as python-chess 1.11 tells it."""

    UNKNOWN = 0
    UNLIMITED = 1
    STANDARD = 2
    RAPID = 3
    BLITZ = 4
    BULLET = 5


@dataclass
class TimeControlPart:
    """`time` seconds for `moves` moves, or for all the rest, with an increment or a delay."""

    moves: int | None = None
    time: float = 0
    increment: float = 0
    delay: float = 0


@dataclass
class TimeControl:
    """The periods of a time control, such as ``40/7200:3600+30``. No parts means no limit."""

    parts: list[TimeControlPart] = field(default_factory=list)
    # Only `parse_time_control` fills it in.
    type: TimeControlType = field(default=TimeControlType.UNKNOWN, repr=False, compare=False)

    @classmethod
    def from_pgn(cls, pgn: str) -> Self:
        """Parses a tag's value. Raises ValueError, also for ``?``."""
        if not (periods := read_periods(pgn)) and pgn != "-":
            raise ValueError(f"invalid time control: {pgn!r}")
        control = cls()
        for moves, time, increment, delay in periods:
            time = int(time) if time.is_integer() else time
            control.parts.append(TimeControlPart(moves, time, increment or 0, delay or 0))
        control._check()
        return control

    def _check(self) -> None:
        if any(part.moves is None for part in self.parts[:-1]):
            raise ValueError("only the last part of a time control can be sudden death")
        if any(part.increment and part.delay for part in self.parts):
            raise ValueError("a part of a time control cannot have both an increment and a delay")

    def pgn(self) -> str:
        """The tag's value. Raises ValueError for a control that PGN cannot express."""
        self._check()
        texts = []
        for part in self.parts:
            text = (f"{part.moves}/" if part.moves else "") + _seconds(part.time)
            if extra := part.increment or part.delay:
                text += f"+{_seconds(extra)}" + ("d" if part.delay else "")
            texts.append(text)
        return ":".join(texts) or "-"

    def __str__(self) -> str:
        return self.pgn()


def parse_time_control(time_control: str) -> TimeControl:
    """Parses a tag's value as python-chess 1.11 does: with a `type`, and 0 moves for the rest."""
    if time_control in ("", "?"):
        return TimeControl()
    parts = TimeControl.from_pgn(time_control).parts
    if not parts:
        return TimeControl([], TimeControlType.UNLIMITED)
    for part in parts:
        part.moves = part.moves or 0
    sixty_moves = parts[0].time + 60 * parts[0].increment
    speed = sum(sixty_moves < limit for limit in (180, 900, 3600))
    return TimeControl(parts, TimeControlType(TimeControlType.STANDARD.value + speed))
