"""Each move of a game, judged from the scores around it by Lichess's rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from chesscore import Board, Color, Move
from chesscore._values.score import Cp, Mate, PovScore, Score
from chesscore._values.win_rates import lichess_lead
from chesscore.search._door import Result
from chesscore.search._review.accuracy import (
    Accuracy,
    expected_points,
    mean_accuracy,
    move_accuracies,
)

# The least share of a point that a move must lose to get each mark.
MARKS = {"??": 0.15, "?": 0.10, "?!": 0.05}
MARK_NAMES = {"??": "Blunder", "?": "Mistake", "?!": "Inaccuracy"}
ALLOWS_MATE, LOSES_MATE = "It allows a forced mate.", "It loses a forced mate."
LONGEST_LINE = 8

# A mate that is allowed or lost matters less where the game stays decided by this many centipawns.
_EXCUSES = {"?!": 1000, "?": 701}


class Analyst(Protocol):
    """As a Searcher has them."""

    def clear(self) -> None: ...

    @property
    def search(self) -> Callable[..., Result]: ...


def _mate_fault(before: Score, after: Score) -> str:
    if after.is_mate() and after < Cp(0):
        return "" if before.is_mate() and before < Cp(0) else ALLOWS_MATE
    return LOSES_MATE if before.is_mate() and before > Cp(0) and not after.is_mate() else ""


@dataclass(frozen=True)
class Judgement:
    """One move, by `color`, which took the score from `before` to `score`.

    `loss` is the share of a point that it cost, and `best` the line that the engine prefers. A
    score that is not known is None, and the move then has no mark. Nor has a null move.
    """

    move: Move
    color: Color
    score: PovScore | None
    loss: float
    best: list[Move]
    before: PovScore | None = None

    @property
    def _fault(self) -> str:
        if not (self.move and self.before and self.score) or self.best[:1] == [self.move]:
            return ""
        return _mate_fault(self.before.pov(self.color), self.score.pov(self.color))

    @cached_property
    def mark(self) -> str:
        """``?!``, ``?``, ``??`` or empty."""
        if self.before and self.score and self._fault:
            lead = self.score.pov(self.color).score() or -(self.before.pov(self.color).score() or 0)
            return next((mark for mark, least in _EXCUSES.items() if lead >= least), "??")
        return next((mark for mark, least in MARKS.items() if self.loss >= least), "")

    @property
    def verdict(self) -> str:
        """The mark in words, such as ``Mistake. It allows a forced mate.``"""
        return self.mark and f"{MARK_NAMES[self.mark]}. {self._fault}".rstrip()


def judge(
    move: Move, color: Color, before: PovScore | None, after: PovScore | None, best: list[Move]
) -> Judgement:
    loss = 0.0
    if move and before and after and best[:1] != [move]:
        first, second = before.pov(color).score(), after.pov(color).score()
        if first is None or second is None:
            is_fault = _mate_fault(before.pov(color), after.pov(color))
            loss = expected_points(before, color) - expected_points(after, color) if is_fault else 0
        else:
            loss = (lichess_lead(first) - lichess_lead(second)) / 2  # Lichess caps no lead here
    return Judgement(move, color, after, max(0.0, loss), best[:LONGEST_LINE], before)


@dataclass(frozen=True)
class Review:
    """The score at the `start` of a game, and a :class:`Judgement` for each of its `moves`."""

    start: PovScore | None
    moves: list[Judgement]

    @property
    def scores(self) -> list[PovScore | None]:
        """Of each position, from the start."""
        return [self.start, *(move.score for move in self.moves)]

    @property
    def is_whole(self) -> bool:
        """Whether every position has a score."""
        return all(self.scores)

    @cached_property
    def accuracies(self) -> list[Accuracy | None]:
        """For each move. A null move has none, since nobody played it."""
        pairs = zip(self.moves, move_accuracies(self.scores), strict=True)
        return [accuracy if one.move else None for one, accuracy in pairs]

    def accuracy(self, color: Color) -> float | None:
        """Lichess's measure of a side's play, from 0 to 100. None if no move of its is judged."""
        pairs = zip(self.moves, self.accuracies, strict=True)
        return mean_accuracy(one for move, one in pairs if move.color == color)

    def worst(self, color: Color | None = None) -> int | None:
        """The index in `moves` of the worst marked move, by that side or by either; or None."""
        marked = [n for n, move in enumerate(self.moves) if move.mark and color != (not move.color)]
        return max(marked, key=lambda n: gravity(self.moves[n]), default=None)


def gravity(move: Judgement) -> tuple[float, float]:
    """Puts marked moves in order, the worst last."""
    return MARKS[move.mark], move.loss


def judge_game(
    end: Board, scores: Sequence[PovScore | None], lines: Sequence[list[Move]]
) -> Review:
    """The moves on a board's stack, from each position's score and each move's best line."""
    moves = end.move_stack
    first = end.turn ^ (len(moves) % 2 == 1)
    return Review(
        scores[0],
        [
            judge(move, first ^ (ply % 2 == 1), scores[ply], scores[ply + 1], lines[ply])
            for ply, move in enumerate(moves)
        ],
    )


def to_record(review: Review) -> dict[str, list[Any]]:
    """As JSON, which journals store. A score is the mover's: centipawns, or a mate as ``#-2``."""
    relative = [score and score.relative for score in review.scores]
    return {
        "scores": [
            one and (f"#{one.mate()}" if one.is_mate() else one.score()) for one in relative
        ],
        "lines": [" ".join(move.uci() for move in one.best) for one in review.moves],
    }


def from_record(end: Board, record: object) -> Review:
    """Raises ValueError unless it is a record for the moves on the board's stack."""
    match record:
        case {"scores": list(values), "lines": list(texts)} if (
            len(values) - 1 == len(texts) == len(end.move_stack)
        ):
            board, scores, lines = end.root(), list[PovScore | None](), []
        case _:
            raise ValueError("the review is not one of this game")
    for ply, value in enumerate(values):
        if isinstance(value, str) and value.startswith("#"):
            scores.append(PovScore(Mate(int(value[1:])), board.turn))
        elif value is None or (isinstance(value, int) and abs(value) < 1 << 39):
            scores.append(None if value is None else PovScore(Cp(value), board.turn))
        else:
            raise ValueError(f"the review has {value!r:.40} for a score")
        if ply < len(texts):
            trial = board.copy(stack=False)
            lines.append([trial.push_uci(word) for word in str(texts[ply]).split()[:LONGEST_LINE]])
            board.push(end.move_stack[ply])
    return judge_game(end, scores, lines)
