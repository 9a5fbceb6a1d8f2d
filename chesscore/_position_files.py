"""Files of FEN or EPD lines: suites and opening lists."""

import re

from chesscore._board.board import Board
from chesscore._board.epd import IN_QUOTES, unescaped
from chesscore._board.intake import board_from_fen
from chesscore._io.files import StrPath
from chesscore._io.lines import at_line, numbered_lines

_POSITION = re.compile(
    r"(?:[^\s;]+\s+){3}[^\s;]+(?:\s+\d+\+\d+)?(?:\s+\d+\b){0,2}(?:\s+\+\d+\+\d+)?|[^;]*"
)
_WORD = re.compile(rf'(?:"{IN_QUOTES}"|[^\s;])+|;')  # a semicolon in quotes separates nothing
# These take moves or numbers, so a word after them that is an opcode must begin an operation.
_PLAIN_OPCODES = {*"acd acn acs am bm ce dm fmvn hmvc pm pv sm".split()}
_COUNTERS = {"hmvc": "halfmove_clock", "fmvn": "fullmove_number"}


def _operations(text: str) -> list[str]:
    """People leave out the semicolons, so an opcode can end an operation too."""
    words = _WORD.findall(text)
    operations: list[list[str]] = [[]]
    for word, following in zip(words, [*words[1:], ""], strict=False):
        current = operations[-1]
        is_opcode = word.lower() in (*_PLAIN_OPCODES, "id") or following.startswith('"')
        may_end = len(current) > 1 and (
            current[0].lower() in _PLAIN_OPCODES or current[-1].endswith('"')
        )
        if word == ";" or (is_opcode and may_end and not word.startswith('"')):
            operations.append([])
        if word != ";":
            operations[-1].append(word)
    return [" ".join(words) for words in operations if words]


def text_of(operand: str) -> str:
    """Of an operand such as ``id``'s, which may lack its quotes."""
    match = re.fullmatch(f'"({IN_QUOTES})"', operand)
    return unescaped(match[1]) if match else operand.strip('"')


def split_epd(
    line: str, counters: bool = True, kind: type[Board] = Board
) -> tuple[Board, list[str]]:
    """A suite's line as a board and the text of each operation. Raises ValueError.

    The counters come from the FEN, or with `counters` from ``hmvc`` and ``fmvn``. Chess960 is
    recognised by its castling rights.
    """
    position = _POSITION.match(line)
    assert position
    board = board_from_fen(position[0], kind=kind)
    operations = _operations(line[position.end() :])
    for operation in operations if counters else []:
        opcode, _, operand = operation.partition(" ")
        if name := _COUNTERS.get(opcode.lower()):
            if not re.fullmatch(r"[0-9]{1,18}", operand):
                raise ValueError(f"{opcode} needs a whole number, not {operand!r}")
            setattr(board, name, int(operand))
    board.fullmove_number = max(1, board.fullmove_number)
    return board, operations


def read_positions(
    path: StrPath, encoding: str | None = None, kind: type[Board] = Board
) -> list[Board]:
    """The positions of a file of FEN or EPD lines. Raises ValueError, naming the line."""
    boards = []
    for number, text in numbered_lines(path, encoding):
        with at_line(path, number):
            boards.append(split_epd(text, kind=kind)[0])
    if not boards:
        raise ValueError(f"{path} has no position")
    return boards
