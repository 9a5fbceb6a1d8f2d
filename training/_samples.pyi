import numpy as np
from numpy.typing import NDArray

from chesscore import Board, Move
from chesscore.search._classical.evaluator import Evaluator

def quiet_record(board: Board, move: Move, result: int) -> bytes | None: ...
def fill_targets(
    data: NDArray[np.uint8], out: NDArray[np.float32], lookahead: float, result_share: float
) -> int: ...
def fill_features(
    evaluator: Evaluator,
    data: NDArray[np.uint8],
    counts: NDArray[np.float32],
    blends: NDArray[np.float32],
) -> None: ...
