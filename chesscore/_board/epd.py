"""The operations that follow the position in an EPD line."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, TypeAlias

from chesscore._values.move import Move

if TYPE_CHECKING:
    from chesscore._board.board import Board

Operand: TypeAlias = str | int | float | Move | list[Move] | None

_MOVE_LISTS = ("pv", "am", "bm")
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\t": r"\t", "\r": r"\r", "\n": r"\n"})
_UNESCAPED = {"t": "\t", "r": "\r", "n": "\n"}

IN_QUOTES = r'(?:[^"\\]|\\.)*+'
# An opcode, then a quoted string (the line's end closes it too) or bare text up to a semicolon.
_OPERATION = rf"""(?sx)
    (?! - (?: [ \t\r\n;] | \Z ) )  # a lone dash is padding
    (?P<opcode> [^ \t\r\n;]+ ) [ \t\r\n]*+
    (?: " (?P<quoted> {IN_QUOTES} ) \\? "? | (?P<bare> [^;]*+ ) )
"""


def quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def unescaped(text: str) -> str:
    return re.sub(r"(?s)\\(.)", lambda escape: _UNESCAPED.get(escape[1], escape[1]), text)


def _check_opcode(opcode: str) -> None:
    if not opcode[:1].isalpha():
        raise ValueError(f"an epd opcode must start with a letter: {opcode!r}")
    if re.search(r"[\s;]", opcode):
        raise ValueError(f"an epd opcode cannot hold white space or a semicolon: {opcode!r}")


def _operand_words(board: Board, opcode: str, operand: object) -> list[str]:
    if operand is None:
        return []
    if hasattr(operand, "from_square"):
        return [board.san(operand)]  # type: ignore[arg-type]
    if isinstance(operand, float) and not math.isfinite(operand):
        raise ValueError(f"the epd operand of {opcode} must be finite, not {operand}")
    if isinstance(operand, int | float):
        return [str(operand)]
    if opcode in _MOVE_LISTS and isinstance(operand, Iterable) and not isinstance(operand, str):
        if opcode != "pv":
            return sorted(board.san(move) for move in operand)
        line = board.copy(stack=False)
        return [line.san_and_push(move) for move in operand]
    return [quoted(str(operand))]


def write_operations(board: Board, operations: Mapping[str, object]) -> str:
    for opcode in operations:
        _check_opcode(opcode)
    return " ".join(
        " ".join([opcode, *_operand_words(board, opcode, operand)]) + ";"
        for opcode, operand in operations.items()
    )


def _read_number(opcode: str, text: str) -> int | float:
    try:
        number = float(text) if re.search("[.eE]", text) else int(text)
    except ValueError:
        raise ValueError(f"the epd operand of {opcode} is not a number: {text!r}") from None
    if isinstance(number, float) and not math.isfinite(number):
        raise ValueError(f"the epd operand of {opcode} must be finite, not {text}")
    return number


def _read_operand(board: Board, opcode: str, text: str) -> Operand:
    if text.startswith(tuple("+-.0123456789")) and not text.startswith(("--", "0-0")):
        return _read_number(opcode, text)
    if opcode == "pv":
        line = board.copy()
        return [line.push_san(word) for word in text.split()]
    if opcode in _MOVE_LISTS:
        return [board.parse_san(word) for word in text.split()]
    return board.parse_san(text) if text else None


def read(epd: str, scratch: Board, size: int = 4) -> tuple[str, dict[str, Operand]]:
    """The line's FEN, with the counters that it sets, and its operations. Changes `scratch`.

    `size` is the number of fields that the position has.
    """
    if not isinstance(epd, str):
        raise TypeError(f"expected str, not {type(epd).__name__}")
    fields = epd.strip().rstrip(";").split(None, size)
    position = " ".join(fields[:size])
    scratch.set_fen(position)
    operations: dict[str, Operand] = {}
    if len(fields) <= size:
        return position, operations
    for match in re.finditer(_OPERATION, fields[size]):
        opcode = match["opcode"]
        _check_opcode(opcode)
        if match["quoted"] is None:
            operations[opcode] = _read_operand(scratch, opcode, match["bare"].strip())
        else:
            operations[opcode] = unescaped(match["quoted"])
    return f"{position} {operations.get('hmvc', 0)} {operations.get('fmvn', 1)}", operations
