"""Reading a text file line by line."""

import codecs
import contextlib
import io
import itertools
import re
from collections.abc import Iterator

from chesscore._io.files import StrPath, decompressed, reading, wrong_encoding

MAX_LINE_LENGTH = 65536
_UNDECODED = re.compile("[\udc80-\udcff]")


def codec_name(encoding: str | None) -> str:
    """Raises ValueError for a name that is no text encoding."""
    try:
        b" ".decode(encoding or "utf-8", "ignore")
    except LookupError as error:
        raise ValueError(str(error)) from None
    return codecs.lookup(encoding or "utf-8").name


def numbered_lines(path: StrPath, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Each line that holds something, stripped, with its number. ``#`` starts a comment line.

    A byte that is not in the encoding does no harm in text that nobody needs, so it is kept as a
    surrogate: pass what is needed through `decoded`. Raises ValueError for a line that is too long.
    """
    name = codec_name(encoding)
    with io.TextIOWrapper(decompressed(path), name, "surrogateescape") as lines:
        for number in itertools.count(1):
            try:
                with reading(path):
                    line = lines.readline(MAX_LINE_LENGTH + 1)
            except UnicodeError:
                raise wrong_encoding(f"{path}, line {number}", encoding) from None
            if not line:
                return
            if len(line) > MAX_LINE_LENGTH:
                raise ValueError(f"{path}, line {number}: longer than {MAX_LINE_LENGTH} characters")
            # DOS tools end lines and files with the first two.
            text = line.strip().strip("\0\x1a\ufeff").strip()
            if "\0" in text:
                raise wrong_encoding(f"{path}, line {number}", encoding, "utf-16")
            if text and not text.startswith("#"):
                yield number, text


@contextlib.contextmanager
def at_line(path: StrPath, number: int) -> Iterator[None]:
    """Puts the place before the message of any ValueError."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}, line {number}: {error}") from None


def decoded(text: str, place: str, encoding: str | None = None) -> str:
    """Raises UnicodeError if a part of a line holds a byte that is not in the encoding."""
    if _UNDECODED.search(text):
        raise wrong_encoding(place, encoding)
    return text
