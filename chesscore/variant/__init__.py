"""The Lichess variants, under python-chess's names."""

from types import SimpleNamespace as _SimpleNamespace

from chesscore import Board
from chesscore._notation.packing import variant_of as _variant_of
from chesscore._values.pickling import publish as _publish
from chesscore.variant._crazyhouse import CrazyhouseBoard
from chesscore.variant._pocket import CrazyhousePocket
from chesscore.variant._simple import (
    AntichessBoard,
    AtomicBoard,
    GiveawayBoard,
    HordeBoard,
    KingOfTheHillBoard,
    RacingKingsBoard,
    SuicideBoard,
)
from chesscore.variant._three_check import ThreeCheckBoard

__all__ = [
    "VARIANTS",
    "AntichessBoard",
    "AtomicBoard",
    "CrazyhouseBoard",
    "CrazyhousePocket",
    "GiveawayBoard",
    "HordeBoard",
    "KingOfTheHillBoard",
    "RacingKingsBoard",
    "SuicideBoard",
    "ThreeCheckBoard",
    "find_variant",
    "from_packed",
]

# python-chess's pickles name these, for what each ply holds.
_CrazyhouseBoardState = _ThreeCheckBoardState = _SimpleNamespace

VARIANTS: list[type[Board]] = [
    Board,
    SuicideBoard,
    GiveawayBoard,
    AntichessBoard,
    AtomicBoard,
    KingOfTheHillBoard,
    RacingKingsBoard,
    HordeBoard,
    ThreeCheckBoard,
    CrazyhouseBoard,
]


def find_variant(name: str) -> type[Board]:
    """The class with that alias, in any letter case. Raises ValueError if there is none."""
    for kind in VARIANTS:
        if name.lower() in map(str.lower, kind.aliases):
            return kind
    known = ", ".join(kind.aliases[0] for kind in VARIANTS)
    raise ValueError(f"unsupported variant: {name}; the variants are {known}")


def from_packed(packed: bytes, *, chess960: bool = False) -> Board:
    """A board of whichever variant `Board.pack` wrote. Raises ValueError."""
    number = _variant_of(bytes(memoryview(packed)))
    for kind in VARIANTS:
        if number in kind.packed_variants:
            return kind.from_packed(packed, chess960=chess960)
    raise ValueError(f"the packed position is of variant {number}, which is unknown")


_publish(globals())
