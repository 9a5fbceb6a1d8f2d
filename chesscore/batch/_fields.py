"""What a Loader's batch can say of each position, and how that is found from its labels."""

import collections
import functools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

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
    # From the label, whether White is to move, and whether scores are the mover's.
    find: Callable[[Array, Array, bool], Array]


def _movers(pairs: Array, turns: Array, relative: bool) -> Array:
    return np.where(turns, pairs[:, 0], pairs[:, 1])


def _opponents(pairs: Array, turns: Array, relative: bool) -> Array:
    return np.where(turns, pairs[:, 1], pairs[:, 0])


def _movers_rating(pairs: Array, turns: Array, relative: bool) -> Array:
    ratings = _movers(pairs, turns, relative)
    return np.where(ratings, ratings, np.float32(np.nan))


def _opponents_rating(pairs: Array, turns: Array, relative: bool) -> Array:
    return _movers_rating(pairs[:, ::-1], turns, relative)


def score(whites: Array, turns: Array, relative: bool) -> Array:
    return np.where(turns, whites, 0 - whites) if relative else whites.copy()


def _as_it_is(label: Array, turns: Array, relative: bool) -> Array:
    return label.astype(np.int64)


FIELDS = {
    "rating": Field("ratings", np.float32, _movers_rating),
    "opponent_rating": Field("ratings", np.float32, _opponents_rating),
    "clock": Field("clocks", np.float32, _movers),
    "opponent_clock": Field("clocks", np.float32, _opponents),
    "eval": Field("evals", np.float32, score),
    "mate": Field("mates", np.float32, score),
    "ply": Field("plies", np.int64, _as_it_is),
    "game": Field("games", np.int64, _as_it_is),
}


def values_of(name: str, records: Array, relative: bool) -> Array:
    field = FIELDS[name]
    return field.find(records[field.label], records["turns"], relative)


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
def _batch_type(fields: tuple[str, ...]) -> Any:
    """PyTorch rebuilds a named tuple from its type, and pickles it to send it from a worker."""

    def reduce(batch: tuple[Any, ...]) -> tuple[Any, ...]:
        return batch_of, (fields, *batch)

    named = collections.namedtuple("Batch", Batch._fields + fields)  # type: ignore[misc]
    return type("Batch", (named, Batch), {"__slots__": (), "__reduce__": reduce})


def batch_of(fields: tuple[str, ...], *arrays: Any) -> Any:
    return (_batch_type(fields) if fields else Batch)(*arrays)
