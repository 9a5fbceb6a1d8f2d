"""Walks the tree on a card: a ply at a time within a slice, and depth first over the slices."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chesscore.perft._cuda.card import Card

# The sizes in bytes of the kernels' structs.
_WORD, _POSITION, _LISTED, _LINK, _BUCKET = 8, 64, 8, 16, 64

_MOST_MOVES = 768  # in any position; see _bitboard.pxd
_LARGEST_SLICE = 1 << 24  # moves: enough to fill a card, and few enough to stop promptly
_SMALLEST_SLICE = 1024
_LAST_PLIES = 3  # one kernel counts these, and the table keeps nothing below them

# Told the share of the work that is done. It may raise, to stop the walk.
Reporter = Callable[[float], object]


class _Ply(NamedTuple):
    size: int
    positions: int
    counts: int
    depth: int


class Walk:
    """Counts to one depth, with memory and a table that last from one call to the next.

    With `may_shrink` the table takes no more than three quarters of the free memory.
    """

    def __init__(self, card: Card, depth: int, table_size: int, may_shrink: bool = False) -> None:
        self._card, self._depth, self._lock = card, depth, threading.Lock()
        self._words = (_MOST_MOVES**depth).bit_length() // 64 + 1
        self._buffers: dict[tuple[str, int], Any] = {}
        self._branching = [64.0] * (depth + 1)
        with card.in_use():
            free = card.free_memory()
            table_size = min(table_size, free * 3 // 4) if may_shrink else table_size
            each_move = (depth + 1) * (_POSITION + _LISTED + _LINK + _WORD * self._words)
            self._room = min(_LARGEST_SLICE, (free - table_size) * 3 // 4 // each_move)
            if self._room < _SMALLEST_SLICE:
                job = f"a hash table of {table_size >> 20} MB" if table_size else "a count"
                raise MemoryError(f"{card.name} has {free >> 20} MB free, too little for {job}")
        self._buckets, self._table = table_size // _BUCKET, 0

    def count(self, roots: NDArray[np.uint64], report: Reporter) -> list[int]:
        """The leaves below each row of `roots`. Calls from several threads take turns."""
        if not self._depth:
            return [1] * len(roots)
        with self._lock, self._card.in_use():
            try:
                return [
                    leaves
                    for first in range(0, len(roots), self._room)
                    for leaves in self._count_roots(roots, first, report)
                ]
            except BaseException:
                # The table has slots left pending, and a traceback must not hold on to memory.
                self._buffers.clear()
                raise

    def _count_roots(self, roots: NDArray[np.uint64], first: int, report: Reporter) -> list[int]:
        card, some = self._card, roots[first : first + self._room]
        if self._buckets and not self._buffers:
            self._buffers["table", 0] = card.allocate(self._buckets * _BUCKET)
            self._table = self._buffers["table", 0].ptr
            card.clear(self._table, self._buckets * _BUCKET)
        positions = self._buffer("positions", self._depth, len(some), _POSITION)
        card.write(positions, some)
        ply = self._new_ply(len(some), positions, self._depth)
        self._count(ply, _part(report, first, len(some), len(roots)))
        found = card.read(ply.counts, len(some) * self._words).reshape(len(some), -1)
        return [int.from_bytes(words.tobytes(), "little") for words in found]

    def _buffer(self, name: str, depth: int, length: int, item_size: int) -> int:
        key = name, depth
        if key not in self._buffers or self._buffers[key].size < length * item_size:
            self._buffers.pop(key, None)
            self._buffers[key] = self._card.allocate(min(2 * length, self._room) * item_size)
        return int(self._buffers[key].ptr)

    def _zeros(self, name: str, depth: int, length: int, item_size: int) -> int:
        address = self._buffer(name, depth, length, item_size)
        self._card.clear(address, length * item_size)
        return address

    def _new_ply(self, size: int, positions: int, depth: int) -> _Ply:
        counts = self._zeros("counts", depth, size, _WORD * self._words)
        return _Ply(size, positions, counts, depth)

    def _count(self, ply: _Ply, report: Reporter) -> None:
        card, first = self._card, 0
        if ply.depth == 1:
            card.launch("count_one_ply", ply.size, ply.positions, ply.counts, self._words)
            return
        while first < ply.size:
            report(first / ply.size)
            taken, listed, moves = self._list_moves(ply, first)
            arguments = listed, ply.positions, ply.counts, self._words
            if ply.depth == _LAST_PLIES:
                card.launch("count_last_plies", moves, *arguments)
            elif moves:
                self._count_children(ply, moves, arguments, _part(report, first, taken, ply.size))
            first += taken

    def _list_moves(self, ply: _Ply, first: int) -> tuple[int, int, int]:
        """Lists as many positions' moves as fit: how many positions, where, and how many moves."""
        while True:
            taken = min(ply.size - first, max(1, int(self._room / self._branching[ply.depth])))
            room = min(self._room, taken * _MOST_MOVES)
            listed = self._buffer("listed", ply.depth, room, _LISTED)
            length = self._zeros("lengths", 0, 2, _WORD)
            self._card.launch("list_all", taken, first, ply.positions, listed, room, length)
            moves = int(self._card.read(length, 1)[0])
            self._branching[ply.depth] = 1 + 1.25 * moves / taken
            if moves <= room:
                return taken, listed, moves

    def _count_children(
        self, ply: _Ply, moves: int, arguments: tuple[int, ...], report: Reporter
    ) -> None:
        card, depth = self._card, ply.depth - 1
        positions = self._buffer("positions", depth, moves, _POSITION)
        links = self._buffer("links", depth, moves, _LINK)
        lengths = self._zeros("lengths", 0, 2, _WORD)
        table = self._table, self._buckets if depth >= _LAST_PLIES else 0, depth
        card.launch("make_children", moves, *arguments, positions, links, lengths, *table)
        new, repeated = card.read(lengths, 2).tolist()
        if new:
            children = self._new_ply(new, positions, depth)
            self._count(children, report)
            adding = children.counts, ply.counts, self._words, self._table
            card.launch("add_children", new, links, *adding)
            card.launch("add_repeats", repeated, links + (moves - repeated) * _LINK, *adding)


def _part(report: Reporter, first: int, length: int, whole: int) -> Reporter:
    return lambda share: report((first + share * length) / whole)
