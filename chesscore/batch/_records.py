"""Making the records of `_shuffling` from games and from stored positions, and shuffling them."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from chesscore.batch._fields import Array
from chesscore.batch._from_pgn import Chunk, labels_of
from chesscore.batch._packed import ALL_LABELS, Arrays
from chesscore.batch._shuffling import (
    HISTORY_SIZE,
    SAMPLE_SIZE,
    Replay,
    copy_boards,
    drain,
    exchange,
)
from chesscore.pgn._door import Mainlines

Rows: TypeAlias = NDArray[np.uint8]  # a row of bytes for each record

_AT_ONCE = 4096  # few enough to stay in the processor's cache
_FIRST_PILE = 1 << 18
# The start of a Sample, and its size.
_NATIVE, _NATIVE_SIZE = {"plies": np.int32, "actions": np.int16, "turns": np.bool_}, 7


class RecordType:
    """Records with those labels, besides the ones that every record has."""

    def __init__(self, labels: Collection[str], with_history: bool) -> None:
        self.with_history = with_history
        self.labels = [name for name in ALL_LABELS if name in labels and name not in _NATIVE]
        rest = SAMPLE_SIZE - _NATIVE_SIZE + HISTORY_SIZE * with_history
        parts = [*_NATIVE.items(), ("", f"V{rest}"), *((n, *ALL_LABELS[n]) for n in self.labels)]
        padding = -np.dtype(parts).itemsize % 8
        self._dtype = np.dtype([*parts, ("", np.uint8, (padding,))])
        self.size = self._dtype.itemsize

    def named(self, rows: Rows) -> Array:
        """The same memory, indexed by the names of labels."""
        return rows.view(self._dtype)[:, 0]

    def _filled(
        self, count: int, fill: Callable[[int, memoryview], None], labels: Arrays
    ) -> Iterator[Rows]:
        for start in range(0, count, _AT_ONCE):
            rows = np.empty((min(_AT_ONCE, count - start), self.size), np.uint8)
            fill(start, rows.data)
            records = self.named(rows)
            for name, label in labels.items():
                _whole_rows(records[name])[:] = _whole_rows(label[start : start + _AT_ONCE])
            yield rows

    def from_games(self, games: Mainlines) -> Iterator[Rows]:
        replay, labels = Replay(games, self.with_history), labels_of(games, self.labels)
        return self._filled(games.move_count, lambda _, rows: replay.fill(rows), labels)

    def from_chunk(self, chunk: Chunk) -> Iterator[Rows]:
        def fill(start: int, rows: memoryview) -> None:
            copy_boards(chunk.store, start, self.with_history, rows)

        labels = {name: chunk.labels[name] for name in ["actions", *self.labels]}
        return self._filled(chunk.store.count, fill, labels)


def _whole_rows(label: Array) -> Array:
    """With each row as one item, which NumPy copies several times faster."""
    return label.view(f"V{label[0].nbytes}") if label.ndim > 1 else label


class _Pile:
    """Up to `capacity` records. Beyond the usual sizes, it takes memory only as it fills."""

    def __init__(self, capacity: int, record_size: int) -> None:
        self._memory = np.empty((min(capacity, _FIRST_PILE), record_size), np.uint8)
        self._capacity, self.count = capacity, 0

    def room(self) -> int:
        return self._capacity - self.count

    def rows(self) -> Rows:
        return self._memory[: self.count]

    def extend(self, count: int) -> Rows:
        """Returns the new rows, to be filled. It must not be called while older ones are in use."""
        self.count += count
        if self.count > len(self._memory):
            shape = min(self._capacity, self.count * 5 // 4), self._memory.shape[1]
            self._memory.resize(shape, refcheck=False)
        return self._memory[self.count - count : self.count]


def shuffled(
    parts: Iterable[Rows], record_size: int, capacity: int, size: int, seed: int
) -> Iterator[Rows]:
    """The same records, `size` at a time and then the rest. Each array is used again for the next.

    Each newcomer takes the place of a record that is drawn from a buffer of that capacity.
    """
    buffer, out = _Pile(capacity, record_size), _Pile(size, record_size)
    for rows in parts:
        kept = min(len(rows), buffer.room())
        buffer.extend(kept)[:], rows = rows[:kept], rows[kept:]
        while count := min(len(rows), out.room()):
            exchange(buffer.rows().data, rows[:count].data, out.extend(count).data, seed)
            rows, seed = rows[count:], seed + count
            if not out.room():
                yield out.rows()
                out.count = 0
    while buffer.count or out.count:
        while count := min(buffer.count, out.room(), _AT_ONCE):
            drain(buffer.rows().data, out.extend(count).data, seed)
            buffer.count, seed = buffer.count - count, seed + count
        yield out.rows()
        out.count = 0
