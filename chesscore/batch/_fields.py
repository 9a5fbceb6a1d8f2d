"""What a Loader's batch can say of each position, and how that is found from its labels."""

import collections
import functools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from chesscore.batch._shuffling import pick_clocks, pick_ratings

Array: TypeAlias = NDArray[Any]


class Batch(NamedTuple):
    """What :class:`Loader` gives: each array has a row for each position.

    The loader's `fields` follow these four, under their own names.
    """

    planes: NDArray[Any]
    masks: NDArray[np.bool_]
    actions: NDArray[np.int64]
    results: NDArray[np.int8]


class Field(NamedTuple):
    label: str  # as files of arrays call it
    kind: type[np.number[Any]]
    # From the records, the label, and whether scores are the mover's.
    find: Callable[[Array, str, bool], Array]


def _of_one_side(
    pick: Callable[[memoryview, int, bool, memoryview], None], opponents: bool
) -> Callable[[Array, str, bool], Array]:
    def find(records: Array, label: str, relative: bool) -> Array:
        values, rows = np.empty(len(records), np.float32), records[:, None].view(np.uint8)
        assert records.dtype.fields
        pick(rows.data, records.dtype.fields[label][1], opponents, values.data)
        return values

    return find


def score(records: Array, label: str, relative: bool) -> Array:
    whites: Array = records[label]
    if not relative:
        return whites.copy()
    return whites * (2 * records["turns"].astype(np.int8) - 1) + 0  # adding 0 mends -0.0


def _whole_number(records: Array, label: str, relative: bool) -> Array:
    return records[label].astype(np.int64)


FIELDS = {
    "rating": Field("ratings", np.float32, _of_one_side(pick_ratings, opponents=False)),
    "opponent_rating": Field("ratings", np.float32, _of_one_side(pick_ratings, opponents=True)),
    "clock": Field("clocks", np.float32, _of_one_side(pick_clocks, opponents=False)),
    "opponent_clock": Field("clocks", np.float32, _of_one_side(pick_clocks, opponents=True)),
    "eval": Field("evals", np.float32, score),
    "mate": Field("mates", np.float32, score),
    "ply": Field("plies", np.int64, _whole_number),
    "game": Field("games", np.int64, _whole_number),
}


def values_of(name: str, records: Array, relative: bool) -> Array:
    field = FIELDS[name]
    return field.find(records, field.label, relative)


def check_fields(fields: Iterable[str]) -> tuple[str, ...]:
    if isinstance(fields, str | set | frozenset):  # a set has no order to unpack a batch by
        raise TypeError(f"fields must be a list of names, not {fields!r:.100}")
    names = tuple(fields)
    for name in names:
        if name not in FIELDS:
            raise ValueError(f"there is no field {name!r:.100}; choose from {', '.join(FIELDS)}")
        if names.count(name) > 1:
            raise ValueError(f"the field {name} is asked for twice")
    return names


@functools.cache
def batch_type(fields: tuple[str, ...]) -> Any:
    """PyTorch rebuilds a named tuple from its type, and pickles it to send it from a worker."""
    if not fields:
        return Batch

    def reduce(batch: tuple[Any, ...]) -> tuple[Any, ...]:
        return _batch_of, (fields, *batch)

    named = collections.namedtuple("Batch", Batch._fields + fields)  # type: ignore[misc]
    return type("Batch", (named, Batch), {"__slots__": (), "__reduce__": reduce})


def _batch_of(fields: tuple[str, ...], *arrays: Any) -> Any:
    return batch_type(fields)(*arrays)
