"""What a job's results are made from: the content of its inputs, and chesscore's own build."""

import dataclasses
import functools
import os
import stat
from collections.abc import Mapping
from pathlib import Path

from chesscore._io.files import StrPath

try:  # the same sums several times as fast, where xopen has brought it
    from zlib_ng.zlib_ng import crc32
except ImportError:
    from zlib import crc32

_PIECE_SIZE = 1 << 18  # it stays in the processor's cache
_ROOT = Path(__file__).parents[1]
# A wheel has these inside the library. A clone has them beside it, under their last names.
_UPPER_FLOORS = """
    cli perft search search/_players search/_review search/_uci search/matches search/training
""".split()
# Compiled files differ from machine to machine, and a wheel lacks their sources. The build leaves
# compiled-from.txt to stand for both.
_NOT_OF_THE_BUILD = (".so", ".pyd", ".pyc", ".pyx", ".pxi", ".orig", "~")


def digest(content: bytes) -> str:
    return f"{crc32(content):08x}-{len(content)}"


def digest_of(path: StrPath) -> str:
    """The `digest` of a whole file. It tells of accidents, and is no defence against forgery."""
    checksum, size, piece = 0, 0, memoryview(bytearray(_PIECE_SIZE))
    with open(path, "rb", buffering=0) as file:
        while length := file.readinto(piece):
            checksum, size = crc32(piece[:length], checksum), size + length
    return f"{checksum:08x}-{size}"


@functools.cache
def build_files() -> dict[str, str]:
    """The digest of each file of this chesscore, alike for a clone and a wheel on any system."""
    digests = {}
    for package in ["", *(floor for floor in _UPPER_FLOORS if not (_ROOT / "cli").is_dir())]:
        root = _ROOT.with_name(Path(package).name.lstrip("_")) if package else _ROOT
        for path in root.rglob("[!.]*"):
            if not path.name.endswith(_NOT_OF_THE_BUILD) and path.is_file():
                name = Path("chesscore", package, path.relative_to(root)).as_posix()
                digests[name] = digest(path.read_bytes().replace(b"\r\n", b"\n"))
    return {name: digests[name] for name in sorted(digests) if "/__pycache__/" not in name}


def build(*left_out: str) -> str:
    """One digest for `build_files`, without the subpackages that are `left_out`."""
    kept = [one for one in build_files().items() if one[0].split("/")[1] not in left_out]
    return digest(repr(kept).encode())


@dataclasses.dataclass
class Fingerprint:
    """`build` is None if the results do not depend on it.

    `inputs` has digests by the names that users know, and None for a pipe, which cannot be read
    twice. `modified` has the times of files, for journals that are too old to have digests.
    """

    build: str | None = None
    inputs: dict[str, str | None] = dataclasses.field(default_factory=dict)
    modified: dict[str, float] = dataclasses.field(default_factory=dict)

    def add_file(self, name: str, path: StrPath) -> None:
        if path == "-" or not stat.S_ISREG(os.stat(path).st_mode):
            self.inputs[name] = None
        else:
            self.inputs[name], self.modified[name] = digest_of(path), os.path.getmtime(path)

    def changed_from(self, earlier: Mapping[str, str | None]) -> list[str]:
        """A file that was not there then is no input: the job itself may have written it."""
        return [name for name, then in earlier.items() if self.inputs.get(name, "") != then]
