"""What is asked of one search, and how its time is spent."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Self

from chesscore import Board, IllegalMoveError, Move
from chesscore._explain.positions import playable_copy
from chesscore._machine.ranges import check_range
from chesscore.search._alphabeta.stopper import Stopper
from chesscore.search._alphabeta.worker import MAX_DEPTH
from chesscore.search._result import Result
from chesscore.syzygy import TBPIECES, Tablebase

MAX_MATE = MAX_DEPTH // 2
DEFAULT_OVERHEAD = 0.01

_MOVES_AHEAD = 22  # how many more moves a clock is assumed to have to last
_INCREMENT_SHARE = 0.75
_INCREMENTS_IN_HAND = 20  # with less than this on the clock, the increment is partly saved
_OVERRUN = 4  # how far one hard iteration may exceed the plan


@dataclass(frozen=True)
class Limits:
    """A search ends at the first limit that it reaches. Times are in seconds."""

    depth: int | None = None
    nodes: int | None = None
    time: float | None = None
    mate: int | None = None
    clock: float | None = None
    increment: float = 0.0
    moves_to_go: int | None = None
    overhead: float = DEFAULT_OVERHEAD

    def __post_init__(self) -> None:
        ceilings = {"depth": MAX_DEPTH, "mate": MAX_MATE, "nodes": 2**63, "moves_to_go": 2**63}
        for name, most in ceilings.items():
            if (value := getattr(self, name)) is not None:
                check_range(name, value, 1, most)
        for name in ("time", "clock", "increment"):
            value = getattr(self, name)
            if value is not None and not value >= 0:
                raise ValueError(f"{name} must be a number of seconds, not {value}")

    @property
    def is_finite(self) -> bool:
        return (self.depth, self.nodes, self.time, self.mate, self.clock) != (None,) * 5

    def plan(self) -> tuple[float, float]:
        """The seconds that the move should typically take, and the most that it may."""
        longest = math.inf if self.time is None else self.time
        if self.clock is None:
            return math.inf, longest
        usable = max(0.0, self.clock - self.overhead)
        moves = min(self.moves_to_go or _MOVES_AHEAD, _MOVES_AHEAD + 10)
        increment = min(self.increment, usable / _INCREMENTS_IN_HAND)
        typical = usable / moves + _INCREMENT_SHARE * increment
        return typical, min(longest, _OVERRUN * typical, usable * (0.8 if moves == 1 else 0.4))


@dataclass(frozen=True)
class TablebaseUse:
    """Positions of at most `men` are looked up. Without the fifty-move rule, cursed wins count.

    The largest tables in use are only consulted where at least `depth` is left to search.
    """

    tables: Tablebase | None = None
    men: int = TBPIECES
    fifty_move_rule: bool = True
    depth: int = 1

    def __post_init__(self) -> None:
        check_range("syzygy_probe_limit", self.men, 0, TBPIECES)


class Request:
    """One search: a private copy of the position, its limits, and the means to stop it."""

    def __init__(
        self,
        board: Board,
        limits: Limits,
        *,
        multipv: int = 1,
        root_moves: Iterable[Move] | None = None,
        callback: Callable[[Result], object] | None = None,
    ) -> None:
        self.started = time.perf_counter()
        self.board = playable_copy(board)
        self.limits = limits
        self.callback = callback
        self.tablebase: TablebaseUse | None = None  # in place of the searcher's own
        check_range("multipv", multipv)
        self.moves = list(self.board.legal_moves)
        if root_moves is not None:
            self.moves = list(dict.fromkeys(map(self._as_generated, root_moves)))
            if not self.moves and self.board.legal_moves:
                raise ValueError("root_moves is empty")
        self.multipv = min(multipv, len(self.moves))
        self.stopper = Stopper(limits.nodes)
        self._clock_started = self._typical = math.inf
        self._is_cancelled = False

    def _as_generated(self, move: Move) -> Move:
        if not self.board.is_legal(move):
            raise IllegalMoveError(f"root move {move} is not legal in {self.board.fen()}")
        return self.board.parse_uci(move.uci())

    def stop(self) -> None:
        self._is_cancelled = True
        self.stopper.stop()

    def renewed(self) -> Self:
        """For another try after a search that failed, in what is left of the time."""
        self.stopper = Stopper(self.limits.nodes)
        if self._clock_started != math.inf:
            self.stopper.stop_after(self.limits.plan()[1] - self.on_the_clock)
        if self._is_cancelled:
            self.stopper.stop()
        return self

    def restrict(self, depth: int | None, nodes: int | None) -> None:
        """Adds limits before the search starts."""
        if depth is not None:
            self.limits = replace(self.limits, depth=min(depth, self.limits.depth or depth))
        if nodes is not None:
            self.stopper.stop_at(nodes)

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self.started

    @property
    def on_the_clock(self) -> float:
        """The seconds since `start_clock`; far below 0 before it."""
        return time.perf_counter() - self._clock_started

    def start_clock(self) -> Self:
        """Time limits count from here. Pondering calls it late."""
        self._typical, longest = self.limits.plan()
        self._clock_started = time.perf_counter()
        self.stopper.stop_after(longest)
        return self

    def has_spent(self, share: float) -> bool:
        """Whether that share of a typical move's time is gone. Only a clock has such a time."""
        if self._typical == math.inf:
            return False
        return self.on_the_clock >= share * self._typical

    def report(self, result: Result) -> None:
        if self.callback:
            self.callback(result)
