"""A batch as named arrays, which is what files and pickles hold. docs/arrays.md lists them."""

import functools
import sys
from collections.abc import Container, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from chesscore.batch._games import UNFINISHED
from chesscore.batch._slices import spread
from chesscore.batch._store import Store

Arrays: TypeAlias = dict[str, NDArray[Any]]

# What a batch from PGN knows beside its positions: the type, the shape of one, and "unknown".
LABELS: dict[str, tuple[type, tuple[int, ...], int]] = {
    "actions": (np.int16, (), -1),
    "results": (np.int8, (), UNFINISHED),
    "games": (np.int64, (), -1),
    "ratings": (np.int16, (2,), 0),
}
# What files of arrays hold besides, for the Loader: the type, and the shape of one.
EXTRA_LABELS: dict[str, tuple[type, tuple[int, ...]]] = {
    "clocks": (np.float32, (2,)),
    "evals": (np.float32, ()),
    "mates": (np.float32, ()),
    "digests": (np.uint32, ()),
}
ALL_LABELS = {name: (kind, shape) for name, (kind, shape, _) in LABELS.items()} | EXTRA_LABELS
_ROW_WORDS = 18
_CACHED_ROWS = 4096  # so many stay in the processor's cache
# The words of a native row that follow its twelve bitboards.
_FIELDS = {
    "castling": np.uint64,
    "turns": np.bool_,
    "ep_squares": np.int8,
    "halfmove_clocks": np.int64,
    "fullmove_numbers": np.int64,
    "chess960": np.bool_,
}


def unknown_label(name: str, count: int) -> NDArray[Any]:
    kind, shape, value = LABELS[name]
    return np.full((count, *shape), value, kind)


def checked(arrays: Mapping[str, Any], name: str, kind: type, shape: tuple[int, ...]) -> Any:
    """-1 stands for any length."""
    if name not in arrays:
        raise ValueError(f"it has no array called {name}")
    array = np.asarray(arrays[name])
    wanted = array.shape[:1] + shape[1:] if shape[0] < 0 and array.ndim else shape
    if (array.dtype, array.shape) != (np.dtype(kind), wanted):
        raise ValueError(
            f"{name} is {array.dtype} of shape {array.shape}, "
            f"not {np.dtype(kind)} of shape {wanted}"
        )
    return np.require(array, requirements=["C", "A"])


def pack(store: Store) -> Arrays:
    rows, pasts = np.empty((store.count, _ROW_WORDS), np.int64), np.empty(store.count, np.int64)
    firsts, links = store.pack(rows.data, pasts.data) if store.count else (b"", b"")
    return {
        "bitboards": rows[:, :12].astype(np.uint64),
        **{name: rows[:, n].astype(kind) for n, (name, kind) in enumerate(_FIELDS.items(), 12)},
        "history": pasts,
        "history_moves": np.frombuffer(links, np.int64).reshape(-1, 2),
        "history_starts": np.frombuffer(firsts, np.int64).reshape(-1, _ROW_WORDS),
    }


def _rows_in(arrays: Mapping[str, Any], size: int) -> Iterator[NDArray[np.int64]]:
    """The native rows, `size` at a time, and then the rest or none."""
    bitboards = checked(arrays, "bitboards", np.uint64, (-1, 12))
    fields = [checked(arrays, name, kind, (len(bitboards),)) for name, kind in _FIELDS.items()]
    for start in range(0, max(1, len(bitboards)), size):
        men = bitboards[start : start + size].view(np.int64)
        rows = np.empty((len(men), _ROW_WORDS), np.int64)
        rows[:, :12] = men
        for number, field in enumerate(fields, 12):
            rows[:, number] = field[start : start + size]
        yield rows


def unpack_without_games(arrays: Mapping[str, Any]) -> Iterator[Store]:
    """A few positions at a time. Raises ValueError if one does not fit."""
    for number, rows in enumerate(_rows_in(arrays, _CACHED_ROWS)):
        store, pasts = Store(len(rows)), np.full(len(rows), -1, np.int64)
        try:
            spread(functools.partial(store.unpack, rows.data, pasts.data, Store(0)), len(rows))
        except ValueError as error:
            raise ValueError(f"counting from row {number * _CACHED_ROWS}, {error}") from None
        yield store


def unpack(arrays: Mapping[str, Any]) -> Store:
    """Every move is played again. Raises ValueError if anything does not fit."""
    [rows] = _rows_in(arrays, sys.maxsize)
    count = len(rows)
    pasts = checked(arrays, "history", np.int64, (count,))
    links = checked(arrays, "history_moves", np.int64, (-1, 2))
    firsts = checked(arrays, "history_starts", np.int64, (-1, _ROW_WORDS))
    if len(links) and not len(firsts):
        raise ValueError("its games have no starts")
    games, store = Store(len(links)), Store(count)
    spread(functools.partial(games.unpack_links, firsts.data, links.data), games.count)
    spread(functools.partial(store.unpack, rows.data, pasts.data, games), count)
    return store


def labels_in(arrays: Mapping[str, Any], count: int, names: Container[str] = LABELS) -> Arrays:
    return {
        name: checked(arrays, name, kind, (count, *shape)).copy()
        for name, (kind, shape) in ALL_LABELS.items()
        if name in arrays and name in names
    }
