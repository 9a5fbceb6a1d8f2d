# The rest is for other extensions: see native.pxd.

from typing import Self, final

from chesscore.search._door import NativeEvaluation, Turn

@final
class Evaluation:
    def __new__(cls, weights: NativeEvaluation = None) -> Self: ...

@final
class StopFlag:
    def __new__(cls, turn: Turn) -> Self: ...
