"""Boards: many positions, as arrays."""

import collections
import copy
import functools
import operator
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from chesscore import Board, IllegalMoveError, Termination
from chesscore._board.intake import snapshot
from chesscore._machine.threads import check_thread_count, run_together
from chesscore.batch._games import as_arrays, read_mainlines, reasons
from chesscore.batch._store import ACTIONS, PLANES, Store
from chesscore.pgn._filters import Filter
from chesscore.pgn._reader.mainlines import Mainlines
from chesscore.pgn._sources import Source

_SLICE = 16_384  # boards for each native call, so that Ctrl-C is seen between them
_LEAST_FOR_A_THREAD = 256
_ILLEGAL = -2


class Step(NamedTuple):
    """For each board: the `Termination` value of its ending or 0, and the mover's reward."""

    endings: NDArray[np.uint8]
    rewards: NDArray[np.float32]

    @property
    def done(self) -> NDArray[np.bool_]:
        """Which games have ended."""
        return self.endings.astype(np.bool_)


def _spread(work: Callable[[int, int], object], count: int, threads: int) -> None:
    """Calls `work(start, stop)` on slices that cover the batch."""
    threads = min(check_thread_count(threads), max(1, count // _LEAST_FOR_A_THREAD))
    size = max(1, min(_SLICE, -(-count // threads)))
    starts = collections.deque(range(0, count, size))

    def take_slices() -> None:
        while True:
            try:
                start = starts.popleft()
            except IndexError:
                return
            work(start, min(start + size, count))

    if threads == 1:
        take_slices()
    else:
        run_together([take_slices] * threads, starts.clear)


class Boards:
    """A batch of positions. Make one with `from_fens`, `from_boards`, `from_pgn` or `start`.

    Methods that return an array take `threads`, and `out` for an array of your own to fill. From
    PGN, `actions` has the move played in each position (-1 for a null move), `results` its game's
    result as in :class:`Games`, and `errors` the reasons why games were left out.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.RLock()
        self.actions: NDArray[np.int16] | None = None
        self.results: NDArray[np.int8] | None = None
        self.errors: list[str] = []

    @classmethod
    def from_fens(cls, fens: Iterable[str], *, chess960: bool = False, threads: int = 1) -> Self:
        """Raises ValueError, naming its index, for a malformed FEN."""
        if isinstance(fens, str):
            raise TypeError("expected several FENs, not one str")
        texts = tuple(fens)
        store = Store(len(texts))
        _spread(functools.partial(store.set_fens, texts, chess960), len(texts), threads)
        return cls(store)

    @classmethod
    def from_boards(cls, boards: Iterable[Board]) -> Self:
        """Copies the boards. Their move stacks count towards repetitions in `step`."""
        copies = [snapshot(board) for board in boards]
        store = Store(len(copies))
        for index, board in enumerate(copies):
            store.set_board(board, index, index + 1)
        for index, board in enumerate(copies):
            store.set_past(board, index)
        return cls(store)

    @classmethod
    def start(cls, count: int) -> Self:
        """That many boards in the starting position."""
        store = Store(count)
        _spread(functools.partial(store.set_board, Board()), count, 1)
        return cls(store)

    @classmethod
    def from_pgn(
        cls,
        path_or_stream: Source,
        *,
        encoding: str | None = None,
        where: Filter = None,
        threads: int = 1,
    ) -> Self:
        """The position before every main-line move of a file, all in memory."""
        options: dict[str, Any] = {"encoding": encoding, "where": where, "threads": threads}
        return next(cls.chunks_from_pgn(path_or_stream, sys.maxsize, **options), cls._of([], 0, 0))

    @classmethod
    def chunks_from_pgn(
        cls,
        path_or_stream: Source,
        chunk_size: int = 65_536,
        *,
        encoding: str | None = None,
        where: Filter = None,
        threads: int = 1,
    ) -> Iterator[Self]:
        """`from_pgn` in constant memory: `chunk_size` positions at a time, and then the rest."""
        return cls._chunks(read_mainlines(path_or_stream, encoding, where, threads), chunk_size)

    @classmethod
    def _chunks(cls, source: Iterable[Mainlines], size: int) -> Iterator[Self]:
        if operator.index(size) < 1:
            raise ValueError(f"chunk_size must be at least 1, not {size}")
        waiting: list[Mainlines] = []
        errors: list[str] = []
        used = available = 0  # plies of the first of those waiting, and plies of all that are left
        for mainlines in source:
            errors += reasons(mainlines)
            if mainlines.move_count:
                waiting.append(mainlines)
                available += mainlines.move_count
            while available >= size:
                yield cls._of(waiting, used, size, errors)
                available, errors = available - size, []
                waiting, used = waiting[-1:], waiting[-1].move_count - available
        if available or errors:
            yield cls._of(waiting, used, available, errors)

    @classmethod
    def _of(cls, parts: list[Mainlines], skip: int, count: int, errors: Iterable[str] = ()) -> Self:
        boards, start = cls(Store(count)), 0
        boards.actions, boards.results = np.empty(count, np.int16), np.empty(count, np.int8)
        boards.errors = list(errors)
        for part in parts:
            stop = min(count, start + part.move_count - skip)
            if start < stop:
                _, lengths, results = as_arrays(part)
                boards._store.set_games(part, skip, start, stop, boards.actions.data)
                boards.results[start:stop] = np.repeat(results, lengths)[skip:][: stop - start]
            start, skip = stop, 0
        return boards

    def __len__(self) -> int:
        return self._store.count

    def __getitem__(self, index: int) -> Board:
        """A copy of one position. Its stack has the moves that count towards a repetition."""
        with self._lock:
            return self._store.board(range(len(self))[operator.index(index)])

    def __iter__(self) -> Iterator[Board]:
        return map(self.__getitem__, range(len(self)))

    def __copy__(self) -> Self:
        with self._lock:
            other = type(self)(self._store.copy())
        other.actions, other.results = copy.copy(self.actions), copy.copy(self.results)
        other.errors = self.errors.copy()
        return other

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)}>"

    def _fill(
        self,
        work: Callable[[memoryview, int, int], object],
        shape: tuple[int, ...],
        dtype: DTypeLike,
        out: NDArray[Any] | None,
        threads: int,
    ) -> NDArray[Any]:
        shape = (len(self), *shape)
        if out is None:
            out = np.empty(shape, dtype)
        elif not isinstance(out, np.ndarray):
            raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
        elif (out.shape, out.dtype) != (shape, np.dtype(dtype)) or not out.flags.carray:
            raise ValueError(
                f"out must be a writable, contiguous {np.dtype(dtype)} array of shape {shape}"
            )
        with self._lock:
            _spread(functools.partial(work, out.data), len(self), threads)
        return out

    def _change_all(
        self, work: Callable[[memoryview, int, int], object], array: NDArray[Any], threads: int
    ) -> None:
        """If Ctrl-C comes between slices, the work is still finished. It must bear repeating."""
        with self._lock:
            try:
                self._fill(work, (), array.dtype, array, threads)
            except BaseException:
                work(array.data, 0, len(self))
                raise

    def turns(self, *, out: NDArray[np.bool_] | None = None, threads: int = 1) -> NDArray[np.bool_]:
        """Shape (n,): whether it is White's move."""
        return self._fill(self._store.turns, (), np.bool_, out, threads)

    def bitboards(
        self, *, out: NDArray[np.uint64] | None = None, threads: int = 1
    ) -> NDArray[np.uint64]:
        """Shape (n, 12): White's pawns to king, and then Black's."""
        return self._fill(self._store.bitboards, (12,), np.uint64, out, threads)

    def planes(
        self,
        *,
        dtype: DTypeLike | None = None,
        relative: bool = False,
        out: NDArray[Any] | None = None,
        threads: int = 1,
    ) -> NDArray[Any]:
        """Shape (n, 19, 8, 8), indexed by plane, rank and file; uint8 by default, or float32.

        Planes 0-11 are the pieces, in the order of `bitboards`. 12 is ones if White is to move.
        13-16 are ones for White's kingside and queenside castling rights and then Black's. 17 marks
        a legal en passant square, and 18 is filled with the half-move clock, up to 255. With
        `relative`, Black's positions are mirrored so that the mover comes first, as in actions.
        """
        kind = np.dtype(getattr(out, "dtype", np.uint8) if dtype is None else dtype)
        if kind not in (np.uint8, np.float32):
            raise ValueError(f"planes are uint8 or float32, not {kind}")
        work = functools.partial(self._store.planes, relative, kind == np.float32)
        return self._fill(work, (PLANES, 8, 8), kind, out, threads)

    def legal_mask(
        self, *, out: NDArray[np.bool_] | None = None, threads: int = 1
    ) -> NDArray[np.bool_]:
        """Shape (n, 4672): which actions are legal."""
        return self._fill(self._store.legal_mask, (ACTIONS,), np.bool_, out, threads)

    def random_actions(
        self,
        rng: np.random.Generator | int | None = None,
        *,
        out: NDArray[np.int64] | None = None,
        threads: int = 1,
    ) -> NDArray[np.int64]:
        """Shape (n,): a legal action, each as likely as the others, or -1 if there is none."""
        seed = int(np.random.default_rng(rng).integers(2**63))
        return self._fill(
            functools.partial(self._store.random_actions, seed), (), np.int64, out, threads
        )

    def step(self, actions: ArrayLike, *, claim_draw: bool = True, threads: int = 1) -> Step:
        """Makes one move on each board; action -1 leaves a board as it is.

        With `claim_draw` a game ends at the third repetition or the hundredth quiet half-move.
        The reward is 1 for a move that mates and otherwise 0. Raises IllegalMoveError, and changes
        no board, if any action is illegal. After Ctrl-C, either every board has moved or none.
        """
        given = np.asarray(actions)
        if given.shape != (len(self),) or (given.size and given.dtype.kind not in "iu"):
            raise ValueError(
                f"expected {len(self)} integers, not {given.dtype} of shape {given.shape}"
            )
        codes = np.where(given >= ACTIONS, ACTIONS, given.astype(np.int64))
        with self._lock:
            self._fill(self._store.decode, (), np.int64, codes, threads)
            if (illegal := np.flatnonzero(codes == _ILLEGAL)).size:
                index = int(illegal[0])
                raise IllegalMoveError(
                    f"actions[{index}] is {given[index]}, which is not legal in {self[index].fen()}"
                )
            self._store.prepare_to_play()
            moved, endings = codes >= 0, np.empty(len(self), np.uint8)
            work = functools.partial(self._store.step, codes.data, claim_draw)
            self._change_all(work, endings, threads)
        mated = (endings == Termination.CHECKMATE.value) & moved
        return Step(endings, mated.astype(np.float32))

    def reset(self, which: ArrayLike | None = None) -> None:
        """Returns boards to where they began: all, or those chosen by a bool mask or by indices."""
        chosen = np.full(len(self), which is None)
        if which is not None and np.size(which):
            chosen[np.asarray(which)] = True
        self._change_all(self._store.reset, chosen, 1)
