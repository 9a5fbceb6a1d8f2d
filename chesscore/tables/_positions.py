"""A row of answers for each FEN of a column, and for the move beside it."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any

from chesscore._io.columns import as_column, as_text, is_arrow
from chesscore._io.table_files import is_table, open_tables
from chesscore._io.table_sources import Part, TableSource, in_memory
from chesscore._io.texts import Texts
from chesscore._machine.threads import check_thread_count, spreading
from chesscore.tables._batches import array_of
from chesscore.tables._position_rows import PositionRows
from chesscore.tables._schema import labels_of, listed_names, pa, refuse_repeats

OF_POSITION = {
    "valid": pa.bool_(),
    "error": pa.string(),
    "key": pa.uint64(),
    "material": pa.string(),
    "is_check": pa.bool_(),
    "legal_moves": pa.int32(),
    "outcome": pa.string(),
}
OF_MOVE = {
    "legal": pa.bool_(),
    "uci": pa.string(),
    "san": pa.string(),
    "action": pa.int32(),
    "fen_after": pa.string(),
}
TYPES = OF_POSITION | {"legal_uci": pa.string()} | OF_MOVE
_IN_PANDAS = {"key": "UInt64", "is_check": "boolean", "legal_moves": "Int32", "action": "Int32"}


def _pandas_metadata(names: Iterable[str]) -> str:
    """Without it, one null would make pandas turn a column to floats, and round every key."""
    columns = [
        {"name": name, "pandas_type": str(TYPES[name]), "numpy_type": _IN_PANDAS[name]}
        for name in names
        if name in _IN_PANDAS
    ]
    return json.dumps({"index_columns": [], "column_indexes": [], "columns": columns})


def _as_one_column(column: Any, noun: str) -> Any:
    if isinstance(column, str | bytes | Mapping) or not (
        is_arrow(column) or isinstance(column, Iterable)
    ):
        raise TypeError(f"expected a column of {noun}, such as a list, not {column!r:.100}")
    if is_arrow(column) and (hasattr(column, "columns") or not isinstance(column, Sized)):
        return as_column(column)
    return column if isinstance(column, Sized) else list(column)


def _side_by_side(fens: Any, moves: Any) -> TableSource:
    named = {"fens": _as_one_column(fens, "FENs")}
    if moves is not None:
        named["moves"] = _as_one_column(moves, "moves")
        if len(named["fens"]) != len(named["moves"]):
            raise ValueError(
                f"there are {len(named['fens'])} FENs, but {len(named['moves'])} moves"
            )
    return in_memory(named)


def _only_column(table: TableSource) -> str:
    if len(table.schema) == 1:
        return str(table.schema.names[0])
    likely = next((name for name in table.schema.names if "fen" in name.lower()), "COLUMN")
    raise ValueError(
        f'say which column of {table.name} holds the FENs, with fen="{likely}", '
        f"and name any column of moves with moves=; choose from {table.choices()}"
    )


def _sources(
    fens: Any, moves: Any, fen: str | None, encoding: str | None
) -> list[tuple[TableSource, list[str]]]:
    """Each table, with its columns of FENs and of moves."""
    has_own_moves = moves is not None and not isinstance(moves, str)
    if fen is None and (has_own_moves or not is_table(fens)):
        table = _side_by_side(fens, moves)
        return [(table, table.schema.names)]
    if has_own_moves:
        raise TypeError("with fen=, moves must be the name of a column of the same table")
    tables, beside = open_tables(fens, encoding), [] if moves is None else [moves]
    if beside and tables[0].is_lone_column:
        raise TypeError(f"expected a column of moves, such as a list, not {moves!r:.100}")
    return [
        (table, list(map(table.column, [_only_column(table) if fen is None else fen, *beside])))
        for table in tables
    ]


def _kept_column(table: TableSource, name: str) -> str:
    if (found := table.find(name)) is None:
        raise ValueError(
            f"positions has no column {name!r:.100}; choose from {', '.join(TYPES)}, "
            f"or from those of {table.name}: {table.choices()}"
        )
    return found


def _errors(rows: PositionRows, part: Part) -> Any:
    if (errors := rows.errors()) is None:
        return pa.nulls(len(part.batch), pa.string())
    for row, fault in part.faults.items():  # such a row's cells are null, so it has an error
        errors[row] = fault
    return pa.array(errors, pa.string())


def positions(
    fens: Any,
    moves: Any = None,
    *,
    columns: Iterable[str] | None = None,
    fen: str | None = None,
    strict: bool = False,
    chess960: bool = False,
    threads: int = 1,
    encoding: str | None = None,
) -> Any:
    """A ``pyarrow.RecordBatchReader`` with a row for each FEN, in the same order.

    `fens` and `moves` are lists, arrays, or columns of pandas, Polars, DuckDB or Arrow. `fens` may
    instead be a table, or a Parquet or CSV file; `fen` and `moves` then name its columns.

    `columns` are any of valid, error, key, material, is_check, legal_moves, legal_uci and outcome;
    for the moves, legal, uci, san, action and fen_after; and a table's own. A bad cell is only its
    row's error. With `strict`, a move with a false ``x``, ``+`` or ``#`` is not legal.
    """
    names = listed_names(columns) or [*OF_POSITION, *([] if moves is None else OF_MOVE)]
    refuse_repeats(names)
    if moves is None and (lacking := [name for name in names if name in OF_MOVE]):
        raise ValueError(f"the column {lacking[0]} needs moves beside the FENs; pass moves=")
    if moves is None and strict:
        raise ValueError("strict is for the moves beside the FENs; pass moves=")
    check_thread_count(threads)
    sources = _sources(fens, moves, fen, encoding)
    kept = [{n: _kept_column(table, n) for n in names if n not in TYPES} for table, _ in sources]
    types = TYPES | {name: sources[0][0].schema.field(own).type for name, own in kept[0].items()}
    labels = labels_of("positions") | {"pandas": _pandas_metadata(names)}
    schema = pa.schema({name: types[name] for name in names}, labels)
    computed = [name for name in names if name in TYPES and name != "error"]

    def answer(part: Part, given: list[str], copied: dict[str, str]) -> Any:
        cells = [Texts(as_text(part.batch.column(name))) for name in given]
        beside = cells[1] if cells[1:] else None
        rows = PositionRows(cells[0], beside, computed, "error" in names, chess960, strict)
        arrays = {name: array_of(rows, n, TYPES[name]) for n, name in enumerate(computed)}
        arrays |= {name: part.batch.column(own) for name, own in copied.items()}
        if "error" in names:
            arrays["error"] = _errors(rows, part)
        return pa.RecordBatch.from_arrays([arrays[name] for name in names], schema=schema)

    def batches() -> Iterator[Any]:
        with spreading(threads) as spread:
            for (table, given), copied in zip(sources, kept, strict=True):
                parts = table.parts([*given, *copied.values()])
                yield from spread(answer, ((part, given, copied) for part in parts))

    return pa.RecordBatchReader.from_batches(schema, batches())
