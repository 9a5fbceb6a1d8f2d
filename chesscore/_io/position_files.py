"""Files of FEN or EPD lines: suites and opening lists."""

import re

from chesscore._board.board import Board
from chesscore._board.intake import board_from_fen
from chesscore._io.files import StrPath
from chesscore._io.lines import numbered_lines

_POSITION = re.compile(r"(?:[^\s;]+\s+){3}[^\s;]+(?:\s+\d+\b){0,2}|[^;]*")
_OPERATION = re.compile(r'(?:"[^"]*"|[^;])+')  # a semicolon inside quotes separates nothing


def split_epd(line: str) -> tuple[Board, list[str]]:
    """A suite's line as a board and the text of each operation. Raises ValueError.

    FEN counters may follow the position, and Chess960 is recognised by its castling rights.
    """
    position = _POSITION.match(line)
    assert position
    board = board_from_fen(position[0])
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
