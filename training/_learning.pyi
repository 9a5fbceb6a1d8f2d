# Built once for each kernel, as chesscore.search.training._NAME._learning.

import numpy as np
from numpy.typing import NDArray

from chesscore.search.training._data import Floats

def learn(
    width: int,
    king_buckets: bytes,
    weights: Floats,
    gradient: Floats | None,
    data: NDArray[np.uint8],
    targets: Floats,
) -> float: ...
def descend(
    weights: Floats,
    means: Floats,
    variances: Floats,
    gradient: Floats,
    step: float,
    rate: float,
    decay: float,
    limit: float,
) -> None: ...
