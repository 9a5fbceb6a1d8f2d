"""A trained network, and its file."""

import importlib
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from chesscore._io.files import StrPath
from chesscore._io.writing import creating
from chesscore._machine.kernels import chosen_kernel
from chesscore.search._network.headers import HEADER_SIZE, NETWORK_FILE
from chesscore.search._network.layers import LAYOUT, Layers, size_for

BUILT_IN_NETWORK = Path(__file__).with_name("default.net")
ONE_BUCKET = bytes(LAYOUT["king_squares"])
_WIDEST_IN_FORMAT_1 = 512


def network_level(name: str | None) -> str:
    """The network counts no bits, and its portable vectors are NEON's on Arm."""
    name = chosen_kernel(name)
    return {"avx512vpopcnt": "avx512", "neon": "portable"}.get(name, name)


def network_kernel(name: str | None = None) -> object:
    return importlib.import_module(f"{__package__}._{network_level(name)}.kernel").ENTRY_POINT


class Network:
    """A quantised, efficiently updatable network, for ``evaluate=``.

    :meth:`load` reads one, and ``chesscore train`` makes one. `width` is the number of neurons
    that each side has. `king_buckets` has a bucket's number for each square on files a to d, from
    a1 to d8; by default there is one bucket.
    """

    def __init__(
        self, width: int, weights: bytes, king_buckets: Iterable[int] | None = None
    ) -> None:
        self.width = width
        self.king_buckets = ONE_BUCKET if king_buckets is None else bytes(list(king_buckets))
        self._weights = weights
        self._layers = Layers(width, self.king_buckets, weights, network_kernel())

    @classmethod
    def load(cls, path: StrPath | None = None) -> Self:
        """Reads a file, by default the built-in one.

        Raises ValueError, naming the file, if it is foreign, newer, truncated or damaged.
        """
        path = BUILT_IN_NETWORK if path is None else path
        with open(path, "rb") as file:
            version, width, checksum = NETWORK_FILE.read_header(file.read(HEADER_SIZE), path)
            buckets = file.read(len(ONE_BUCKET)) if version > 1 else b""
            if version > 1 and len(buckets) < len(ONE_BUCKET):
                raise ValueError(f"{path} is truncated")
            try:
                size = size_for(width, buckets or ONE_BUCKET)
                weights = file.read(size + 1)
                if len(weights) >= size:
                    if zlib.crc32(buckets + weights) != checksum:
                        raise ValueError("its checksum is wrong")
                    return cls(width, weights, buckets or None)
            except ValueError as error:
                raise ValueError(f"{path} is damaged: {error}") from None
        raise ValueError(f"{path} is truncated: it has {len(weights)} of {size} bytes")

    def _checksum(self) -> int:
        """Journals hold it, from when a narrow network with one bucket was saved without them."""
        has_buckets = any(self.king_buckets) or self.width > _WIDEST_IN_FORMAT_1
        return zlib.crc32(self.king_buckets * has_buckets + self._weights)

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Raises FileExistsError if the file exists, unless `overwrite`."""
        contents = self.king_buckets + self._weights
        with creating(path, overwrite) as file:
            file.write(NETWORK_FILE.header(self.width, zlib.crc32(contents)) + contents)

    def __reduce__(self) -> tuple[object, ...]:
        return Network, (self.width, self._weights, self.king_buckets)
