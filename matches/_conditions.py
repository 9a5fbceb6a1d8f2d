"""What a match is played under: its limits, and when a game is cut short."""

import contextlib
import math
import re
from dataclasses import dataclass

from chesscore import pgn
from chesscore.search._door import Limits


@dataclass(frozen=True)
class Control:
    """A clock of `base` seconds, with `increment` a move and renewed every `moves`, or limits for
    each move. Whichever are given all apply."""

    base: float | None = None
    increment: float = 0.0
    moves: int | None = None
    time: float | None = None
    nodes: int | None = None
    depth: int | None = None

    def __post_init__(self) -> None:
        self._limits(self.base, self.moves)
        if not all(math.isfinite(value or 0) for value in (self.base, self.increment, self.time)):
            raise ValueError("times must be finite")
        if (self.base, self.time, self.nodes, self.depth) == (None,) * 4:
            raise ValueError("a side needs a clock, or a limit on time, nodes or depth")

    @classmethod
    def clock(cls, text: str) -> "Control":
        """From seconds like ``60``, ``5+0.05`` or ``40/60``."""
        with contextlib.suppress(ValueError):
            (part,) = pgn.TimeControl.from_pgn(
                re.sub(r"(?<!\d)\.", "0.", "".join(text.split()))
            ).parts
            if not part.delay:
                return cls(float(part.time), float(part.increment), part.moves)
        raise ValueError(f"expected a clock in seconds like 60, 5+0.05 or 40/60, not {text!r}")

    def _limits(self, left: float | None, moves_to_go: int | None) -> Limits:
        """The search's limits with that much on the clock."""
        return Limits(self.depth, self.nodes, self.time, None, left, self.increment, moves_to_go)

    def _pgn_tag(self) -> str:
        """The value of a TimeControl tag."""
        part = pgn.TimeControlPart(self.moves, self.base or 0, self.increment)
        return pgn.TimeControl([] if self.base is None else [part]).pgn()


def checked(control: object) -> Control:
    if not isinstance(control, Control):
        examples = 'Control.clock("5+0.05") or Control(depth=3)'
        raise TypeError(f"control must be a Control, such as {examples}, not {control!r:.60}")
    return control


@dataclass(frozen=True)
class Adjudication:
    """Ends a game when both sides' scores agree for so many moves. None turns a rule off.

    It is won at a lead of `win_score` centipawns. It is drawn within `draw_score` of level from
    move `draw_from` on, or after move `max_moves`.
    """

    win_score: int | None = 700
    win_moves: int = 3
    draw_score: int | None = 10
    draw_moves: int = 8
    draw_from: int = 35
    max_moves: int | None = 250

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and value < (0 if name.startswith("draw_s") else 1):
                raise ValueError(f"{name} is too small: {value}")

    def _decide(self, scores: list[int | None], move_number: int) -> tuple[str, str] | None:
        """A result and its reason, given White's score after each ply."""

        def latest(moves: int) -> list[int]:
            known = [score for score in scores[-2 * moves :] if score is not None]
            return known if len(known) == 2 * moves else []

        won, level = latest(self.win_moves), latest(self.draw_moves)
        if won and self.win_score is not None and max(min(won), -max(won)) >= self.win_score:
            return "1-0" if won[0] > 0 else "0-1", "both sides see it as won"
        may_draw = level and move_number >= self.draw_from
        if may_draw and self.draw_score is not None and max(map(abs, level)) <= self.draw_score:
            return "1/2-1/2", "both sides see it as level"
        if self.max_moves is not None and move_number > self.max_moves:
            return "1/2-1/2", f"{self.max_moves} moves have been played"
        return None
