"""A move generator with a real bug, for `chesscore debug examples/buggy_generator.py:moves`.

Like many fast generators it does not try each move: it lets a piece move unless it is pinned.
"""

import chesscore as chess


def moves(fen: str) -> list[chess.Move]:
    board = chess.Board(fen)

    def is_safe(move: chess.Move) -> bool:
        if board.is_check() or move.from_square == board.king(board.turn):
            return not board.is_into_check(move)
        return move.to_square in board.pin(board.turn, move.from_square)

    return [move for move in board.pseudo_legal_moves if is_safe(move)]
