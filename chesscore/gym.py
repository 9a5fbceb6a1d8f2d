"""Chess as a Gymnasium environment, for one game or many. It needs the `gym` extra."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from chesscore._io.extras import import_extra
from chesscore._machine.ranges import check_range
from chesscore.batch import ACTIONS, Boards
from chesscore.batch._door import encoder_for

if TYPE_CHECKING:
    import gymnasium
else:
    gymnasium = import_extra("gymnasium", "gym")

__all__ = ["ChessEnv", "SingleChessEnv"]

_RENDERING: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 2}


class ChessEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """`num_envs` games of self-play: the agent moves for both sides, and sees the mover's planes.

    ``info["action_mask"]`` has the legal actions. The reward is the mover's: 1 for a mate, and -1
    for an illegal action, which ends the game and is marked in ``info["illegal"]``. The step after
    a game ends starts the next. `boards` is the batch, and `starts` one to use in place of the
    usual start. A game is truncated after `max_episode_steps` plies. Importing this module
    registers the name ``chesscore/Chess-v0``, for ``gymnasium.make_vec`` and ``gymnasium.make``.
    """

    metadata = {**_RENDERING, "autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        *,
        layout: str = "chesscore",
        dtype: DTypeLike | None = None,
        claim_draw: bool = True,
        starts: Boards | None = None,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        if num_envs < 1 or (starts is not None and len(starts) != num_envs):
            raise ValueError(f"num_envs must be at least 1, and as many as the starts: {num_envs}")
        if max_episode_steps is not None:
            check_range("max_episode_steps", max_episode_steps)
        if render_mode not in (None, *_RENDERING["render_modes"]):
            raise ValueError(f"render_mode must be None or 'ansi', not {render_mode!r}")
        self.render_mode, self._most_steps = render_mode, max_episode_steps or np.inf
        encoder, self._dtype = encoder_for(layout, dtype, True)
        self._layout, self._claim_draw = layout, claim_draw
        self.boards = Boards.start(num_envs) if starts is None else starts.copy()
        self.boards._starts = None
        self._ended, self._steps = np.zeros(num_envs, np.bool_), np.zeros(num_envs, np.int64)
        self.num_envs = num_envs
        most = 1 if layout == "pettingzoo" else 255 if self._dtype == np.uint8 else 2047
        self.single_observation_space = gymnasium.spaces.Box(0, most, encoder.shape, self._dtype)
        self.single_action_space = gymnasium.spaces.Discrete(ACTIONS)
        batched = gymnasium.vector.utils.batch_space
        self.observation_space = batched(self.single_observation_space, num_envs)
        self.action_space = batched(self.single_action_space, num_envs)

    def _observed(self, **more: NDArray[Any]) -> tuple[NDArray[Any], dict[str, Any]]:
        info = {"action_mask": self.boards.legal_mask().view(np.int8), **more}
        info |= {f"_{name}": np.ones(self.num_envs, np.bool_) for name in info}
        return self.boards.planes(layout=self._layout, dtype=self._dtype, relative=True), info

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """Starts every game again, or those in ``options["reset_mask"]``."""
        if unknown := (options or {}).keys() - {"reset_mask"}:
            raise ValueError(f"reset has no option {min(unknown)!r}; it has reset_mask")
        super().reset(seed=seed)
        chosen = (options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_))
        self.boards.reset(chosen)
        self._ended[chosen], self._steps[chosen] = False, 0
        return self._observed()

    def step(self, actions: ArrayLike) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        """``info["ending"]`` has the `Termination` value of each game that the rules have ended."""
        is_legal = self.boards._converted(self.boards._store.decode, actions) >= 0
        self.boards.reset(self._ended)
        illegal = ~is_legal & ~self._ended
        moves = np.where(is_legal & ~self._ended, np.asarray(actions).astype(np.int64), -1)
        step = self.boards.step(moves, claim_draw=self._claim_draw)
        self._steps = np.where(self._ended, 0, self._steps + 1)
        terminated = (step.done & ~self._ended) | illegal
        truncated = self._steps >= self._most_steps
        self._ended = terminated | truncated
        planes, info = self._observed(ending=step.endings, illegal=illegal)
        return planes, step.rewards - illegal, terminated, truncated, info

    def render(self) -> tuple[Any, ...] | None:
        """Each board as text, if `render_mode` is ``"ansi"``."""
        return tuple(map(str, self.boards)) if self.render_mode else None


class SingleChessEnv(gymnasium.Env[Any, Any]):
    """One game of :class:`ChessEnv`, with the same options, as ``gymnasium.make`` gives it."""

    metadata = _RENDERING

    def __init__(self, **options: Any) -> None:
        self._games = games = ChessEnv(1, **options)
        self.boards, self.render_mode = games.boards, games.render_mode
        self.observation_space = games.single_observation_space
        self.action_space = games.single_action_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """Starts the game again."""
        super().reset(seed=seed)
        planes, info = self._games.reset(options=options)
        return planes[0], _first(info)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Makes one move, for whichever side is to move."""
        planes, rewards, terminated, truncated, info = self._games.step([action])
        return planes[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), _first(info)

    def render(self) -> Any:
        """The board as text, if `render_mode` is ``"ansi"``."""
        return str(self.boards[0]) if self.render_mode else None


def _first(info: dict[str, Any]) -> dict[str, Any]:
    return {name: values[0] for name, values in info.items() if not name.startswith("_")}


gymnasium.register(
    "chesscore/Chess-v0",
    entry_point="chesscore.gym:SingleChessEnv",
    vector_entry_point="chesscore.gym:ChessEnv",
)
