"""Shuffled batches for training, in bounded memory."""

import functools
import operator
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from chesscore._io.files import NOTES
from chesscore._machine.ranges import check_range
from chesscore._machine.threads import check_thread_count
from chesscore.batch._boards import encoder_for
from chesscore.batch._fields import FIELDS, batch_type, check_fields, score, values_of
from chesscore.batch._games import UNFINISHED
from chesscore.batch._keeping import Keep, Keeper, Split
from chesscore.batch._reading import File, Share, open_files, shared_out
from chesscore.batch._records import RecordType, Rows, shuffled
from chesscore.batch._recycling import Recycler
from chesscore.batch._shuffling import encode
from chesscore.batch._slices import spread
from chesscore.batch._torch import register_dataset, worker_of
from chesscore.pgn._door import Filter, Format, GameSource

_LABELLED_AT_ONCE = 4096
_NO_RESULTS = "their games need a result such as 1-0, after the moves or in a Result tag or column"


class Loader:
    """Streams shuffled batches from PGN files, tables of games, or files and folders of arrays.

    Each loop over it gives every position of every finished game once, in an order that `seed` and
    `epoch` decide, and adds one to `epoch`. Positions are shuffled through a buffer of
    `buffer_size`. Loaders with the same files and `shards` split the games between them, by
    `shard`, which counts from 0. It is also a dataset for PyTorch's
    ``DataLoader(loader)``, whose workers share out the games by themselves.

    Each :class:`Batch` gains an array for each of the `fields`: ``rating``, ``opponent_rating``,
    ``clock``, ``opponent_clock``, ``eval``, ``mate``, ``ply`` or ``game``. They describe the
    position before the move, and are NaN where the game does not say. `keep` tests the same fields,
    as in ``"clock>=30 and rating=1500..1599"``. `split` chooses a share of the games by their
    moves, such as ``(0, 0.9)``; ``(0.9, 1)`` then has all the others.

    Planes, actions, results and evaluations are all from the mover's side. Without `relative`,
    results and evaluations are for White, and so are the planes of the ``chesscore`` layout.
    `layout` and `dtype` are as in :meth:`Boards.planes`. `where`, `encoding`, `pieces`, `movetext`,
    `fen` and `strict` are as in :meth:`Boards.from_pgn`.
    """

    def __init__(
        self,
        files: GameSource,
        batch_size: int = 1024,
        *,
        fields: Iterable[str] = (),
        keep: Keep = None,
        split: Split = None,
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
        movetext: str | None = None,
        fen: str | None = None,
        strict: bool = False,
    ) -> None:
        self._batch_size = check_range("batch_size", batch_size)
        self._buffer_size = min(check_range("buffer_size", buffer_size), sys.maxsize)
        if not 0 <= operator.index(shard) < operator.index(shards):
            raise ValueError(f"shard must be from 0 to shards - 1, not {shard} of {shards}")
        self._share, self._seed = Share(int(shard), int(shards)), seed
        self._threads, self._process = check_thread_count(threads), os.getpid()
        self._encoder, self._dtype = encoder_for(layout, dtype, relative)
        self._fields, self._relative = check_fields(fields), relative
        self._keeper = Keeper(keep, split, relative)
        labels = {"results", *self._keeper.labels, *(FIELDS[name].label for name in self._fields)}
        self._kind = RecordType(labels, with_history=layout != "chesscore")
        format = Format(encoding, pieces, movetext, fen, strict)
        self._files = open_files(files, format, where, self._kind.labels, threads)
        self.epoch = 0

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` reads this, so a DataLoader finds its dataset whenever PyTorch came in."""
        register_dataset(Loader)
        return type(self)

    def _kept(self, files: Iterable[tuple[File, Share]], is_shared: bool) -> Iterator[Rows]:
        unseen, offered, passed = self._keeper.fields.union(self._fields), 0, 0
        for file, share in files:
            unlabelled, has_results = 0, False
            for rows, is_mine in file.read(self._kind, share):
                records = self._kind.named(rows)
                finished = records["results"] != UNFINISHED
                has_results = has_results or bool(finished.any())
                kept = is_mine & finished & (records["actions"] >= 0)
                labelled = int(np.count_nonzero(kept))
                unlabelled += int(np.count_nonzero(is_mine)) - labelled
                unseen = {
                    name for name in unseen if np.isnan(values_of(name, records, False)).all()
                }
                self._keeper.narrow(kept, records)
                count = int(np.count_nonzero(kept))
                offered, passed = offered + labelled, passed + count
                yield rows if count == len(rows) else rows.compress(kept, axis=0)
            if unlabelled:
                why = "those of unfinished games, and null moves" if has_results else _NO_RESULTS
                NOTES.warning("left out %s positions of %s: %s", f"{unlabelled:,}", file.name, why)
        part = " in one worker's or shard's share" if is_shared else ""
        if offered and unseen:
            NOTES.warning("no position%s has a value for %s", part, " or ".join(sorted(unseen)))
        if offered and not passed:
            NOTES.warning("%s left out all %s positions%s", self._keeper, f"{offered:,}", part)

    def _batches(self, parts: Iterable[Rows]) -> Iterator[Any]:
        size, encoder, relative = self._batch_size, self._encoder, self._relative
        all_planes = Recycler(size, encoder.shape, self._dtype)
        all_masks, kind = Recycler(size, (encoder.actions,), np.bool_), batch_type(self._fields)
        for rows in parts:
            records = self._kind.named(rows)
            labels = [score(records, "results", relative)]
            labels += [values_of(name, records, relative) for name in self._fields]
            for start in range(0, len(rows), size):
                some = rows[start : start + size]
                planes, masks = all_planes.empty(len(some)), all_masks.empty(len(some))
                actions = np.empty(len(some), np.int64)
                views = some.data, planes.data, masks.data, actions.data
                spread(functools.partial(encode, encoder, *views), len(some), self._threads)
                yield kind(planes, masks, actions, *[one[start : start + size] for one in labels])

    def _part_and_order(self) -> tuple[Sequence[Share], np.random.Generator]:
        shares, seeds = [self._share], [self._seed, self.epoch, self._share.number]
        # A loader that was made in the worker has been given its share by whoever made it.
        if self._process != os.getpid() and (worker := worker_of(self)):
            if worker.is_direct:
                register_dataset(Loader)  # a worker that was spawned has not done so
                # A new worker's copy of `epoch` is always the same, but its seed is not.
                shares, seeds = [*shares, Share(worker.number, worker.total)], [*seeds, worker.seed]
            elif worker.total > 1 and self._share.total == 1 and not worker.number:
                NOTES.warning(
                    "a Loader inside another dataset gives every position in every worker; give "
                    "the DataLoader the Loader itself or a subclass, or set shard= and shards="
                )
        return shares, np.random.default_rng(seeds)

    def __iter__(self) -> Iterator[Any]:
        shares, rng = self._part_and_order()
        self.epoch += 1
        files = shared_out(self._files, shares)
        is_shared = any(share.total > 1 for share in shares)
        kept = self._kept(map(files.__getitem__, rng.permutation(len(files))), is_shared)
        # A batch sweeps the processor's caches, so the small arrays are made for several at once.
        size = self._batch_size * max(1, _LABELLED_AT_ONCE // self._batch_size)
        seed = int(rng.integers(2**63))
        return self._batches(shuffled(kept, self._kind.size, self._buffer_size, size, seed))
