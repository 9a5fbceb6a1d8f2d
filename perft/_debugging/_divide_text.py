"""Reading the many ways in which engines print a divide list."""

import re
from typing import TypeAlias

from chesscore import Board, Move
from chesscore.pgn._door import read_claimed

# Each move in the order given, with its count. A move may come twice.
Divide: TypeAlias = list[tuple[Move, int]]

_NUMBER = r"(\d{1,3}(?:[,_']\d{3}){1,9}|\d{1,30})"
_PREFIX = r"(?:info\s+)?(?:string\s+)?(?:(?:curr)?move\s*:?\s*)?(?:\d+\s*[.):]?\s+)?"
_COUNT_WORD = r"(?:(?:leaf\s+)?(?:nodes|moves|count|leaves)\s*[:=]?\s*)?"
_MOVE_LINE = re.compile(
    rf"{_PREFIX}([a-z0@][\w=+#()@-]{{1,9}}?)(?:\s*(?:[:=,]|->)\s*|\s+(?:-\s+)?)"
    rf"{_COUNT_WORD}{_NUMBER}(?:\s.*)?",
    re.IGNORECASE,
)
_TOTAL_LINE = re.compile(
    r"(?:info\s+)?(?:string\s+)?(?:(?:(?:depth|ply)\s*:?|perft\s*\(?)\s*(\d{1,2})\W+)?"
    r"((?:perft|total|(?:total\s+|leaf\s+)?(?:nodes|leaves|positions)(?:\s+[a-z]+)?)\s*[:=]?\s*)?"
    rf"{_NUMBER}(?(2)(?:\W.*)?|(?(1)(?:\W.*)?|(?:\s+(?:nodes|leaves|positions)\b.*)?))",
    re.IGNORECASE,
)


def _number(text: str) -> int:
    return int(re.sub(r"\D", "", text))


def read_move_line(board: Board, line: str) -> tuple[Move, int] | None:
    match = _MOVE_LINE.fullmatch(line.strip())
    move = read_claimed(board, match[1]) if match else None
    return None if not match or move is None else (move, _number(match[2]))


def read_total_line(line: str, depth: int | None = None) -> int | None:
    """Some engines give a total for each depth on their way to the one that was asked for."""
    match = _TOTAL_LINE.fullmatch(line.strip())
    is_wanted = match and (depth is None or int(match[1] or depth) == depth)
    return _number(match[3]) if match and is_wanted else None


def read_count(board: Board, depth: int, lines: list[str]) -> int:
    """What a divide list adds up to, or else a lone total. Raises ValueError for neither."""
    totals = {total for line in lines if (total := read_total_line(line, depth)) is not None}
    if not totals or any(read_move_line(board, line) for line in lines):
        return sum(leaves for _, leaves in read_divide(board, lines))
    if len(totals) > 1:
        raise ValueError("printed several numbers that could be its total")
    return totals.pop()


def read_divide(board: Board, lines: list[str]) -> Divide:
    """Other lines are passed over. Raises ValueError if there is no list, or it does not add up."""
    divide = [entry for line in lines if (entry := read_move_line(board, line))]
    totals = [total for line in lines if (total := read_total_line(line)) is not None]
    added = sum(leaves for _, leaves in divide)
    if not divide and (any(totals) or (not totals and board.legal_moves)):
        advice = ", only a total, which verify can check" * bool(totals)
        raise ValueError(f"printed no lines like 'e2e4: 20'{advice}")
    if totals and added not in totals:
        raise ValueError(f"printed a total of {totals[0]}, but counts that add up to {added}")
    return divide
