"""Random moves, which give games different starts."""

import random

from chesscore import Board


def push_random_moves(board: Board, plies: int, rng: random.Random) -> None:
    """Stops early if the game ends."""
    for _ in range(plies):
        if moves := list(board.legal_moves):
            board.push(rng.choice(moves))
