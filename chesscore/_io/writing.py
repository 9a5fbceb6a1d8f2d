"""The one way to write a file: whole or not at all, and with errors that name it."""

import contextlib
import errno
import glob
import io
import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING

from chesscore._io.files import StrPath, compressing
from chesscore._machine.system import copy_permissions, release_for_renaming, try_lock

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_LONGEST_STEM = 48  # characters of a draft's name, which must fit wherever the file's own does


@contextlib.contextmanager
def _naming(path: StrPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno is None:
            raise
        raise type(error)(error.errno, error.strerror, os.fspath(path)) from None


def _refuse_dash(path: StrPath) -> None:
    if path == "-":
        raise ValueError("this cannot be written to standard output; name a file in place of -")


class Output(io.FileIO):
    """An unbuffered file that writes all that it is given, or raises an error that names it."""

    def __init__(self, path: StrPath, mode: str, name: StrPath | None = None) -> None:
        _refuse_dash(path)
        with _naming(name or path):
            super().__init__(path, mode)
        self.name = os.fspath(name or path)

    def write(self, data: "ReadableBuffer", /) -> int:
        rest = whole = memoryview(data).cast("B")
        with _naming(self.name):
            while rest:
                rest = rest[super().write(rest) :]
        return len(whole)

    def append(self, data: bytes) -> None:
        """Writes at the current place and on to the disk. A failure leaves no torn end."""
        size = os.fstat(self.fileno()).st_size
        try:
            self.write(data)
            self.sync()
        except OSError:
            with contextlib.suppress(OSError):
                self.truncate(size)
            raise

    def sync(self) -> None:
        if Path(self.name).is_file() or not Path(self.name).exists():  # not a pipe or a device
            with _naming(self.name):
                os.fsync(self.fileno())

    def claim(self) -> None:
        """Keeps other jobs away until the file is closed."""
        if not try_lock(self.fileno()):
            raise ValueError(f"{self.name} is in use by a job that is still running")


def is_device(path: StrPath) -> bool:
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _exists_error(path: StrPath) -> FileExistsError:
    return FileExistsError(f"{path} exists; pass overwrite=True or --force to replace it")


def refuse_existing(path: StrPath, overwrite: bool) -> None:
    """Raises what `creating` would, so that long work can find out before it starts."""
    _refuse_dash(path)
    if Path(path).is_file() and not overwrite:
        raise _exists_error(path)
    if Path(path).is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path))
    if not Path(path).parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))


def refuse_overlap(outputs: Iterable[object], inputs: Iterable[object] = ()) -> None:
    """No output may be an input or another output, under any name. Only paths are looked at."""

    def is_same(one: Path, other: Path) -> bool:
        if one.exists() and other.exists():
            return one.samefile(other) and one.is_file()
        return one.resolve() == other.resolve()

    written = [Path(one) for one in outputs if isinstance(one, str | os.PathLike)]
    read = [Path(one) for one in inputs if isinstance(one, str | os.PathLike)]
    for output, source in itertools.product(written, filter(os.path.isfile, read)):
        if is_same(output, source):
            raise ValueError(f"{output} is also an input, and would be lost; name another output")
    for output, other in itertools.combinations(written, 2):
        if is_same(output, other):
            raise ValueError(f"{output} is named for two outputs")


def _remove_abandoned_drafts(folder: Path, stem: str) -> None:
    """A run holds its draft's lock, so one that can be locked was left by a run that was killed."""
    for draft in folder.glob(f"{glob.escape(stem)}.{'[0-9a-f]' * 8}.part"):
        with contextlib.suppress(OSError), draft.open("rb") as file:
            if try_lock(file.fileno()):
                release_for_renaming(file)
                draft.unlink()


def _put_in_place(draft: Path, target: Path, overwrite: bool) -> None:
    if overwrite:
        draft.replace(target)
    else:
        try:
            target.hardlink_to(draft)  # unlike a rename, it fails if the name is taken
        except OSError:  # or if the file system has no hard links
            refuse_existing(target, overwrite)
            draft.replace(target)


@contextlib.contextmanager
def creating(path: StrPath, overwrite: bool) -> Iterator[IO[bytes]]:
    """The file appears at `path` only if the block ends without an exception."""
    if is_device(path):
        with io.BufferedWriter(Output(path, "w")) as device:
            yield device
        return
    refuse_existing(path, overwrite)
    target = Path(os.path.realpath(path))
    stem = f".{target.name[:_LONGEST_STEM]}"
    draft = target.with_name(f"{stem}.{os.urandom(4).hex()}.part")
    _remove_abandoned_drafts(target.parent, stem)
    raw = Output(draft, "x", name=path)
    try:
        with io.BufferedWriter(raw) as file:
            raw.claim()
            if target.exists():
                copy_permissions(raw.fileno(), target.stat())
            yield file
            file.flush()
            raw.sync()
            release_for_renaming(file)
            with _naming(path):
                _put_in_place(draft, target, overwrite)
    finally:
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def creating_text(path: StrPath, overwrite: bool) -> Iterator[IO[bytes]]:
    """`creating` for UTF-8, which is compressed if the name says so."""
    with creating(path, overwrite) as file, compressing(file) as stream:
        yield stream
