from collections.abc import Callable, Iterable
from mmap import mmap
from typing import Self, final

from chesscore import Board, Move
from chesscore.search._alphabeta.stopper import Stopper
from chesscore.search._classical.evaluator import Evaluator
from chesscore.search._network.layers import Layers
from chesscore.syzygy._probing import Tables

MATE_SCORE: int
MATE_THRESHOLD: int
TABLEBASE_SCORE: int
MAX_DEPTH: int
MAX_GAME_LENGTH: int

def set_parameter(index: int, value: int) -> None: ...

@final
class Worker:
    def __new__(
        cls, evaluation: Evaluator | Layers | Callable[[Board], float], table: mmap | None
    ) -> Self: ...
    def prepare(
        self, board: Board, moves: Iterable[Move], stopper: Stopper, is_main: bool
    ) -> None: ...
    def iterate(
        self,
        first_depth: int,
        last_depth: int,
        line_count: int,
        is_enough: Callable[[int], bool] | None = None,
        mate: int = 0,
    ) -> bool: ...
    def use_tables(
        self, tables: Tables | None, men: int, fifty_move_rule: bool, depth: int
    ) -> None: ...
    def prove_mates(self, moves: int, line_count: int) -> bool: ...
    def textbook(self, depth: int, margin: int, alpha_beta: bool, refined: bool) -> bool: ...
    def play_out(self, nodes: int, to_the_end: bool) -> bytes: ...
    def lines(self, count: int) -> list[tuple[int | None, int, int, list[Move], bool]]: ...
    @property
    def static_score(self) -> int: ...
    @property
    def time_share(self) -> float: ...
    @property
    def nodes(self) -> int: ...
    @property
    def tablebase_hits(self) -> int: ...
    @property
    def selective_depth(self) -> int: ...
    @property
    def hashfull(self) -> int: ...
