"""Perft suites: positions with their known counts."""

import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from chesscore import Board
from chesscore._io.files import StrPath
from chesscore._io.lines import numbered_lines
from chesscore._io.position_files import split_epd
from chesscore.perft._count import check_depth, count

BUILT_IN_SUITE = Path(__file__).with_name("standard.epd")

_DEPTH_OPCODE = re.compile(r"d\d+\b", re.IGNORECASE)
_COUNT = re.compile(r"d(\d+)\s+(\d{1,30}|\d{1,3}(?:,\d{3}){1,9})", re.IGNORECASE)


@dataclass(frozen=True)
class Case:
    """One line of a suite. `counts` maps depths to the expected numbers of leaves."""

    line: int
    name: str
    fen: str
    chess960: bool
    counts: dict[int, int]

    def board(self) -> Board:
        """A new board in the case's position."""
        return Board(self.fen, chess960=self.chess960)

    def __str__(self) -> str:
        counts = [f"D{depth} {leaves}" for depth, leaves in self.counts.items()]
        return " ; ".join([self.fen, *counts, *([f'id "{self.name}"'] if self.name else [])])


@dataclass(frozen=True)
class Check:
    """One count, expected and found."""

    case: Case
    depth: int
    expected: int
    actual: int
    seconds: float

    @property
    def passed(self) -> bool:
        """Whether the counts agree."""
        return self.actual == self.expected


def _read_case(number: int, text: str) -> Case:
    board, operations = split_epd(text)
    name, counts = "", {}
    for operation in operations:
        if match := _COUNT.fullmatch(operation):
            depth = check_depth(int(match[1]))
            if depth in counts:
                raise ValueError(f"depth {depth} is given twice")
            counts[depth] = int(match[2].replace(",", ""))
        elif _DEPTH_OPCODE.match(operation) or operation[:1].isdigit():
            raise ValueError(f"expected a depth and a count like 'D3 8902', not {operation!r}")
        elif operation.lower().startswith("id "):
            # No count depends on it, so a byte in another encoding is shown as an escape.
            label = operation[3:].strip().strip('"').encode(errors="surrogateescape")
            name = label.decode(errors="backslashreplace")
    if not counts:
        raise ValueError("no counts like '; D1 20' follow the position")
    return Case(number, name, board.fen(en_passant="fen"), board.chess960, counts)


def read_suite(path: StrPath | None = None, *, encoding: str | None = None) -> list[Case]:
    """The cases of a perft EPD file, or of the built-in suite.

    A line is a FEN followed by counts like ``; D1 20 ; D2 400``. Chess960 is recognised by its
    castling rights. Raises ValueError, naming the line, if one is malformed or there is none.
    """
    path = BUILT_IN_SUITE if path is None else path
    cases = []
    for number, text in numbered_lines(path, encoding):
        try:
            cases.append(_read_case(number, text))
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
    if not cases:
        raise ValueError(f"{path} has no position to check")
    return cases


def verify(
    case: Case, *, max_nodes: int | None = None, counter: Callable[[Board, int], int] = count
) -> Iterator[Check]:
    """Runs `counter` at each depth of a case whose expected count is at most `max_nodes`."""
    for depth, expected in sorted(case.counts.items()):
        if max_nodes is None or expected <= max_nodes:
            started = time.perf_counter()
            actual = counter(case.board(), depth)
            yield Check(case, depth, expected, actual, time.perf_counter() - started)
