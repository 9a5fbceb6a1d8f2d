"""What a bot is told when it is asked for a move."""

import math
import operator
from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

from chesscore import Board, IllegalMoveError, Move
from chesscore._values.score import Cp, PovScore, Score
from chesscore.search._request import Limits, Request


class Thought(NamedTuple):
    score: Score | None  # for the mover
    depth: int | None
    nodes: int | None
    line: list[Move]


class BotRequest(Request):
    """A bot does not pace itself between iterations, so its deadline is the typical time."""

    def start_clock(self) -> Self:
        self.stopper.stop_after(min(self.limits.plan()))
        return super().start_clock()


class Turn:
    """The second argument of a bot's ``choose(board, turn)``. Make one yourself to test a bot.

    `depth` and `nodes` are the limits, and `time` is the seconds to spend: a fitting share of the
    clock, if there is one. `clock`, `increment` and `moves_to_go` are the mover's, and
    `opponent_clock` and `opponent_increment` the other side's. What does not apply is None.
    `is_infinite` says that there is no limit, so that only `stopped` ends the turn.
    `root_moves` lists the moves to choose from: the legal ones, unless the GUI has named some.
    """

    def __init__(
        self,
        board: Board,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
        clock: float | None = None,
        increment: float = 0.0,
        moves_to_go: int | None = None,
        opponent_clock: float | None = None,
        opponent_increment: float = 0.0,
        root_moves: Iterable[Move] | None = None,
    ) -> None:
        limits = Limits(depth, nodes, time, None, clock, increment, moves_to_go)
        request = BotRequest(board, limits, root_moves=root_moves)
        self._begin(request.start_clock(), opponent_clock, opponent_increment, None)

    def _begin(
        self,
        request: Request,
        opponent_clock: float | None,
        opponent_increment: float,
        tell: Callable[[Thought], object] | None,
    ) -> None:
        limits, seconds = request.limits, min(request.limits.plan())
        self._request, self._stopper, self._tell = request, request.stopper, tell
        self.root_moves = list(request.moves)
        self.depth = limits.depth or (limits.mate and 2 * limits.mate - 1)
        self.nodes, self.time = limits.nodes, None if seconds == math.inf else seconds
        self.clock, self.increment = limits.clock, limits.increment
        self.moves_to_go, self.is_infinite = limits.moves_to_go, not limits.is_finite
        self.opponent_clock, self.opponent_increment = opponent_clock, opponent_increment

    @property
    def stopped(self) -> bool:
        """Whether it is time to answer: `time` has passed, or the GUI has said ``stop``."""
        return self._stopper.is_due

    def report(
        self,
        score: float | Score | PovScore | None = None,
        depth: int | None = None,
        line: Iterable[Move] = (),
        nodes: int | None = None,
    ) -> None:
        """Tells the GUI or the match how the search is going. A number is the mover's centipawns.

        Raises IllegalMoveError if the line cannot be played.
        """
        board = self._request.board.copy(stack=False)
        if isinstance(score, PovScore):
            score = score.pov(board.turn)
        elif score is not None and not isinstance(score, Score):
            if math.isnan(score):
                raise ValueError("the score to report is NaN")
            score = Cp(round(max(-30_000, min(30_000, score))))
        moves = list(line) if isinstance(line, Iterable) else None
        if moves is None or not all(hasattr(move, "uci") for move in moves):
            raise TypeError(f"the line to report must be a list of moves, not {line!r:.60}")
        try:
            moves = [board.push_uci(move.uci()) for move in moves]
        except IllegalMoveError as error:
            raise IllegalMoveError(f"the line to report cannot be played: {error}") from None
        depth, nodes = (None if n is None else max(0, operator.index(n)) for n in (depth, nodes))
        if self._tell:
            self._tell(Thought(score, depth, nodes, moves))


def turn_for(
    request: Request, clock: float | None, increment: float, tell: Callable[[Thought], object]
) -> Turn:
    """For a `BotRequest`. `clock` and `increment` are the opponent's."""
    turn = Turn.__new__(Turn)
    turn._begin(request, clock, increment, tell)
    return turn
