"""Reading a text file line by line."""

from collections.abc import Iterator

from chesscore._io.files import StrPath

MAX_LINE_LENGTH = 65536


def numbered_lines(path: StrPath) -> Iterator[tuple[int, str]]:
    """Each line that holds something, stripped, with its number. ``#`` starts a comment line.

    Raises ValueError, naming the file and the line, for a line that is too long.
    """
    # Only comments and labels can hold more than ASCII, so a stray byte need not stop the reading.
    with open(path, encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(iter(lambda: lines.readline(MAX_LINE_LENGTH + 1), ""), 1):
            if len(line) > MAX_LINE_LENGTH:
                raise ValueError(f"{path}, line {number}: longer than {MAX_LINE_LENGTH} characters")
            text = line.strip().strip("\0\x1a").strip()  # DOS tools end lines and files with these
            if "\0" in text:
                raise ValueError(f"{path}, line {number}: not text; save the file as UTF-8")
            if text and not text.startswith("#"):
                yield number, text
