"""Reading the line-based files that users bring: EPD suites and opening lists."""

import os
import re
from collections.abc import Iterator

from chesscore._board.board import Board

MAX_LINE_LENGTH = 65536

StrPath = str | os.PathLike[str]

_POSITION = re.compile(r"(?:[^\s;]+\s+){3}[^\s;]+(?:\s+\d+\b){0,2}|[^;]*")
_OPERATION = re.compile(r'(?:"[^"]*"|[^;])+')  # a semicolon inside quotes separates nothing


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


def split_epd(line: str) -> tuple[Board, list[str]]:
    """A suite's line as a board and the text of each operation. Raises ValueError.

    FEN counters may follow the position, and Chess960 is recognised by its castling rights.
    """
    position = _POSITION.match(line)
    assert position
    board = Board(position[0])
    board.chess960 = board.has_chess960_castling_rights()
    operations = [text.strip() for text in _OPERATION.findall(line, position.end())]
    return board, [text for text in operations if text]


def read_positions(path: StrPath) -> list[Board]:
    """The positions of a file of FEN or EPD lines. Raises ValueError, naming the line."""
    boards = []
    for number, text in numbered_lines(path):
        try:
            boards.append(split_epd(text)[0])
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
    if not boards:
        raise ValueError(f"{path} has no position")
    return boards
