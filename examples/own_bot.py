"""A bot of your own, in a match. The same from a shell:

chesscore match examples/own_bot.py:Greedy random --games 20
"""

import random

import chesscore as chess
from chesscore.search import matches


class Greedy:
    """Mates if it can, and otherwise takes the biggest piece on offer."""

    def __init__(self) -> None:
        self.rng = random.Random(1)

    def choose(self, board: chess.Board) -> chess.Move:
        def appeal(move: chess.Move) -> tuple[bool, int, float]:
            victim = board.piece_type_at(move.to_square) or 0
            return board.gives_checkmate(move), victim, self.rng.random()

        return max(board.legal_moves, key=appeal)


if __name__ == "__main__":
    score = matches.play([Greedy, "random"], games=20).score
    print(f"+{score.wins} ={score.draws} -{score.losses}: {score.share:.0%} against random moves")
