"""Users' files: paths, versions and compression."""

import contextlib
import io
import logging
import os
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any, cast

StrPath = str | os.PathLike[str]

# For input that is passed over. Commands show these as notes on standard error.
NOTES = logging.getLogger("chesscore")
_BINARY = re.compile(rb"[\x01-\x08\x0e-\x19]")


def as_paths(given: StrPath | Iterable[StrPath]) -> list[StrPath]:
    paths: list[StrPath] = [given] if isinstance(given, str | os.PathLike) else list(given)
    if not paths:
        raise ValueError("there is no file to read")
    return paths


def check_version(path: object, noun: str, found: object, newest: int) -> None:
    if found not in range(1, newest + 1):
        known = f"formats 1 to {newest}" if newest > 1 else "format 1"
        raise ValueError(
            f"{path} is a {noun} of format {found!r:.40}, and this chesscore reads {known}"
        )


def decompressed(file: StrPath | IO[bytes]) -> IO[bytes]:
    """Its `read1` gives all that a cut file holds, before the error."""
    import gzip  # these are loaded late, since most programs never need them

    from xopen import xopen

    # xopen's gzip reader, and the buffer that it puts on zstd, both drop what they last decoded.
    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", "")
    if str(name).endswith(".gz"):
        return cast(IO[bytes], gzip.open(file))
    # pzstd, which Lichess uses, starts with a skippable frame, which xopen does not know.
    is_pzstd = hasattr(file, "peek") and file.peek(4)[1:4] == b"\x2a\x4d\x18"
    stream: Any = xopen(file, "rb", threads=0, format="zst" if is_pzstd else None)
    return cast(
        IO[bytes], stream.detach() if hasattr(getattr(stream, "raw", None), "read1") else stream
    )


@contextlib.contextmanager
def compressing(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """Writes to an open file, compressed if its name says so, and leaves it open."""
    from xopen import xopen

    stream = xopen(file, "wb", threads=0)
    try:
        yield stream
    finally:
        if stream is not file:
            stream.close()


@contextlib.contextmanager
def reading(name: object) -> Iterator[None]:
    """Each decompressor has error classes of its own, and none names the file."""
    try:
        yield
    except (UnicodeError, MemoryError, io.UnsupportedOperation):
        raise
    except Exception as error:
        raise OSError(f"{name} cannot be read: {error}") from error


def wrong_encoding(place: str, encoding: str | None, example: str = "latin-1") -> UnicodeError:
    return UnicodeError(
        f"{place}: the text is not {encoding or 'UTF-8'}; "
        f"name its encoding with encoding= or --encoding, for example {example}"
    )


def check_is_text(start: bytes, name: str) -> None:
    """By the first bytes of a file that should be UTF-8."""
    if b"\0" in start[:4]:
        raise wrong_encoding(f"{name}, line 1", None, "utf-16")
    if start.startswith(b"PAR1\x15"):
        raise ValueError(f"{name} is Parquet; tables.games reads that, if you pass movetext=")
    if start.startswith(b"ARROW1\0"):
        raise ValueError(f"{name} is Feather; pass the table that pyarrow.feather.read_table gives")
    if _BINARY.search(start[:16]):
        raise ValueError(
            f"{name} is not text. If it is an archive, such as a .zip, unpack it first; "
            "if it is compressed, its name must end in .gz, .bz2, .xz or .zst"
        )


def speak_utf8(stream: IO[str]) -> None:
    """For a program's own output. A terminal keeps its encoding, and shows ? for the rest."""
    if isinstance(stream, io.TextIOWrapper) and stream.encoding.lower() != "utf-8":
        stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
