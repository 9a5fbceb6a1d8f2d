"""One evaluation twice, for own_engine.py: as `Weights`, and as a Numba function.

It has piece values and square tables, which taper from the middlegame to the endgame. The two give
the same values, so the search visits the same nodes with either.
"""

from typing import Any

import numpy as np
from numba import njit

from chesscore import jit, search

RANKS, FILES = np.divmod(np.arange(64), 8)
CENTRE = np.minimum(RANKS, 7 - RANKS) + np.minimum(FILES, 7 - FILES)
EARLY_VALUES, LATE_VALUES = [90, 320, 330, 470, 1000, 0], [120, 290, 300, 520, 900, 0]
EARLY_TABLES = [RANKS * CENTRE, 10 * CENTRE, 5 * CENTRE, 2 * RANKS, CENTRE, -9 * (RANKS + CENTRE)]
LATE_TABLES = [2 * RANKS**2, 8 * CENTRE, 4 * CENTRE, RANKS, 4 * CENTRE, 11 * CENTRE]
WEIGHTS = search.Weights(
    EARLY_VALUES, EARLY_TABLES, endgame_piece_values=LATE_VALUES, endgame_square_tables=LATE_TABLES
)

EARLY = np.array(EARLY_TABLES) + np.c_[EARLY_VALUES]
LATE = np.array(LATE_TABLES) + np.c_[LATE_VALUES]
PHASES, FULL_PHASE = (0, 1, 1, 2, 4, 0), 24


@njit(cache=True, nogil=True)
def evaluate(position: Any) -> int:
    early = late = phase = 0
    for kind in range(6):
        white = jit.pieces(position, kind + 1, jit.WHITE)
        black = jit.pieces(position, kind + 1, jit.BLACK)
        phase += PHASES[kind] * jit.popcount(white | black)
        for square in jit.scan_forward(white):
            early, late = early + EARLY[kind, square], late + LATE[kind, square]
        for square in jit.scan_forward(black):
            early, late = early - EARLY[kind, square ^ 56], late - LATE[kind, square ^ 56]
    phase = min(phase, FULL_PHASE)
    value = int((early * phase + late * (FULL_PHASE - phase)) / FULL_PHASE)
    return value if jit.turn(position) else -value
