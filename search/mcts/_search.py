"""The public search: its options, and the rounds in which it calls the user's network."""

import contextlib
import inspect
import math
import operator
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from chesscore import Board
from chesscore._machine.ranges import check_range
from chesscore.batch import ACTIONS, Boards
from chesscore.batch._door import encoder_for
from chesscore.search.mcts._forest import Forest

Evaluate: TypeAlias = Callable[..., tuple[ArrayLike, ArrayLike]]
Seed: TypeAlias = int | np.random.Generator | None

MAX_SIMULATIONS = 10**9
MAX_LEAVES = 4096


class Result(NamedTuple):
    """For each board: `visits` to the 4,672 actions, its value for the mover, and an action.

    A finished board has no visits, its exact value, and action -1.
    """

    visits: NDArray[np.int32]
    values: NDArray[np.float32]
    actions: NDArray[np.int64]


class Tree:
    """Pass one to each :func:`search` of a game or batch, and it keeps what they have learnt.

    A board that has gone on by up to two moves keeps its subtree; any other starts afresh. Use a
    new tree when the network changes.
    """

    def __init__(self) -> None:
        self._forest = Forest(0, True)
        self._busy = threading.Lock()

    @contextlib.contextmanager
    def _planted(self, boards: Boards, claim_draw: bool, plays_on: bool) -> Iterator[Forest]:
        if not self._busy.acquire(blocking=False):
            raise RuntimeError("this tree is being searched already")
        try:
            if (self._forest.count, self._forest.claim_draw) != (len(boards), bool(claim_draw)):
                self._forest = Forest(len(boards), claim_draw)
            with boards._lock:
                self._forest.plant(boards._store, plays_on)
            yield self._forest
        finally:
            self._busy.release()


def _as_floats(name: str, given: Any, shapes: list[tuple[int, ...]]) -> NDArray[np.float32]:
    try:
        array = np.asarray(given)
    except (TypeError, ValueError, RuntimeError) as error:
        raise TypeError(f"the {name} from evaluate are not an array: {error}") from None
    if array.dtype.kind not in "fiu":
        raise TypeError(f"the {name} from evaluate are {array.dtype}, not numbers")
    if array.shape not in shapes:
        raise ValueError(f"the {name} from evaluate have shape {array.shape}, not {shapes[0]}")
    with np.errstate(over="ignore"):
        floats: NDArray[np.float32] = np.require(array, np.float32, ["C", "A"])
    if np.isnan(floats.max()):
        raise ValueError(
            f"the {name} from evaluate have NaN, in row {np.argwhere(np.isnan(floats))[0, 0]}"
        )
    return floats


def _asks_for_boards(evaluate: Evaluate) -> bool:
    try:
        parameters = inspect.signature(evaluate).parameters
        # A PyTorch module takes any arguments, and hands them on to its `forward`.
        if any(one.kind == one.VAR_KEYWORD for one in parameters.values()):
            forward = getattr(evaluate, "forward", None)
            if callable(forward) and "board_indices" not in parameters:
                parameters = inspect.signature(forward).parameters
        return "board_indices" in parameters
    except ValueError:  # some compiled functions have no signature
        return False


class Method:
    """How to search: all that stays the same from one move to the next."""

    def __init__(
        self,
        evaluate: Evaluate,
        layout: str,
        dtype: DTypeLike,
        relative: bool,
        c_puct: float,
        leaves: int,
        noise: float,
        noise_alpha: float,
        temperature: float,
        seed: Seed,
    ) -> None:
        if not callable(evaluate):
            raise TypeError(f"evaluate must be a function, not {evaluate!r:.100}")
        for name, value, least, most in [
            ("c_puct", c_puct, 0, 1e6),
            ("leaves", operator.index(leaves), 1, MAX_LEAVES),
            ("noise", noise, 0, 1),
            ("noise_alpha", noise_alpha, 1e-6, 1e6),
            ("temperature", temperature, 0, math.inf),
        ]:
            if not least <= value <= most:
                raise ValueError(f"{name} must be from {least} to {most}, not {value}")
        self._encoder, self._dtype = encoder_for(layout, dtype, relative)
        self._evaluate, self._c_puct, self._leaves = evaluate, c_puct, leaves
        self._noise, self._noise_alpha, self._temperature = noise, noise_alpha, temperature
        self._tells_boards = _asks_for_boards(evaluate)
        self._rng = np.random.default_rng(seed)

    def _evaluate_leaves(self, forest: Forest, count: int) -> None:
        encoder = self._encoder
        planes = np.empty((count, *encoder.shape), self._dtype)
        masks = np.empty((count, encoder.actions), np.bool_)
        forest.encode(encoder, planes.data, masks.data)
        if self._tells_boards:
            indices = np.frombuffer(forest.board_indices(), np.int64)
            answer = self._evaluate(planes, masks, board_indices=indices)
        else:
            answer = self._evaluate(planes, masks)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise TypeError(f"evaluate must return (logits, values), not {type(answer).__name__}")
        logits = _as_floats("logits", answer[0], [(count, encoder.actions)])
        values = _as_floats("values", answer[1], [(count,), (count, 1)])
        forest.settle(encoder, logits.data, values.data)

    def _grow(self, forest: Forest, simulations: int, stopped: Callable[[], bool]) -> None:
        forest.aim(simulations)
        try:
            while (
                not stopped() and (count := forest.gather(self._leaves, self._c_puct)) is not None
            ):
                if count:
                    self._evaluate_leaves(forest, count)
        finally:
            forest.abandon()

    def run(self, forest: Forest, simulations: int, stopped: Callable[[], bool] = bool) -> Result:
        count = forest.count
        self._grow(forest, 0, bool)  # the roots
        if self._noise and (edges := forest.edge_count()):
            forest.add_noise(self._rng.gamma(self._noise_alpha, size=edges).data, self._noise)
        self._grow(forest, simulations, stopped)
        result = Result(
            np.zeros((count, ACTIONS), np.int32),
            np.zeros(count, np.float32),
            np.zeros(count, np.int64),
        )
        if count:
            forest.report(
                self._temperature, self._rng.random(count).data, *(a.data for a in result)
            )
        return result


def check_simulations(simulations: int) -> int:
    return check_range("simulations", simulations, 1, MAX_SIMULATIONS)


def search(
    boards: Boards | Board | Iterable[Board],
    evaluate: Evaluate,
    simulations: int = 800,
    *,
    layout: str = "chesscore",
    dtype: DTypeLike = np.float32,
    relative: bool = True,
    c_puct: float = 1.25,
    leaves: int = 1,
    noise: float = 0.0,
    noise_alpha: float = 0.3,
    temperature: float = 0.0,
    seed: Seed = None,
    claim_draw: bool = True,
    tree: Tree | None = None,
) -> Result:
    """Runs that many simulations of PUCT on each board. The boards are not changed.

    ``evaluate(planes, masks)`` gets the arrays of :meth:`Boards.planes` and `legal_mask` for up to
    `leaves` positions from each board. It returns logits of the masks' shape, and a value from -1
    to 1. All four are from the mover's side, as a :class:`Loader` gives them; without `relative`,
    the planes alone are from White's. Mates and draws are scored exactly, and never shown to it.
    If it has a parameter called ``board_indices``, that gets the index of each position's board.

    `noise` is the share of each root's priors that is Dirichlet noise. With a `temperature`, the
    action is drawn in proportion to ``visits ** (1 / temperature)``; a mate that was found is
    always chosen. `seed` decides both.
    """
    if not isinstance(boards, Boards):
        boards = Boards.from_boards([boards] if isinstance(boards, Board) else boards)
    method = Method(
        evaluate, layout, dtype, relative, c_puct, leaves, noise, noise_alpha, temperature, seed
    )
    if not isinstance(tree, Tree | None):
        raise TypeError(f"tree must be a Tree, not {type(tree).__name__}")
    check_simulations(simulations)
    with (tree or Tree())._planted(boards, claim_draw, False) as forest:
        return method.run(forest, simulations)
