"""Boards: many positions, as arrays."""

import functools
import importlib.util
import operator
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from chesscore import Board, IllegalMoveError, Termination
from chesscore._board.intake import snapshot
from chesscore._io.columns import as_column, as_text, cuts, is_arrow
from chesscore._io.texts import Texts
from chesscore._machine.threads import spreading
from chesscore._values.pickling import restore
from chesscore.batch._from_pgn import Chunk, chunk_of, chunks_of
from chesscore.batch._packed import LABELS, Arrays, labels_in, pack, unknown_label, unpack
from chesscore.batch._planes import Encoder
from chesscore.batch._slices import copying, spread, spread_whole, taken
from chesscore.batch._store import Store
from chesscore.pgn._door import Filter, GameSource, Mainlines, read_mainlines

Several: TypeAlias = slice | Sequence[int] | Sequence[bool] | NDArray[Any]

PLANES, ACTIONS = 19, 4672
_PICKLE_VERSION = 1
_ILLEGAL = -2


class Step(NamedTuple):
    """For each board: the `Termination` value of its ending or 0, and the mover's reward."""

    endings: NDArray[np.uint8]
    rewards: NDArray[np.float32]

    @property
    def done(self) -> NDArray[np.bool_]:
        """Which games have ended."""
        return self.endings.astype(np.bool_)


def encoder_for(layout: str, dtype: DTypeLike | None, relative: bool) -> tuple[Encoder, Any]:
    """With the type of the planes' cells."""
    is_binary = layout == "pettingzoo"
    kind = np.dtype((np.bool_ if is_binary else np.uint8) if dtype is None else dtype)
    if kind not in (np.uint8, np.float16, np.float32) and not (is_binary and kind == np.bool_):
        raise ValueError(f"planes are uint8, float16 or float32, not {kind}")
    return Encoder(layout, relative, kind.itemsize), kind


def _store_of_column(column: Any, chess960: bool, threads: int) -> Store:
    store = Store(len(column))

    def fill(rows: slice) -> None:
        store.set_fen_cells(Texts(as_text(column[rows])), chess960, rows.start)

    with spreading(threads) as in_order:
        list(in_order(fill, zip(cuts([column]))))
    return store


class Boards:
    """A batch of positions. Make one with `from_fens`, `from_boards`, `from_pgn` or `start`.

    Index it and assign to it as you would a NumPy array. Each board keeps its game's moves.

    Methods that return an array take `threads`, and `out` for an array of your own to fill. From
    PGN, `actions` has the move played in each position (-1 for a null move), `results` its game's
    result as in :class:`Games`, `games` that game's number, and `ratings` White's and Black's (0 if
    unknown). `errors` has the reasons why games were left out.
    """

    def __init__(self, store: Store) -> None:
        if not isinstance(store, Store):
            raise TypeError("make a batch with from_fens, from_boards, from_pgn or start")
        self._store = store
        self._starts: Store | None = None  # for `reset`; noted when a board first moves
        self._lock = threading.RLock()
        self.actions: NDArray[np.int16] | None = None
        self.results: NDArray[np.int8] | None = None
        self.games: NDArray[np.int64] | None = None
        self.ratings: NDArray[np.int16] | None = None
        self.errors: list[str] = []

    @classmethod
    def from_fens(cls, fens: Iterable[str], *, chess960: bool = False, threads: int = 1) -> Self:
        """From a list, an array, or a column of pandas, Polars, DuckDB or Arrow.

        Raises ValueError, naming its row, for a FEN that is malformed or missing.
        """
        if isinstance(fens, str):
            raise TypeError("expected several FENs, not one str")
        if is_arrow(fens) and importlib.util.find_spec("pyarrow"):  # a series needs no extra
            return cls(_store_of_column(as_column(fens), chess960, threads))
        texts = tuple(fens)
        store = Store(len(texts))
        spread(functools.partial(store.set_fens, texts, chess960), len(texts), threads)
        return cls(store)

    @classmethod
    def from_boards(cls, boards: Iterable[Board]) -> Self:
        """Copies the boards, with their moves."""
        copies = [snapshot(board) for board in boards]
        store = Store(len(copies))
        for index, board in enumerate(copies):
            store.set_board(board, index)
        return cls(store)

    @classmethod
    def start(cls, count: int) -> Self:
        """That many boards in the starting position."""
        store, one = Store(count), cls.from_boards([Board()])._store
        spread(copying(store, np.arange(count), one, np.array(0)), count)
        return cls(store)

    @classmethod
    def from_pgn(
        cls,
        path_or_stream: GameSource,
        *,
        encoding: str | None = None,
        where: Filter = None,
        threads: int = 1,
        pieces: str | None = None,
        movetext: str | None = None,
        fen: str | None = None,
        strict: bool = False,
    ) -> Self:
        """The position before every main-line move of some games, all in memory.

        They come from a PGN file or stream, a list of files, or a table with a game in each row.
        `movetext`, `fen` and `strict` are as in ``tables.games``.
        """
        games = read_mainlines(
            path_or_stream,
            encoding,
            where,
            threads,
            pieces,
            movetext=movetext,
            fen=fen,
            strict=strict,
        )
        return next(cls._chunks(games, sys.maxsize), cls._of(chunk_of([], 0, 0, [])))

    @classmethod
    def chunks_from_pgn(
        cls,
        path_or_stream: GameSource,
        chunk_size: int = 65_536,
        *,
        encoding: str | None = None,
        where: Filter = None,
        threads: int = 1,
        pieces: str | None = None,
        movetext: str | None = None,
        fen: str | None = None,
        strict: bool = False,
    ) -> Iterator[Self]:
        """`from_pgn` in constant memory: `chunk_size` positions at a time, and then the rest."""
        games = read_mainlines(
            path_or_stream,
            encoding,
            where,
            threads,
            pieces,
            movetext=movetext,
            fen=fen,
            strict=strict,
        )
        return cls._chunks(games, chunk_size)

    @classmethod
    def _chunks(cls, source: Iterable[Mainlines], size: int) -> Iterator[Self]:
        return map(cls._of, chunks_of(source, size))

    @classmethod
    def _of(cls, chunk: Chunk) -> Self:
        boards = cls(chunk.store)
        vars(boards).update(chunk.labels, errors=chunk.errors)
        return boards

    def _labels(self) -> Arrays:
        return {name: label for name in LABELS if (label := getattr(self, name)) is not None}

    def __len__(self) -> int:
        return self._store.count

    def _places(self, index: Several) -> NDArray[np.int64]:
        if isinstance(index, slice):
            return np.arange(*index.indices(len(self)))
        given = np.asarray(index)
        if given.dtype == np.bool_ and given.shape == (len(self),):
            return np.flatnonzero(given)
        if (
            isinstance(index, tuple)
            or given.ndim != 1
            or (given.size and given.dtype.kind not in "iu")
        ):
            raise IndexError(
                f"a batch takes an integer, a slice, a list of integers or {len(self)} bools, "
                f"not {given.dtype} of shape {given.shape}"
            )
        if (outside := given[(given < -len(self)) | (given >= len(self))]).size:
            raise IndexError(f"there is no board {outside[0]} in a batch of {len(self)}")
        places = given.astype(np.int64)
        return np.where(places < 0, places + len(self), places)

    @overload
    def __getitem__(self, index: Several) -> Self: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, index: SupportsIndex) -> Board: ...
    def __getitem__(self, index: Any) -> Self | Board:
        """A copy: one Board with its moves, or a batch."""
        with self._lock:
            if not isinstance(index, slice) and not np.ndim(index):
                return self._store.board(range(len(self))[operator.index(index)], True)
            places = self._places(index)
            labels = {name: label[places] for name, label in self._labels().items()}
            boards = self._of(Chunk(taken(self._store, places), labels, []))
            boards._starts = self._starts and taken(self._starts, places)
            return boards

    def __setitem__(self, index: Several | int, value: "Boards | Board | Iterable[Board]") -> None:
        """One board fills every place that is named."""
        places = self._places([index] if isinstance(index, int | np.integer) else index)
        if not isinstance(value, Boards):
            value = Boards.from_boards([value] if isinstance(value, Board) else value)
        if len(value) not in (1, len(places)):
            raise ValueError(f"cannot put {len(value)} boards in {len(places)} places")
        self._assign(places, value[:])

    def _assign(self, places: NDArray[np.int64], source: "Boards") -> None:
        """The source must be another batch, which no other thread can change meanwhile."""
        origins, theirs = np.arange(len(source)), source._labels()
        with self._lock:
            works = [copying(self._store, places, source._store, origins)]
            if self._starts or source._starts:
                starts = source._starts or source._store
                works.append(copying(self._noted_starts(), places, starts, origins))
            for name in self._labels() | theirs:
                if getattr(self, name) is None:
                    setattr(self, name, unknown_label(name, len(self)))
                getattr(self, name)[places] = theirs.get(name, LABELS[name][2])
            spread_whole(lambda *span: [work(*span) for work in works], len(places))

    def _noted_starts(self) -> Store:
        self._starts = self._starts or taken(self._store, np.arange(len(self)))
        return self._starts

    def __iter__(self) -> Iterator[Board]:
        return map(self.__getitem__, range(len(self)))

    def __copy__(self) -> Self:
        other = self[:]
        other.errors = self.errors.copy()
        return other

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    def copy(self) -> Self:
        """A batch that moves by itself. The games so far are shared, so this is cheap."""
        return self.__copy__()

    def __getstate__(self) -> tuple[object, ...]:
        own = {k: v for k, v in vars(self).items() if k not in ("_store", "_starts", "_lock")}
        with self._lock:
            arrays, starts = pack(self._store) | self._labels(), self._starts and pack(self._starts)
        return _PICKLE_VERSION, {k: own[k] for k in own.keys() - LABELS.keys()}, arrays, starts

    def __setstate__(self, state: object) -> None:
        Boards.__init__(self, Store(0))
        arrays, starts = restore(self, state, _PICKLE_VERSION, 2)
        try:
            self._store, self._starts = unpack(arrays), None if starts is None else unpack(starts)
            vars(self).update(labels_in(arrays, len(self)))
            if self._starts and self._starts.count != len(self):
                raise ValueError("it has the wrong number of starts")
        except (ValueError, TypeError) as error:
            raise ValueError(f"damaged {type(self).__name__} pickle: {error}") from None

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
            spread(functools.partial(work, out.data), len(self), threads)
        return out

    def _probe(self, tables: Any, distances: bool, default: int | None, threads: int) -> Any:
        """For a Tablebase's `wdl_array` and `dtz_array`."""
        work = functools.partial(self._store.probe, tables, distances, default)
        return self._fill(work, (), np.int16, None, threads)

    def fens(self) -> list[str]:
        """Each position's FEN."""
        with self._lock:
            return [self._store.board(index, False).fen() for index in range(len(self))]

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
        layout: str = "chesscore",
        dtype: DTypeLike | None = None,
        relative: bool = False,
        out: NDArray[Any] | None = None,
        threads: int = 1,
    ) -> NDArray[Any]:
        """Shape (n, 19, 8, 8), indexed by plane, rank and file; uint8, float16 or float32.

        Planes 0-11 are the pieces, in the order of `bitboards`. 12 is ones if White is to move.
        13-16 are ones for White's kingside and queenside castling rights and then Black's. 17 marks
        a legal en passant square, and 18 is filled with the half-move clock, up to 255. With
        `relative`, Black's positions are mirrored so that the mover comes first, as in actions.

        The layouts ``pettingzoo`` (n, 8, 8, 111), ``alphazero`` (n, 119, 8, 8) and ``leela``
        (n, 112, 8, 8) show the last eight positions, always as the mover sees them.
        """
        dtype = getattr(out, "dtype", None) if dtype is None else dtype
        encoder, kind = encoder_for(layout, dtype, relative)
        work = functools.partial(self._store.planes, encoder)
        return self._fill(work, encoder.shape, kind, out, threads)

    def legal_mask(
        self, *, layout: str = "chesscore", out: NDArray[np.bool_] | None = None, threads: int = 1
    ) -> NDArray[np.bool_]:
        """Shape (n, 4672): which actions are legal. For ``leela``, (n, 1858), by its indices."""
        encoder = Encoder(layout, False, 1)
        work = functools.partial(self._store.legal_mask, encoder)
        return self._fill(work, (encoder.actions,), np.bool_, out, threads)

    def _converted(
        self, work: Callable[[memoryview, int, int], object], actions: ArrayLike, threads: int = 1
    ) -> NDArray[np.int64]:
        """What `work` makes of one action for each board: -2 where it is illegal."""
        given = np.asarray(actions)
        if given.shape != (len(self),) or (given.size and given.dtype.kind not in "iu"):
            raise ValueError(
                f"expected {len(self)} integers, not {given.dtype} of shape {given.shape}"
            )
        codes = np.where(given >= ACTIONS, ACTIONS, given.astype(np.int64))
        return self._fill(work, (), np.int64, codes, threads)

    def _legally_converted(
        self, work: Callable[[memoryview, int, int], object], actions: ArrayLike, threads: int = 1
    ) -> NDArray[np.int64]:
        codes = self._converted(work, actions, threads)
        if (illegal := np.flatnonzero(codes == _ILLEGAL)).size:
            index = int(illegal[0])
            raise IllegalMoveError(
                f"actions[{index}] is {np.asarray(actions)[index]}, "
                f"which is not legal in {self[index].fen()}"
            )
        return codes

    def to_leela(self, actions: ArrayLike) -> NDArray[np.int64]:
        """Leela's policy index for a legal action on each board. -1 stays -1."""
        return self._legally_converted(functools.partial(self._store.translate, True), actions)

    def from_leela(self, indices: ArrayLike) -> NDArray[np.int64]:
        """The reverse of `to_leela`."""
        return self._legally_converted(functools.partial(self._store.translate, False), indices)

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
        with self._lock:
            codes = self._legally_converted(self._store.decode, actions, threads)
            self._noted_starts()
            moved, endings = codes >= 0, np.empty(len(self), np.uint8)
            work = functools.partial(self._store.step, codes.data, claim_draw, endings.data)
            spread_whole(work, len(self), threads)
        mated = (endings == Termination.CHECKMATE.value) & moved
        return Step(endings, mated.astype(np.float32))

    def reset(self, which: ArrayLike | None = None) -> None:
        """Returns boards to where they began: all, or those chosen by a bool mask or by indices."""
        places = self._places(slice(None) if which is None else np.ravel(which))
        with self._lock:
            if self._starts and len(places):
                spread_whole(copying(self._store, places, self._starts, places), len(places))


def concatenate(batches: Iterable[Boards]) -> Boards:
    """One batch of all their boards, with their games and labels."""
    parts = list(batches)
    if isinstance(batches, Boards) or not all(isinstance(part, Boards) for part in parts):
        raise TypeError("concatenate takes several Boards")
    whole, start = Boards(Store(sum(map(len, parts)))), 0
    for part in parts:
        with part._lock:
            whole._assign(np.arange(start, start + len(part)), part)
        whole.errors += part.errors
        start += len(part)
    return whole
