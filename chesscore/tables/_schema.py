"""The names and types of the tables' columns."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from chesscore._io.extras import import_extra
from chesscore.pgn._door import PERIOD_PARTS, Input, scale_of, tables_among

pa = import_extra("pyarrow", "tables")

SCHEMA_VERSION = 1
MAX_COLUMNS = 1000

GAME_TYPES = {
    "game": pa.int64(),
    "year": pa.int32(),
    "result": pa.string(),
    "plies": pa.int32(),
    "legal_plies": pa.int32(),
    "moves": pa.string(),
    "final_fen": pa.string(),
    "error": pa.string(),
}
_USUAL_MOVE_TYPES = {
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
MOVE_TYPES = _USUAL_MOVE_TYPES | {
    "color": pa.string(),
    "fen_before": pa.string(),
    "key_before": pa.uint64(),
    "spent": pa.float64(),
    "action": pa.int32(),
}
START_TAGS = ["FEN", "Variant"]
OPENING_COLUMNS = ["eco", "opening"]
TIME_CONTROL = pa.struct({"base": pa.float64(), "increment": pa.float64(), "moves": pa.int64()})

_USUAL_TAGS = "Event Site Date Round White Black WhiteElo BlackElo ECO Opening TimeControl"
DEFAULTS = {
    "games": ["game", *_USUAL_TAGS.split(), "result", "plies", "moves", "final_fen", "error"],
    "moves": ["game", *_USUAL_MOVE_TYPES],
}
CHOICES = {"games": list(GAME_TYPES), "moves": ["game", "year", "result", "plies", *MOVE_TYPES]}
_TAG_TYPES = {
    "number": pa.int32(),
    "rating": pa.int32(),
    "date": pa.date32(),
    "time_of_day": pa.time32("s"),
}


# The types of the columns that a source with a game in each row has already. None for PGN.
OwnColumns: TypeAlias = dict[str, Any] | None


class Column(NamedTuple):
    name: str
    type: Any
    sources: list[tuple[str, str]]  # what `Rows` computes for it: a content, and its tag
    is_kept: bool = False  # it is the source's own column, as it is


def _with_openings(names: list[str]) -> list[str]:
    """They go before the tags ECO and Opening, since DuckDB ignores case and takes the first."""
    if set(names) & set(OPENING_COLUMNS):
        return names
    place = min((n for n, one in enumerate(names) if one.lower() in OPENING_COLUMNS), default=None)
    return [*names[:place], *OPENING_COLUMNS, *([] if place is None else names[place:])]


def listed_names(columns: Iterable[str] | None) -> list[str] | None:
    if columns is None:
        return None
    names = list(columns)
    if isinstance(columns, str) or not all(isinstance(one, str) for one in names):
        raise TypeError(f"columns must be a list of names, not {columns!r:.100}")
    if not 0 < len(names) <= MAX_COLUMNS:
        raise ValueError(f"a table has from 1 to {MAX_COLUMNS} columns, not {len(names)}")
    return names


def refuse_repeats(names: list[str]) -> None:
    if twice := {one for one in names if names.count(one) > 1}:
        raise ValueError(f"the column {min(twice)} is asked for twice")


def labels_of(table: str) -> dict[str, str]:
    return {"chesscore.table": table, "chesscore.schema_version": str(SCHEMA_VERSION)}


def _common_type(types: list[Any]) -> Any:
    try:
        schemas = [pa.schema({"": kind}) for kind in dict.fromkeys(types)]
        return pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except (pa.ArrowTypeError, pa.ArrowInvalid):
        return pa.string()


def own_columns(inputs: Sequence[Input], names: list[str] | None) -> OwnColumns:
    """Those that every table among the inputs has, also under the names that are asked for."""
    if not (tables := tables_among(inputs)):
        return None
    every = [*tables[0].other_columns(), *(names or [])]
    types = {name: [table.type_of(name) for table in tables] for name in every}
    return {name: _common_type(kinds) for name, kinds in types.items() if None not in kinds}


def _is_tag(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Z][\w+#=:-]*", name, re.ASCII))


def _unknown(name: str, start: str, choices: Iterable[str], own: OwnColumns) -> ValueError:
    others = "a tag, which starts with a capital, such as WhiteElo"
    others = others if own is None else f"the source's own columns: {', '.join(own):.2000}"
    more = "" if own == {} else f", or {others}"
    return ValueError(f"{start} column {name!r:.100}; choose from {', '.join(choices)}{more}")


def _tag_column(name: str) -> Column:
    if name == "TimeControl":
        return Column(name, TIME_CONTROL, [(part, name) for part in PERIOD_PARTS.values()])
    if (scale := scale_of(name)) in _TAG_TYPES:
        return Column(name, _TAG_TYPES[scale], [(scale, name)])
    return Column(name, pa.string(), [("text", name)])


def _is_read_as_tag(name: str, kind: Any) -> bool:
    """Only a player's rating is rounded, with 0 for unknown. Another may be a mark out of five."""
    if scale_of(name) == "rating" and (pa.types.is_integer(kind) or pa.types.is_floating(kind)):
        return name.lower().startswith(("white", "black"))
    return scale_of(name) != "text" or (_is_tag(name) and kind == pa.string())


def _column(name: str, table: str, has_openings: bool, own: OwnColumns) -> Column:
    if name in OPENING_COLUMNS and has_openings:
        return Column(name, pa.string(), [(name, "")])
    if name in CHOICES[table]:
        tag = {"year": "Date", "spent": "TimeControl"}.get(name, "")
        return Column(
            name, (GAME_TYPES | MOVE_TYPES)[name], [] if name == "error" else [(name, tag)]
        )
    if own and name in own:
        is_tag = _is_read_as_tag(name, own[name])
        return _tag_column(name) if is_tag else Column(name, own[name], [], is_kept=True)
    if name in OPENING_COLUMNS:
        raise ValueError(
            f"the column {name} needs a list of openings, from openings= or --openings; "
            "a file's own tags are ECO and Opening"
        )
    if not _is_tag(name):
        raise _unknown(name, f"{table} has no", CHOICES[table], own)
    return _tag_column(name)


def _usual_names(table: str, has_openings: bool, own: OwnColumns) -> list[str]:
    """A source's own columns take the place of the usual tags. SQL ignores letter case."""
    if own is None or table == "moves":
        return DEFAULTS[table]
    computed = ["result", "plies", "legal_plies", "moves", "final_fen", "error"]
    kept = [name for name in own if name.lower() not in ["game", *computed]]
    return ["game", *(n for n in kept if not (has_openings and n in OPENING_COLUMNS)), *computed]


class Table:
    """``games`` or ``moves``, with the columns that were asked for."""

    def __init__(
        self, name: str, names: list[str] | None, has_openings: bool, own: OwnColumns
    ) -> None:
        names = _usual_names(name, has_openings, own) if names is None else names
        refuse_repeats(names)
        names = _with_openings(names) if has_openings else names
        self.name, self.columns = name, [_column(one, name, has_openings, own) for one in names]
        self.schema = pa.schema({one.name: one.type for one in self.columns}, labels_of(name))


def _with_start(names: list[str]) -> list[str]:
    """`moves` cannot be played again without the tags that say where they start."""
    if "moves" not in names:
        return names
    kept = [name for name in names if name in START_TAGS or name.lower() not in ("fen", "variant")]
    return kept + [tag for tag in START_TAGS if tag not in kept]


def both_tables(
    names: list[str] | None, has_openings: bool, own: OwnColumns, adds_start: bool
) -> list[Table]:
    """Each name goes to its own table. Both keep the columns that join them."""
    if names is None:
        of_games, of_moves = _usual_names("games", has_openings, own), None
    else:
        names = [name for name in names if name not in ("game", "ply")]
        for name in names:
            if not (
                name in [*GAME_TYPES, *MOVE_TYPES, *OPENING_COLUMNS, *(own or [])] or _is_tag(name)
            ):
                raise _unknown(name, "there is no", GAME_TYPES | MOVE_TYPES, own)
        of_games = ["game", *(name for name in names if name not in MOVE_TYPES)]
        of_moves = ["game", "ply", *(name for name in names if name in MOVE_TYPES)]
    return [
        Table("games", _with_start(of_games) if adds_start else of_games, has_openings, own),
        Table("moves", of_moves, False, own),
    ]
