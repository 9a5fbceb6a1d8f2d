"""A trained network, and its file."""

import zlib
from pathlib import Path
from typing import Self

from chesscore._io.files import StrPath
from chesscore._io.writing import creating
from chesscore._machine.kernels import network_kernel
from chesscore.search._network.headers import HEADER_SIZE, NETWORK_FILE
from chesscore.search._network.layers import Layers, size_for

BUILT_IN_NETWORK = Path(__file__).with_name("default.net")


class Network:
    """A quantised, efficiently updatable network, for ``evaluate=``.

    :meth:`load` reads one, and ``chesscore train`` makes one. `width` is the number of neurons
    that each side has.
    """

    def __init__(self, width: int, weights: bytes) -> None:
        self.width = width
        self._weights = weights
        self._layers = Layers(width, weights, network_kernel())

    @classmethod
    def load(cls, path: StrPath | None = None) -> Self:
        """Reads a file, by default the built-in one.

        Raises ValueError, naming the file, if it is foreign, newer, truncated or damaged.
        """
        path = BUILT_IN_NETWORK if path is None else path
        with open(path, "rb") as file:
            width, checksum = NETWORK_FILE.read_header(file.read(HEADER_SIZE), path)
            try:
                size = size_for(width)
                weights = file.read(size + 1)
                if len(weights) >= size and zlib.crc32(weights) != checksum:
                    raise ValueError("its checksum is wrong")
            except ValueError as error:
                raise ValueError(f"{path} is damaged: {error}") from None
        if len(weights) < size:
            raise ValueError(f"{path} is truncated: it has {len(weights)} of {size} bytes")
        return cls(width, weights)

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Raises FileExistsError if the file exists, unless `overwrite`."""
        with creating(path, overwrite) as file:
            file.write(NETWORK_FILE.header(self.width, zlib.crc32(self._weights)) + self._weights)

    def __reduce__(self) -> tuple[object, ...]:
        return Network, (self.width, self._weights)


_network_format_1 = Network  # the name in stored pickles
