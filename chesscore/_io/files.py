"""Users' files: written whole or not at all, and read only in a format that is known."""

import contextlib
import errno
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO

StrPath = str | os.PathLike[str]


def check_version(path: object, noun: str, found: object, known: int) -> None:
    if found != known:
        raise ValueError(
            f"{path} is a {noun} of format {found!r:.40}, and this chesscore reads format {known}"
        )


def refuse_existing(path: StrPath, overwrite: bool) -> None:
    """Raises what `creating` would, so that long work can find out before it starts."""
    if Path(path).is_file() and not overwrite:
        raise FileExistsError(f"{path} exists; pass overwrite=True or --force to replace it")
    if Path(path).is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path))
    if not Path(path).parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))


@contextlib.contextmanager
def creating(path: StrPath, overwrite: bool) -> Iterator[IO[bytes]]:
    """The file appears at `path` only if the block ends without an exception."""
    path = Path(path)
    if path.exists() and not path.is_file() and not path.is_dir():
        with path.open("wb") as device:  # a pipe or a device cannot be replaced
            yield device
        return
    refuse_existing(path, overwrite)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("xb") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
