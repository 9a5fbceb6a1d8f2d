"""The searches and evaluations of the textbook players."""

from collections.abc import Sequence
from dataclasses import dataclass

from chesscore import BB_CENTER, SQUARES, SquareSet, square_manhattan_distance
from chesscore.search._door import PLAIN_VALUES, Evaluator

Pairs = list[tuple[int, int]]

# With pieces at 3, 3, 5 and 9, the endgame starts below a queen and a minor piece for each side.
_ENDGAME_MATERIAL = 24


@dataclass(frozen=True)
class Style:
    """`seconds`, if set, caps iterative deepening; otherwise there is one pass at `depth`."""

    evaluator: Evaluator
    depth: int
    alpha_beta: bool = True
    refined: bool = False  # iterative deepening, move ordering and quiescence
    seconds: float | None = None
    margin: int = 0  # any move this close to the best may be played
    uses_book: bool = False


def _table(files: Sequence[int], ranks: Sequence[int]) -> list[int]:
    """A square table from a value for each rank and for the files a to d, mirrored to h."""
    return [rank + file for rank in ranks for file in [*files, *reversed(files)]]


def _untapered(*tables: Sequence[int]) -> Pairs:
    return [(value, value) for values in tables for value in values]


def _centre_bonus(square: int) -> int:
    steps = min(square_manhattan_distance(square, centre) for centre in SquareSet(BB_CENTER))
    inside = 2 <= square % 8 <= 5 and 2 <= square // 8 <= 5
    return (12, 5, 3)[steps] if inside else 0


def _shelter() -> Evaluator:
    centre = [_centre_bonus(square) for square in SQUARES]
    pawn = [bonus + 4 * max(0, square // 8 - 1) for square, bonus in enumerate(centre)]
    king = [bonus - 10 * (square % 8 in (3, 4)) for square, bonus in enumerate(centre)]
    return Evaluator(
        {
            "material": _untapered(PLAIN_VALUES),
            "squares": _untapered(pawn, centre, centre, centre, centre, king),
            "shield": _untapered([18, 12]),
        }
    )


def _pleonexia() -> Evaluator:
    centre = _table([-10, -2, 5, 10], [-10, -2, 5, 10, 10, 5, -2, -10])
    gentle = [value // 2 for value in centre]
    return Evaluator(
        {
            "material": _untapered([100, 300, 300, 500, 800]),
            "squares": _untapered(centre, centre, centre, gentle, gentle),
            "bishop_pair": _untapered([50]),
        }
    )


def _squares() -> Evaluator:
    pawn = _table([-8, -2, 0, 4], [0, -2, -2, 0, 6, 20, 40, 0])
    centre_pawns = {11: -10, 12: -10, 26: 6, 27: 12, 28: 12, 35: 8, 36: 8}
    squares = _untapered(
        [value + centre_pawns.get(square, 0) for square, value in enumerate(pawn)],
        _table([-18, -6, 2, 6], [-16, -6, 2, 10, 18, 24, 6, -40]),
        _table([-4, 4, 0, 0], [-8, 4, 6, 4, 4, 8, -8, -18]),
        _table([-6, -4, 2, 6], [0, -10, -10, -8, 0, 10, 14, 12]),
        _table([-2, 0, 0, 2], [2, 4, 0, -4, -4, 0, -8, -4]),
    )
    early_king = _table([16, 28, 0, -14], [0, -10, -34, -52, -60, -64, -64, -64])
    late_king = _table([-26, -4, 6, 10], [-32, -8, 2, 12, 22, 28, 20, -12])
    squares += zip(early_king, late_king, strict=True)
    return Evaluator({"material": _untapered(PLAIN_VALUES), "squares": squares}, _ENDGAME_MATERIAL)


_SQUARES = _squares()

STYLES = {
    "minimax": Style(Evaluator({"material": _untapered(PLAIN_VALUES)}), 2, alpha_beta=False),
    "shelter": Style(_shelter(), 3, uses_book=True),
    "pleonexia": Style(_pleonexia(), 3),
    "easy": Style(_SQUARES, 2, refined=True, seconds=0.3, margin=90),
    "medium": Style(_SQUARES, 3, refined=True, seconds=0.9),
    "hard": Style(_SQUARES, 4, refined=True, seconds=2.2),
}
