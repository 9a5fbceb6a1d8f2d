"""Perft suites: positions with their known counts."""

import collections
import contextlib
import functools
import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chesscore import Board
from chesscore._board.epd import quoted
from chesscore._board.intake import board_from_fen
from chesscore._io.files import StrPath
from chesscore._io.lines import at_line, numbered_lines
from chesscore._position_files import split_epd, text_of
from chesscore.perft._count import check_depth, count, count_each
from chesscore.perft._devices import card_number
from chesscore.perft._suite_blocks import SuiteBlock, read_blocks
from chesscore.perft._suite_rows import Table
from chesscore.variant import find_variant

BUILT_IN_SUITE = Path(__file__).with_name("standard.epd")

_BATCH_LEAVES = 10**9  # for each thread: about a second's work, so that checks keep coming
_CARD_SPEED = 500  # in threads

_DEEPEST_LIKELY = 15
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
        return " ; ".join([self.fen, *counts, *([f"id {quoted(self.name)}"] if self.name else [])])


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
            name = text_of(operation[3:].strip())
    return _case(number, name, board, counts)


def _read_block(number: int, block: SuiteBlock, kind: type[Board]) -> Case:
    if not block.counts:
        raise ValueError("expected an 'epd' line, and counts like 'perft 3 8902'")
    return _case(number, block.name, board_from_fen(block.position, kind=kind), block.counts)


def _read_row(table: Table, number: int, text: str, kind: type[Board]) -> Case:
    row = table.read(number, text)
    board = board_from_fen(row.position, kind=kind)
    if not row.counts:
        raise ValueError("no count follows the position")
    first = row.counts[0][1]
    is_pair = not table.columns and len(row.counts) == 2
    if is_pair and first <= _DEEPEST_LIKELY and first != board.legal_moves.count():
        raise ValueError(
            f"{first} may be a depth or a count: begin the file with fen,depth,nodes or fen,d1,d2"
        )
    return _case(number, row.name, board, row.counts)


def _variant_named_by(path: StrPath) -> type[Board]:
    with contextlib.suppress(ValueError):
        return find_variant(Path(path).name.partition(".")[0])
    return Board


def read_suite(
    path: StrPath | None = None, *, encoding: str | None = None, variant: str | None = None
) -> list[Case]:
    """The cases of a perft EPD, CSV or ``.perft`` file, or of the built-in suite.

    A line is a FEN followed by counts like ``; D1 20 ; D2 400`` or ``,20,400``. A ``.perft`` file
    has ``id``, ``epd`` and ``perft`` lines, and is of the `variant` that it is named after, unless
    one is given. Chess960 is recognised by its castling rights.

    Raises ValueError, naming the line, if one is malformed or there is none.
    """
    kind = find_variant(variant or "chess")
    if path is None and kind is not Board:
        raise ValueError(f"the built-in suite is standard chess: name a file of {variant} counts")
    path = BUILT_IN_SUITE if path is None else path
    entries: list[tuple[int, Any]] = list(numbered_lines(path, encoding))
    read: Callable[[int, Any, type[Board]], Case] = _read_line
    with at_line(path, entries[0][0] if entries else 1):
        table = Table.starting_with(entries[0][1]) if entries else None
    if table:
        read = functools.partial(_read_row, table)
        entries = [one for one in entries[bool(table.columns) :] if one[1].strip(",;")]
    elif entries and entries[0][1].split()[0].lower() in ("id", "epd"):
        read, kind = _read_block, kind if variant else _variant_named_by(path)
        try:
            entries = [(block.line, block) for block in read_blocks(entries)]
        except ValueError as error:
            raise ValueError(f"{path}, {error}") from None
    cases = []
    for number, entry in entries:
        with at_line(path, number):
            cases.append(read(number, entry, kind))
    if not cases:
        raise ValueError(f"{path} has no position to check")
    return cases


def _batches(wanted: list[tuple[Case, int]], most_leaves: int) -> Iterator[list[tuple[Case, int]]]:
    batch: list[tuple[Case, int]] = []
    leaves = 0
    for case, depth in wanted:
        batch.append((case, depth))
        if (leaves := leaves + case.counts[depth]) >= most_leaves:
            yield batch
            batch, leaves = [], 0
    yield batch


def verify(
    case: Case | Iterable[Case],
    *,
    max_nodes: int | None = None,
    counter: Callable[[Board, int], int] = count,
    threads: int = 1,
    device: str = "cpu",
) -> Iterator[Check]:
    """Checks one case or many, in order, at each depth whose count is at most `max_nodes`.

    Positions are counted together by :func:`count_each`, and share its time by their leaves.
    Another `counter` is called for one at a time.
    """
    if counter is not count and (threads, device) != (1, "cpu"):
        raise ValueError("threads and a device are for chesscore's own counts, not another's")

    def count_all(boards: list[Board], depth: int) -> list[int]:
        if counter is count:
            return count_each(boards, depth, threads=threads, device=device)
        return [counter(board, depth) for board in boards]

    wanted = [
        (one, depth)
        for one in ([case] if isinstance(case, Case) else case)
        for depth, expected in sorted(one.counts.items())
        if max_nodes is None or expected <= max_nodes
    ]
    most_leaves = _BATCH_LEAVES * (threads if card_number(device) is None else _CARD_SPEED)
    for batch in _batches(wanted, most_leaves if counter is count else 0):
        alike, checks = collections.defaultdict(list), {}
        for place, (one, depth) in enumerate(batch):
            alike[one.variant, depth].append((place, one))
        for (_, depth), group in alike.items():
            started = time.perf_counter()
            found = count_all([one.board() for _, one in group], depth)
            each_leaf = (time.perf_counter() - started) / (sum(found) + len(found))
            for (place, one), actual in zip(group, found, strict=True):
                checks[place] = Check(
                    one, depth, one.counts[depth], actual, each_leaf * (actual + 1)
                )
        yield from (checks[place] for place in range(len(batch)))
