"""What a score means in wins, draws and losses, for ``UCI_ShowWDL``."""

import math

from chesscore import Board
from chesscore._values.score import Score, Wdl

# From tools/fit_win_rate.py, on 600 self-play games at 3,000 nodes a move. Each has its value with
# no men on the board, and what each man adds.
EVEN_CHANCE = (270.0, -6.78)  # the score that wins half of the games
SPREAD = (38.6, 2.39)  # how much more raises the odds of winning e-fold


def expected_results(score: Score, board: Board) -> Wdl:
    """Out of a thousand games."""
    men, lead = min(32, board.occupied.bit_count()), score.score(mate_score=30_000)
    even, spread = (base + men * slope for base, slope in (EVEN_CHANCE, SPREAD))
    wins, losses = (
        round(500 + 500 * math.tanh((side - even) / spread / 2)) for side in (lead, -lead)
    )
    return Wdl(wins, 1000 - wins - losses, losses)
