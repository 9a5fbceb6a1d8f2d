"""The first 32 bytes of a binary file: what it is, its format's version, and two numbers."""

import struct
from dataclasses import dataclass

from chesscore._io.files import StrPath, check_version

_LAYOUT = struct.Struct("<16sIIQ")
HEADER_SIZE = _LAYOUT.size


@dataclass(frozen=True)
class FileKind:
    magic: bytes
    noun: str
    version: int  # the newest

    def header(self, first: int, second: int) -> bytes:
        return _LAYOUT.pack(self.magic, self.version, first, second)

    def opens(self, start: bytes) -> bool:
        return start.startswith(self.magic)

    def read_header(self, start: bytes, path: StrPath) -> tuple[int, int, int]:
        """The version and the two numbers. Raises ValueError for a foreign, cut or newer file."""
        if not self.opens(start):
            raise ValueError(f"{path} is not a chesscore {self.noun}")
        if len(start) < HEADER_SIZE:
            raise ValueError(f"{path} is truncated")
        _, version, first, second = _LAYOUT.unpack_from(start)
        check_version(path, self.noun, version, self.version)
        return version, first, second


NETWORK_FILE = FileKind(b"chesscore net", "network file", 2)
DATA_FILE = FileKind(b"chesscore data", "training data file", 1)
