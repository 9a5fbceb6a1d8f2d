"""Large arrays in memory that was used a moment ago, and so is still in the processor's cache."""

import math
import weakref
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_HUGE_PAGE = 2 << 20
_SIZES = range(1 << 19, 1 << 25)  # in bytes; smaller and larger arrays gain nothing
_MOST_BLOCKS = 3


class Recycler:
    """Makes arrays of up to `rows` rows. Memory is used again only when nothing refers to it."""

    def __init__(self, rows: int, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        self._shape, self._dtype, self._cells = shape, np.dtype(dtype), math.prod(shape)
        self._size = rows * self._cells * self._dtype.itemsize
        self._blocks: list[memoryview] = []
        self._borrowers: dict[int, weakref.ref[NDArray[Any]]] = {}

    def _free_block(self) -> int | None:
        for number, borrower in self._borrowers.items():
            if borrower() is None:
                return number
        if self._size not in _SIZES or len(self._blocks) == _MOST_BLOCKS:
            return None
        # NumPy asks for huge pages, which need an aligned address and room to their end.
        memory = np.empty(self._size + 2 * _HUGE_PAGE, np.uint8)
        self._blocks.append(memory[-memory.ctypes.data % _HUGE_PAGE :].data)
        return len(self._blocks) - 1

    def empty(self, rows: int) -> NDArray[Any]:
        if (number := self._free_block()) is None:
            return np.empty((rows, *self._shape), self._dtype)
        # Its base is no array, so every view of this one keeps this one alive.
        cells = np.frombuffer(self._blocks[number], self._dtype, rows * self._cells)
        self._borrowers[number] = weakref.ref(cells)
        return cells.reshape(rows, *self._shape)
