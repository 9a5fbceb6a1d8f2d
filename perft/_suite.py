"""Perft suites: positions with their known counts."""

import contextlib
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chesscore import Board
from chesscore._board.intake import board_from_fen
from chesscore._io.files import StrPath
from chesscore._io.lines import numbered_lines
from chesscore._io.position_files import split_epd
from chesscore.perft._count import check_depth, count
from chesscore.perft._suite_blocks import SuiteBlock, read_blocks
from chesscore.variant import find_variant

BUILT_IN_SUITE = Path(__file__).with_name("standard.epd")

_DEPTH_OPCODE = re.compile(r"d\d+\b", re.IGNORECASE)
_COUNT = re.compile(r"d(\d+)\s+(\d{1,30}|\d{1,3}(?:,\d{3}){1,9})", re.IGNORECASE)


@dataclass(frozen=True)
class Case:
    """One position of a suite. `counts` maps depths to the expected numbers of leaves."""

    line: int
    name: str
    fen: str
    chess960: bool
    counts: dict[int, int]
    variant: str = "chess"

    def board(self) -> Board:
        """A new board in the case's position."""
        return find_variant(self.variant)(self.fen, chess960=self.chess960)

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


def _case(line: int, name: str, board: Board, counts: list[tuple[int, int]]) -> Case:
    if not counts:
        raise ValueError("no counts like '; D1 20' follow the position")
    by_depth: dict[int, int] = {}
    for depth, leaves in counts:
        if check_depth(depth) in by_depth:
            raise ValueError(f"depth {depth} is given twice")
        by_depth[depth] = leaves
    # No count depends on it, so a byte in another encoding is shown as an escape.
    name = name.encode(errors="surrogateescape").decode(errors="backslashreplace")
    fen = board.fen(en_passant="fen")
    return Case(line, name, fen, board.chess960, by_depth, str(board.uci_variant))


def _read_line(number: int, text: str, kind: type[Board]) -> Case:
    board, operations = split_epd(text, kind=kind)
    name, counts = "", []
    for operation in operations:
        if match := _COUNT.fullmatch(operation):
            counts.append((int(match[1]), int(match[2].replace(",", ""))))
        elif _DEPTH_OPCODE.match(operation) or operation[:1].isdigit():
            raise ValueError(f"expected a depth and a count like 'D3 8902', not {operation!r}")
        elif operation.lower().startswith("id "):
            name = operation[3:].strip().strip('"')
    return _case(number, name, board, counts)


def _read_block(number: int, block: SuiteBlock, kind: type[Board]) -> Case:
    if not block.counts:
        raise ValueError("expected an 'epd' line, and counts like 'perft 3 8902'")
    return _case(number, block.name, board_from_fen(block.position, kind=kind), block.counts)


def _variant_named_by(path: StrPath) -> type[Board]:
    with contextlib.suppress(ValueError):
        return find_variant(Path(path).name.partition(".")[0])
    return Board


def read_suite(
    path: StrPath | None = None, *, encoding: str | None = None, variant: str | None = None
) -> list[Case]:
    """The cases of a perft EPD file or a ``.perft`` file, or of the built-in suite.

    A line is a FEN followed by counts like ``; D1 20 ; D2 400``. A ``.perft`` file has ``id``,
    ``epd`` and ``perft`` lines, and is of the `variant` that it is named after, unless one is
    given. Chess960 is recognised by its castling rights.

    Raises ValueError, naming the line, if one is malformed or there is none.
    """
    kind = find_variant(variant or "chess")
    if path is None and kind is not Board:
        raise ValueError(f"the built-in suite is standard chess: name a file of {variant} counts")
    path = BUILT_IN_SUITE if path is None else path
    entries: list[tuple[int, Any]] = list(numbered_lines(path, encoding))
    read: Callable[[int, Any, type[Board]], Case] = _read_line
    if entries and entries[0][1].split()[0].lower() in ("id", "epd"):
        read, kind = _read_block, kind if variant else _variant_named_by(path)
        try:
            entries = [(block.line, block) for block in read_blocks(entries)]
        except ValueError as error:
            raise ValueError(f"{path}, {error}") from None
    cases = []
    for number, entry in entries:
        try:
            cases.append(read(number, entry, kind))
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
