"""The position before every move of some games, in chunks of one size."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from chesscore._machine.ranges import check_range
from chesscore.batch._packed import ALL_LABELS, LABELS, Arrays
from chesscore.batch._store import Store
from chesscore.pgn._door import Mainlines, reasons

# These labels need Mainlines that were read with their annotations.
FROM_COMMENTS = frozenset(["clocks", "evals", "mates"])


class Chunk(NamedTuple):
    store: Store
    labels: Arrays
    errors: list[str]


class _Part(NamedTuple):
    mainlines: Mainlines
    labels: Arrays  # for each position; its action is left to the Store


def labels_of(mainlines: Mainlines, names: Collection[str]) -> Arrays:
    """Those labels, with a row for each position. Actions are left out."""
    facts = np.frombuffer(mainlines.facts(), np.int64).reshape(-1, 5)
    columns = {"results": facts[:, 1], "games": facts[:, 2], "ratings": facts[:, 3:]}
    if "digests" in names:
        columns["digests"] = np.frombuffer(mainlines.digests(), np.uint32)
    labels: Arrays = {
        name: column.astype(ALL_LABELS[name][0]).repeat(facts[:, 0], axis=0)
        for name, column in columns.items()
        if name in names
    }
    if not FROM_COMMENTS.isdisjoint(names):
        said = np.frombuffer(mainlines.annotations(), np.float32).reshape(-1, 4)
        labels |= {"clocks": said[:, :2], "evals": said[:, 2], "mates": said[:, 3]}
    return {name: label for name, label in labels.items() if name in names}


def chunk_of(
    parts: list[_Part], skip: int, count: int, errors: list[str], names: Collection[str] = LABELS
) -> Chunk:
    store, start = Store(count), 0
    labels: Arrays = {
        name: np.empty((count, *shape), kind)
        for name, (kind, shape) in ALL_LABELS.items()
        if name in names
    }
    for part in parts:
        stop = min(count, start + part.mainlines.move_count - skip)
        if start < stop:
            store.set_games(part.mainlines, skip, start, stop, labels["actions"].data)
            for name, label in part.labels.items():
                labels[name][start:stop] = label[skip : skip + stop - start]
        start, skip = stop, 0
    return Chunk(store, labels, errors)


def chunks_of(
    source: Iterable[Mainlines], size: int, names: Collection[str] = LABELS
) -> Iterator[Chunk]:
    check_range("chunk_size", size)
    waiting: list[_Part] = []
    errors: list[str] = []
    used = available = 0  # plies of the first of those waiting, and plies of all that are left
    for mainlines in source:
        errors += reasons(mainlines)
        if mainlines.move_count:
            waiting.append(_Part(mainlines, labels_of(mainlines, names)))
            available += mainlines.move_count
        while available >= size:
            yield chunk_of(waiting, used, size, errors, names)
            available, errors = available - size, []
            waiting, used = waiting[-1:], waiting[-1].mainlines.move_count - available
    if available or errors:
        yield chunk_of(waiting, used, available, errors, names)
