"""A network and the tree search, as a bot."""

import math

import numpy as np
from numpy.typing import DTypeLike

from chesscore import Board, Move
from chesscore.batch import Boards, index_to_move
from chesscore.search._door import Turn
from chesscore.search.mcts._search import Evaluate, Method, Seed, Tree, check_simulations

_USUAL_SIMULATIONS = 800
_MOST_SIMULATIONS = 2_000_000  # about a gigabyte, for a search that only time or a stop will end


def _centipawns(value: float) -> int:
    """As if a hundred were worth a hundred Elo."""
    share = min(0.999, max(0.001, (value + 1) / 2))
    return round(400 * math.log10(share / (1 - share)))


class Player:
    """A bot for matches and ``serve_uci``, with the arguments of :func:`search`.

    It keeps its tree between moves, and stops at `simulations`, at the turn's nodes, or when its
    time is up. With none of those it runs 800 simulations.
    """

    def __init__(
        self,
        evaluate: Evaluate,
        simulations: int | None = None,
        *,
        name: str = "MCTS",
        layout: str = "chesscore",
        dtype: DTypeLike = np.float32,
        relative: bool = True,
        c_puct: float = 1.25,
        leaves: int = 8,
        noise: float = 0.0,
        noise_alpha: float = 0.3,
        temperature: float = 0.0,
        seed: Seed = None,
    ) -> None:
        self.name = name
        self._simulations = None if simulations is None else check_simulations(simulations)
        self._method = Method(
            evaluate, layout, dtype, relative, c_puct, leaves, noise, noise_alpha, temperature, seed
        )
        self._tree = Tree()

    def new_game(self) -> None:
        """Forgets the tree."""
        self._tree = Tree()

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_tree"}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _tree=Tree())

    def choose(self, board: Board, turn: Turn | None = None) -> Move | None:
        """A legal move, or None if there is none."""
        limits = [n for n in (self._simulations, turn and turn.nodes) if n]
        is_timed = turn is not None and (turn.time is not None or turn.is_infinite)
        simulations = min(limits, default=_MOST_SIMULATIONS if is_timed else _USUAL_SIMULATIONS)
        with self._tree._planted(Boards.from_boards([board]), True, True) as forest:
            stopped = (lambda: turn.stopped) if turn else bool
            result = self._method.run(forest, min(simulations, 2**31), stopped)
            action, line = int(result.actions[0]), forest.line(0)
        if action < 0:
            return None
        ahead = board.copy(stack=False)
        for step in line if line[:1] == [action] else [action]:
            ahead.push(index_to_move(step, ahead))
        if turn:
            moves, nodes = ahead.move_stack, int(result.visits.sum())
            turn.report(_centipawns(result.values[0]), depth=len(moves), line=moves, nodes=nodes)
        return ahead.move_stack[0]
