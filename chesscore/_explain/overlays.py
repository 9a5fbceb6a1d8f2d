"""Named sets of squares in a position, for showing bitboards."""

import functools
import operator
from collections.abc import Iterable

from chesscore._board.board import Board
from chesscore._values.constants import BB_ALL, COLOR_NAMES, COLORS, PIECE_NAMES, PIECE_TYPES
from chesscore._values.squareset import SquareSet


def _union(masks: Iterable[int]) -> int:
    return functools.reduce(operator.or_, masks, 0)


def overlays(board: Board) -> dict[str, int]:
    """Piece sets, attacks, pins and checkers."""
    found = {"occupied": board.occupied, "empty": ~board.occupied & BB_ALL}
    found |= {
        f"{PIECE_NAMES[kind]}s": board.pieces_mask(kind, 0) | board.pieces_mask(kind, 1)
        for kind in PIECE_TYPES
    }
    for color in COLORS:
        side, own = COLOR_NAMES[color], SquareSet(board.occupied_co[color])
        found[f"{side} pieces"] = int(own)
        found |= {f"{side} {PIECE_NAMES[k]}s": board.pieces_mask(k, color) for k in PIECE_TYPES}
        found[f"{side} attacks"] = _union(map(board.attacks_mask, own))
        found[f"{side} pinned"] = _union(
            1 << square for square in own if board.is_pinned(color, square)
        )
    found["checkers"] = board.checkers_mask()
    return found
