"""Suites as a spreadsheet holds them: a FEN and its counts in each row, perhaps under headings."""

import csv
import re
from dataclasses import dataclass

from chesscore.perft._suite_blocks import SuiteBlock

_HEADINGS = {
    "fen": "fen|epd|position",
    "name": "id|name|comment|description",
    "depth": "depth|ply",
    "count": "nodes|leaves|count|perft|expected",
}
_DEPTH_HEADING = re.compile(r"(?:d|depth|ply|perft|nodes)?[ _(]*(\d{1,2})\)?")
# A FEN and then a comma; or, since EPD has the other separators too, one of those and a number.
_BARE_ROW = re.compile(
    r'"?(?:[^\s,;]+ +){3}[^\s,;]+(?: +[+\d]+)*"? *(?=,|[;\t] *"?\d+"? *(?:[;\t]|$))(.)'
)
_COUNT = re.compile(r"0|[1-9][0-9]{0,29}|[1-9][0-9]{0,2}(,[0-9]{3}){1,9}")


def _cells(line: str, separator: str) -> list[str]:
    return [
        cell.strip()
        for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    ]


def _number(cell: str) -> int:
    if not _COUNT.fullmatch(cell):
        raise ValueError(f"expected a whole number, not {cell[:40]!r}")
    return int(cell.replace(",", ""))


def _column(heading: str) -> str | int:
    if match := _DEPTH_HEADING.fullmatch(heading.lower()):
        return int(match[1])
    for column, spellings in _HEADINGS.items():
        if re.fullmatch(spellings, heading.lower()):
            return column
    raise ValueError(f"expected headings like fen,d1,d2 or fen,depth,nodes, not {heading[:40]!r}")


@dataclass
class Table:
    """`columns` are None without headings: then the counts are for depths 1, 2, 3 and so on."""

    separator: str
    columns: list[str | int] | None

    @classmethod
    def starting_with(cls, line: str) -> "Table | None":
        """None if the line starts no such table. Raises ValueError for an unknown heading."""
        for separator in ",;\t":
            cells = _cells(line, separator)
            if cells[1:] and any(re.fullmatch(_HEADINGS["fen"], cell.lower()) for cell in cells):
                return cls(separator, [_column(cell) if cell else "" for cell in cells])
        return cls(match[1], None) if (match := _BARE_ROW.match(line)) else None

    def read(self, number: int, line: str) -> SuiteBlock:
        cells = _cells(line, self.separator)
        columns = self.columns or ["fen", *range(1, len(cells))]
        row = {column: cell for column, cell in zip(columns, cells, strict=False) if cell}
        if len(row) < sum(map(bool, cells)) or "" in row:
            raise ValueError("each cell needs a heading of its own")
        counts = [(key, _number(cell)) for key, cell in row.items() if isinstance(key, int)]
        if "depth" in row or "count" in row:
            counts.append((_number(row.get("depth", "")), _number(row.get("count", ""))))
        return SuiteBlock(number, row.get("name", ""), row.get("fen", ""), sorted(counts))
