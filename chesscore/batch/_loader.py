"""Shuffled batches for training, in bounded memory."""

import functools
import operator
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from chesscore._io.files import NOTES, StrPath, as_paths
from chesscore._machine.ranges import check_range
from chesscore._machine.threads import check_thread_count
from chesscore.batch._boards import Boards, concatenate, encoder_for
from chesscore.batch._files import arrays_in, load
from chesscore.batch._games import UNFINISHED
from chesscore.batch._slices import spread
from chesscore.pgn._door import (
    Block,
    Filter,
    Mainlines,
    Selection,
    read_blocks,
    translator,
    work_through,
)


class Batch(NamedTuple):
    """What :class:`Loader` gives: each array has a row for each position."""

    planes: NDArray[Any]
    masks: NDArray[np.bool_]
    actions: NDArray[np.int64]
    results: NDArray[np.int8]


def _files_in(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    files: list[Path] = []
    for path in map(Path, as_paths(paths)):
        found = arrays_in(path) if path.is_dir() else [path]
        if not found:
            raise ValueError(f"{path} holds no arrays from `chesscore pgn --arrays`")
        found[0].stat()
        files += found
    return files


def _in_sizes(chunks: Iterable[Boards], size: int) -> Iterator[Boards]:
    """The same positions, `size` at a time, and then the rest."""
    waiting, count = list[Boards](), 0
    for chunk in chunks:
        start = 0
        while start < len(chunk):
            stop = min(len(chunk), start + size - count)
            waiting.append(chunk if stop - start == len(chunk) else chunk[start:stop])
            count, start = count + stop - start, stop
            if count == size:
                yield waiting[0] if len(waiting) == 1 else concatenate(waiting)
                waiting, count = [], 0
    if waiting:
        yield concatenate(waiting)


def _swap(buffer: Boards, places: NDArray[np.int64], chunk: Boards) -> None:
    spread(functools.partial(buffer._store.swap, chunk._store, places.data), len(chunk))
    for name, label in buffer._labels().items():
        label[places], vars(chunk)[name] = vars(chunk)[name], label[places]


class Loader:
    """Streams shuffled batches from PGN files, or from files and folders of arrays.

    Each loop over it gives every position of every finished game once, in an order that `seed` and
    `epoch` decide, and adds one to `epoch`. Positions are shuffled through a buffer of
    `buffer_size`. Loaders with the same files and `shards` split the games between them, by
    `shard`, which counts from 0.

    Planes, actions and results are all from the mover's side. Without `relative`, results are for
    White, and so are the planes of the ``chesscore`` layout. `layout` and `dtype` are as in
    :meth:`Boards.planes`. `where`, `encoding` and `pieces` are for PGN.
    """

    def __init__(
        self,
        files: StrPath | Iterable[StrPath],
        batch_size: int = 1024,
        *,
        layout: str = "chesscore",
        dtype: DTypeLike | None = None,
        relative: bool = True,
        buffer_size: int = 262_144,
        seed: int = 0,
        shard: int = 0,
        shards: int = 1,
        where: Filter = None,
        encoding: str | None = None,
        threads: int = 1,
        pieces: str | None = None,
    ) -> None:
        check_range("batch_size", batch_size)
        check_range("buffer_size", buffer_size)
        if not 0 <= operator.index(shard) < operator.index(shards):
            raise ValueError(f"shard must be from 0 to shards - 1, not {shard} of {shards}")
        self._files, self._threads = _files_in(files), check_thread_count(threads)
        self._array_files = [file for file in self._files if file.suffix.lower() == ".npz"]
        if where and self._array_files:
            raise ValueError(f"where is for PGN, and cannot choose among {self._array_files[0]}")
        Selection(where)
        translator(pieces)
        encoder_for(layout, dtype, relative)
        self._layout, self._dtype, self._relative = layout, dtype, relative
        self._batch_size, self._buffer_size, self._seed = batch_size, buffer_size, seed
        self._shard, self._shards, self._where, self._encoding = shard, shards, where, encoding
        self._pieces = pieces
        self.epoch = 0

    def _from_arrays(self, file: Path) -> Iterator[Boards]:
        """Whole files are shared out if there are enough of them, so that each is read once."""
        if len(self._array_files) < self._shards:
            boards = load(file)
            numbers = np.arange(len(boards)) if boards.games is None else boards.games
            yield boards[numbers % self._shards == self._shard]
        elif self._array_files.index(file) % self._shards == self._shard:
            yield load(file)

    def _from_pgn(self, file: Path, size: int) -> Iterator[Boards]:
        def blocks() -> Iterator[Block]:
            games = 0
            for block in read_blocks(file, self._encoding, pieces=self._pieces):
                games += len(block)
                yield block
            if not games:
                raise ValueError(f"{file} holds no game")

        def share(block: Block, chosen: Sequence[int]) -> Mainlines:
            mine = (self._shard - block.games_before) % self._shards
            return Mainlines(block, [index for index in chosen if index % self._shards == mine])

        games = work_through(share, blocks(), Selection(self._where), self._threads)
        for chunk in Boards._chunks(games, size):
            for error in chunk.errors:
                NOTES.warning("left out %s", error)
            yield chunk

    def _read(self, rng: np.random.Generator, size: int) -> Iterator[Boards]:
        for file in map(self._files.__getitem__, rng.permutation(len(self._files))):
            is_arrays, unlabelled = file.suffix.lower() == ".npz", 0
            for boards in self._from_arrays(file) if is_arrays else self._from_pgn(file, size):
                if boards.actions is None or boards.results is None:
                    raise ValueError(f"{file} has no actions or no results")
                boards.games = boards.ratings = None  # no batch shows them
                if self._layout == "chesscore":
                    boards._store.forget_games()
                labelled = (boards.results != UNFINISHED) & (boards.actions >= 0)
                unlabelled += len(boards) - int(labelled.sum())
                yield boards if labelled.all() else boards[labelled]
            if unlabelled:
                message = "left out %s positions of %s: those of unfinished games, and null moves"
                NOTES.warning(message, f"{unlabelled:,}", file)

    def _shuffled(self, rng: np.random.Generator) -> Iterator[Boards]:
        """Each newcomer takes the place of a position that is drawn from the buffer."""
        size = min(self._batch_size, self._buffer_size)
        chunks, filling = _in_sizes(self._read(rng, size), size), list[Boards]()
        while len(filling) < self._buffer_size // size and (chunk := next(chunks, None)):
            filling.append(chunk)
        buffer = concatenate(filling)
        filling.clear()
        for chunk in chunks:
            _swap(buffer, rng.choice(len(buffer), len(chunk), replace=False), chunk)
            yield chunk
        places = rng.permutation(len(buffer))
        yield from (buffer[places[n : n + size]] for n in range(0, len(places), size))

    def _batch(self, boards: Boards) -> Batch:
        assert boards.actions is not None and boards.results is not None
        actions, results, threads = boards.actions.astype(np.int64), boards.results, self._threads
        if self._layout == "leela":
            actions = boards.to_leela(actions)
        if self._relative:
            results = np.where(boards.turns(), results, -results)
        planes = boards.planes(
            layout=self._layout, dtype=self._dtype, relative=self._relative, threads=threads
        )
        return Batch(
            planes, boards.legal_mask(layout=self._layout, threads=threads), actions, results
        )

    def __iter__(self) -> Iterator[Batch]:
        rng = np.random.default_rng([self._seed, self.epoch, self._shard])
        self.epoch += 1
        return map(self._batch, _in_sizes(self._shuffled(rng), self._batch_size))
