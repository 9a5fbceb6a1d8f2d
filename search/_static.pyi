from chesscore import Board
from chesscore.search._evaluate import NativeEvaluation

def evaluate(board: Board, weights: NativeEvaluation = None) -> int: ...
