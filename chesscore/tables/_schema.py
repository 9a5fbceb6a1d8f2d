"""The names and types of the tables' columns."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from chesscore._io.extras import import_extra
from chesscore.pgn._door import PERIOD_PARTS, scale_of

pa = import_extra("pyarrow", "tables")

SCHEMA_VERSION = 1
MAX_COLUMNS = 1000

GAME_TYPES = {
    "game": pa.int64(),
    "year": pa.int32(),
    "result": pa.string(),
    "plies": pa.int32(),
    "moves": pa.string(),
    "final_fen": pa.string(),
    "error": pa.string(),
}
MOVE_TYPES = {
    "ply": pa.int32(),
    "uci": pa.string(),
    "san": pa.string(),
    "piece": pa.string(),
    "captured": pa.string(),
    "check": pa.bool_(),
    "clock": pa.float64(),
    "eval": pa.int32(),
    "mate": pa.int32(),
    "nags": pa.list_(pa.int32()),
    "comment": pa.string(),
    "fen": pa.string(),
    "key": pa.uint64(),
    "material": pa.string(),
}
OPENING_COLUMNS = ["eco", "opening"]
TIME_CONTROL = pa.struct({"base": pa.float64(), "increment": pa.float64(), "moves": pa.int64()})

_USUAL_TAGS = "Event Site Date Round White Black WhiteElo BlackElo ECO Opening TimeControl"
DEFAULTS = {
    "games": ["game", *_USUAL_TAGS.split(), "result", "plies", "moves", "final_fen", "error"],
    "moves": ["game", *MOVE_TYPES],
}
CHOICES = {"games": list(GAME_TYPES), "moves": ["game", "year", "result", "plies", *MOVE_TYPES]}
_TAG_TYPES = {
    "number": pa.int32(),
    "rating": pa.int32(),
    "date": pa.date32(),
    "time_of_day": pa.time32("s"),
}


class Column(NamedTuple):
    name: str
    type: Any
    sources: list[tuple[str, str]]  # what `Rows` computes for it: a content, and its tag


def _with_openings(names: list[str]) -> list[str]:
    """They go before the tags ECO and Opening, since DuckDB ignores case and takes the first."""
    if set(names) & set(OPENING_COLUMNS):
        return names
    place = min((n for n, one in enumerate(names) if one.lower() in OPENING_COLUMNS), default=None)
    return [*names[:place], *OPENING_COLUMNS, *([] if place is None else names[place:])]


def _column(name: str, table: str, has_openings: bool) -> Column:
    if name in OPENING_COLUMNS:
        if has_openings:
            return Column(name, pa.string(), [(name, "")])
        raise ValueError(
            f"the column {name} needs a list of openings, from openings= or --openings; "
            "a file's own tags are ECO and Opening"
        )
    if name in CHOICES[table]:
        sources = [] if name == "error" else [(name, "Date" if name == "year" else "")]
        return Column(name, (GAME_TYPES | MOVE_TYPES)[name], sources)
    if not re.fullmatch(r"[A-Z][\w+#=:-]*", name, re.ASCII):
        raise ValueError(
            f"{table} has no column {name!r:.100}; choose from {', '.join(CHOICES[table])}, "
            "or a tag, which starts with a capital, such as WhiteElo"
        )
    if name == "TimeControl":
        return Column(name, TIME_CONTROL, [(part, name) for part in PERIOD_PARTS.values()])
    if (scale := scale_of(name)) in _TAG_TYPES:
        return Column(name, _TAG_TYPES[scale], [(scale, name)])
    return Column(name, pa.string(), [("text", name)])


class Table:
    """``games`` or ``moves``, with the columns that were asked for."""

    def __init__(
        self, name: str, columns: Iterable[str] | None, has_openings: bool = False
    ) -> None:
        names = DEFAULTS[name] if columns is None else list(columns)
        if isinstance(columns, str) or not all(isinstance(one, str) for one in names):
            raise TypeError(f"columns must be a list of names, not {columns!r:.100}")
        if not 0 < len(names) <= MAX_COLUMNS:
            raise ValueError(f"a table has from 1 to {MAX_COLUMNS} columns, not {len(names)}")
        if twice := {one for one in names if names.count(one) > 1}:
            raise ValueError(f"the column {min(twice)} is asked for twice")
        names = _with_openings(names) if has_openings else names
        self.name, self.columns = name, [_column(one, name, has_openings) for one in names]
        self.schema = pa.schema(
            {column.name: column.type for column in self.columns},
            {"chesscore.table": name, "chesscore.schema_version": str(SCHEMA_VERSION)},
        )


def both_tables(columns: Iterable[str] | None, has_openings: bool) -> list[Table]:
    """Each name goes to its own table. Both keep the columns that join them."""
    if columns is None or isinstance(columns, str):
        return [Table("games", columns, has_openings), Table("moves", columns)]
    names = [name for name in columns if name not in ("game", "ply")]
    for name in names:
        if name not in [*GAME_TYPES, *MOVE_TYPES, *OPENING_COLUMNS] and not name[:1].isupper():
            raise ValueError(
                f"there is no column {name!r:.100}; choose from "
                f"{', '.join(GAME_TYPES | MOVE_TYPES)}, or a tag, which starts with a capital"
            )
    return [
        Table("games", ["game", *(name for name in names if name not in MOVE_TYPES)], has_openings),
        Table("moves", ["game", "ply", *(name for name in names if name in MOVE_TYPES)]),
    ]
