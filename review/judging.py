"""Each move of a game, judged by the winning chances that it lost."""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

from chesscore import Board, Color, Move
from chesscore._explain.positions import playable_copy
from chesscore._values.score import Cp, PovScore
from chesscore.search._door import Line, Result

# The least share of a point that a move must lose to get each mark, as on Lichess.
MARKS = {"??": 0.15, "?": 0.10, "?!": 0.05}
_LONGEST_LINE = 8

# Without a limit, a game's positions share these.
_GAME_NODES, _GAME_SECONDS, _MOST_NODES = 8_000_000, 4.0, 300_000


class Analyst(Protocol):
    """As a Searcher has them."""

    def clear(self) -> None: ...

    @property
    def search(self) -> Callable[..., Result]: ...


def expected_points(score: PovScore, color: Color) -> float:
    """From 0 to 1, as people score with that lead."""
    return score.pov(color).wdl(model="lichess").expectation()


@dataclass(frozen=True)
class Judgement:
    """One move, by `color`. `score` is of the position after it, and `loss` a share of a point.

    `mark` is ``?!``, ``?``, ``??`` or empty. `best` is the line that the engine prefers.
    """

    move: Move
    color: Color
    score: PovScore
    loss: float
    best: list[Move]

    @property
    def mark(self) -> str:
        """By the loss: 0.05, 0.10 or 0.15 at least."""
        return next((mark for mark, least in MARKS.items() if self.loss >= least), "")


@dataclass(frozen=True)
class Review:
    """The score at the `start` of a game, and a :class:`Judgement` for each of its `moves`."""

    start: PovScore
    moves: list[Judgement]

    def accuracy(self, color: Color) -> float | None:
        """The average of its moves: 100 for no loss, halved by each 0.15. None if it made none."""
        losses = [move.loss for move in self.moves if move.color == color]
        return (
            statistics.fmean(100 * 0.5 ** (loss / MARKS["??"]) for loss in losses)
            if losses
            else None
        )


def _positions_backwards(end: Board) -> Iterator[Board]:
    """What the search learns of a later position helps it with the one before."""
    board = end.copy()
    yield board
    while board.move_stack:
        board.pop()
        yield board


def review(
    end: Board,
    analyst: Analyst,
    time: float | None = None,
    nodes: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Review:
    """Of the moves on a board's stack. Raises ValueError if a position cannot be searched."""
    end = playable_copy(end)
    count, lines, turns = len(end.move_stack) + 1, list[Line](), list[Color]()
    if time is None and nodes is None:
        time, nodes = _GAME_SECONDS / count, max(1, min(_MOST_NODES, _GAME_NODES // count))
    analyst.clear()
    for board in _positions_backwards(end):
        if (
            not lines
            and not board.is_checkmate()
            and (board.is_game_over() or board.is_repetition())
        ):
            lines.append(Line(PovScore(Cp(0), board.turn), [], 0))
        else:
            lines.append(analyst.search(board, time=time, nodes=nodes).lines[0])
        turns.append(board.turn)
        if progress:
            progress(len(lines), count)
    moves = []
    for ply, move in enumerate(end.move_stack, 1):
        before, after, color = lines[-ply], lines[-ply - 1], turns[-ply]
        loss = expected_points(before.score, color) - expected_points(after.score, color)
        loss = 0.0 if before.pv[:1] == [move] else max(0.0, loss)
        moves.append(Judgement(move, color, after.score, loss, before.pv[:_LONGEST_LINE]))
    return Review(lines[-1].score, moves)
