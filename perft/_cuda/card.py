"""One card: its memory, its compiled kernels, and its errors. Only this file knows CuPy."""

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chesscore._io.extras import import_extra
from chesscore.perft._cuda import DeviceError

OLDEST_CAPABILITY = (7, 5)
BLOCK = 128  # threads
OPTIONS = ("-std=c++17", f"-DBLOCK={BLOCK}", "-DRESIDENT=5")

_PARTS = "bits multipliers tables position rules survey tolls quiet_moves last_plies tree".split()
_TABLE_THREADS = 2 * 64 * 4096


def source() -> str:
    """The parts as one text, since CuPy's cache would not notice a change in an included file."""
    files = [Path(__file__).with_name("source") / f"{part}.cuh" for part in _PARTS]
    return "".join(f'#line 1 "{file.name}"\n{file.read_text("utf-8")}' for file in files)


class Card:
    """All methods are called within `in_use`. Memory goes by its address."""

    def __init__(self, number: int) -> None:
        self._cupy, self._number = import_extra("cupy", "cuda"), number
        self._runtime = self._cupy.cuda.runtime
        try:
            cards = self._runtime.getDeviceCount()
        except RuntimeError as error:
            raise DeviceError(f"no NVIDIA card with a driver for CUDA was found: {error}") from None
        if number >= cards:
            raise DeviceError(f"there is no cuda:{number}: the last card is cuda:{cards - 1}")
        with self.in_use():
            properties = self._runtime.getDeviceProperties(number)
            self.name: str = properties["name"].decode()
            if (capability := (properties["major"], properties["minor"])) < OLDEST_CAPABILITY:
                raise DeviceError(
                    "{} has compute capability {}.{}, and {}.{} is needed".format(
                        self.name, *capability, *OLDEST_CAPABILITY
                    )
                )
            module = self._cupy.RawModule(code=source(), options=OPTIONS)
            self._kernel = functools.cache(module.get_function)
            self.launch("fill_tables", _TABLE_THREADS)

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        """Makes this the thread's card, and turns CUDA's errors into ours."""
        try:
            with self._cupy.cuda.Device(self._number):
                yield
        except (RuntimeError, self._cupy.cuda.compiler.CompileException) as error:
            if "out of memory" in str(error):
                raise MemoryError(f"cuda:{self._number} has run out of memory") from None
            raise DeviceError(f"cuda:{self._number} failed: {error}") from error

    def free_memory(self) -> int:
        return int(self._runtime.memGetInfo()[0])

    def allocate(self, size: int) -> Any:
        """An object with `ptr` and `size`. The memory goes back when the object does."""
        return self._cupy.cuda.Memory(size)

    def clear(self, address: int, size: int) -> None:
        self._runtime.memset(address, 0, size)

    def write(self, address: int, words: NDArray[np.uint64]) -> None:
        self._runtime.memcpy(
            address, words.ctypes.data, words.nbytes, self._runtime.memcpyHostToDevice
        )

    def read(self, address: int, length: int) -> NDArray[np.uint64]:
        """Waits for every launch so far, and raises if one of them failed."""
        words = np.empty(length, np.uint64)
        self._runtime.memcpy(
            words.ctypes.data, address, words.nbytes, self._runtime.memcpyDeviceToHost
        )
        return words

    def launch(self, kernel: str, threads: int, *arguments: int) -> None:
        """Every parameter of a kernel is 64 bits wide, and the first is the number of threads."""
        if threads:
            words = tuple(map(np.uint64, (threads, *arguments)))
            self._kernel(kernel)((-(-threads // BLOCK),), (BLOCK,), words)


@functools.cache
def open_card(number: int) -> Card:
    return Card(number)
