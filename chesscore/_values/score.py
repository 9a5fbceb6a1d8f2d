"""Scores, in centipawns or moves to mate, under python-chess's names."""

import abc
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar, overload

from chesscore._values.pickling import set_dataclass_state
from chesscore._values.win_rates import lichess_wins, stockfish_wins


@dataclass(frozen=True)
class Wdl:
    """Wins, draws and losses, usually out of a thousand."""

    wins: int
    draws: int
    losses: int

    __setstate__ = set_dataclass_state

    def total(self) -> int:
        """The number of games."""
        return self.wins + self.draws + self.losses

    def winning_chance(self) -> float:
        """The share of wins."""
        return self.wins / self.total()

    def drawing_chance(self) -> float:
        """The share of draws."""
        return self.draws / self.total()

    def losing_chance(self) -> float:
        """The share of losses."""
        return self.losses / self.total()

    def expectation(self) -> float:
        """The points expected from a game."""
        return (self.wins + self.draws / 2) / self.total()

    def __bool__(self) -> bool:
        return self.total() > 0

    def __iter__(self) -> Iterator[int]:  # in python-chess 1 it acts as a tuple
        return iter((self.wins, self.draws, self.losses))

    def __reversed__(self) -> Iterator[int]:
        return iter(-self)

    def __pos__(self) -> "Wdl":
        return self

    def __neg__(self) -> "Wdl":
        return Wdl(self.losses, self.draws, self.wins)


@functools.total_ordering
class Score(abc.ABC):
    """`Cp`, `Mate` or `MateGiven`. Higher is better, and negating gives the other side's view."""

    __setstate__ = set_dataclass_state

    @abc.abstractmethod
    def _rank(self) -> tuple[int, int]:
        """Being mated, centipawns or mating; then the order within that class."""

    @abc.abstractmethod
    def __neg__(self) -> "Score": ...

    def mate(self) -> int | None:
        """The moves to mate, negative when being mated; None for centipawns."""
        kind, order = self._rank()
        return -order if kind else None

    def is_mate(self) -> bool:
        """Whether this is a mate score."""
        return self.mate() is not None

    @overload
    def score(self, *, mate_score: int) -> int: ...
    @overload
    def score(self, *, mate_score: None = None) -> int | None: ...
    def score(self, *, mate_score: int | None = None) -> int | None:
        """The centipawns. A mate gives None, or `mate_score` less the number of moves."""
        kind, order = self._rank()
        if not kind:
            return order
        return None if mate_score is None else kind * mate_score + order

    def wdl(self, *, model: str = "sf", ply: int = 30, material: int = 58) -> Wdl:
        """The expected results of a thousand games.

        ``lichess`` is that site's curve, which has no draws. ``sf12`` to ``sf19`` are those of
        Stockfish's releases, and ``sf`` the latest. Those up to ``sf16.1`` depend on `ply`, and the
        later ones on `material`, in pawns for both sides.
        """
        if model != "lichess" and not model.startswith("sf"):
            raise ValueError(f"the model must be 'lichess' or like 'sf', not {model!r}")
        kind, order = self._rank()
        if model == "lichess":
            mating = kind * 100 * (21 - min(10, abs(order)))
            wins = lichess_wins(mating or max(-1000, min(1000, order)))
            return Wdl(wins, 0, 1000 - wins)
        lead = 10_000 * kind or order
        wins, losses = (stockfish_wins(model, side, ply, material) for side in (lead, -lead))
        return Wdl(wins, 1000 - wins - losses, losses)

    def __pos__(self) -> "Score":
        return self

    def __abs__(self) -> "Score":
        return max(self, -self)

    def __eq__(self, other: object) -> bool:
        return self._rank() == other._rank() if isinstance(other, Score) else NotImplemented

    def __lt__(self, other: "Score") -> bool:
        return self._rank() < other._rank() if isinstance(other, Score) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._rank())


@dataclass(frozen=True, eq=False, repr=False)
class Cp(Score):
    """A score in hundredths of a pawn."""

    cp: int

    def _rank(self) -> tuple[int, int]:
        return 0, self.cp

    def __neg__(self) -> "Cp":
        return Cp(-self.cp)

    def __str__(self) -> str:
        return f"{self.cp:+d}" if self.cp else "0"

    def __repr__(self) -> str:
        return f"Cp({self})"


@dataclass(frozen=True, eq=False, repr=False)
class Mate(Score):
    """Mate in a number of moves: negative for being mated, and 0 for having been."""

    moves: int

    def _rank(self) -> tuple[int, int]:
        return 1 if self.moves > 0 else -1, -self.moves

    def __neg__(self) -> Score:
        return Mate(-self.moves) if self.moves else MateGiven

    def __str__(self) -> str:
        return f"#{self.moves:+d}" if self.moves else "#-0"

    def __repr__(self) -> str:
        return f"Mate({str(self)[1:]})"


class MateGivenType(Score):
    """The type of `MateGiven`, the score of the side that has mated."""

    def _rank(self) -> tuple[int, int]:
        return 1, 0

    def __neg__(self) -> Mate:
        return Mate(0)

    def __str__(self) -> str:
        return "#+0"

    def __repr__(self) -> str:
        return "MateGiven"

    def __reduce__(self) -> str:
        return "MateGiven"


MateGiven = MateGivenType()


_Measure = TypeVar("_Measure", Score, Wdl)


@dataclass(frozen=True, eq=False, repr=False)
class _PointOfView(Generic[_Measure]):
    relative: _Measure
    turn: bool

    __setstate__ = set_dataclass_state

    def pov(self, color: bool) -> _Measure:
        """As that side sees it."""
        return self.relative if color == self.turn else -self.relative

    def white(self) -> _Measure:
        """As White sees it."""
        return self.pov(True)

    def black(self) -> _Measure:
        """As Black sees it."""
        return self.pov(False)

    def __eq__(self, other: object) -> bool:
        return self.white() == other.white() if isinstance(other, type(self)) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.white())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.relative!r}, {'WHITE' if self.turn else 'BLACK'})"


class PovWdl(_PointOfView[Wdl]):
    """Wins, draws and losses, `relative` to the side `turn`."""

    def __bool__(self) -> bool:
        return bool(self.relative)

    def __iter__(self) -> Iterator[int]:  # in python-chess 1 it acts as a tuple
        return iter(self.relative)

    def __len__(self) -> int:
        return 3

    def __getitem__(self, index: int) -> int:
        return tuple(self.relative)[index]

    def __eq__(self, other: object) -> bool:
        return tuple(self) == other if isinstance(other, tuple) else super().__eq__(other)

    def __hash__(self) -> int:
        return super().__hash__()


class PovScore(_PointOfView[Score]):
    """A score, `relative` to the side `turn`."""

    def is_mate(self) -> bool:
        """Whether this is a mate score."""
        return self.relative.is_mate()

    def wdl(self, *, model: str = "sf", ply: int = 30, material: int = 58) -> PovWdl:
        """See :meth:`Score.wdl`."""
        return PovWdl(self.relative.wdl(model=model, ply=ply, material=material), self.turn)


# Several modules offer these, and their home must not depend on which is imported first.
for _class in (Wdl, Score, Cp, Mate, MateGivenType, PovWdl, PovScore):
    _class.__module__ = "chesscore.engine"
