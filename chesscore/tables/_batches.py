"""A Block's games as Arrow record batches."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from chesscore._io.columns import as_text, sizes_of
from chesscore.pgn._door import (
    Block,
    Counts,
    Input,
    OpeningIndex,
    build_game,
    errors_of,
    tables_among,
)
from chesscore.tables._position_rows import PositionRows
from chesscore.tables._rows import Rows
from chesscore.tables._schema import MOVE_TYPES, START_TAGS, Column, Table, pa

_GAME_ROW = ("game_row", "")
REPEATED_BYTES = 8 << 20  # of the games' values in one batch of moves


class Batches(NamedTuple):
    batches: list[Any]  # one for each table; see `spelt_out`
    counts: Counts
    seen_tags: set[str]


def array_of(rows: Rows | PositionRows, index: int, kind: Any) -> Any:
    length, (validity, offsets, values) = rows.buffers(index)
    if pa.types.is_list(kind):
        items = pa.Array.from_buffers(pa.int32(), len(values) // 4, [None, pa.py_buffer(values)])
        places = np.frombuffer(offsets, np.int32) // 4
        return pa.ListArray.from_arrays(pa.array(places), items)
    buffers = [validity, offsets, values] if kind == pa.string() else [validity, values]
    return pa.Array.from_buffers(
        kind, length, [b if b is None else pa.py_buffer(b) for b in buffers]
    )


def spelt_out(batch: Any, schema: Any) -> Iterator[Any]:
    """The batch in the table's own types, and in parts, since each move repeats its game's tags.

    Until here, such a column is a dictionary, which holds each game's value once.
    """
    coded = [column for column in batch.columns if pa.types.is_dictionary(column.type)]
    if not coded or not len(batch):
        yield from [batch] * bool(len(batch))
        return
    widths = np.full(len(coded[0].dictionary), 24 * len(coded))
    for column in coded:
        widths += sizes_of(column.dictionary)
    parts = np.cumsum(widths[coded[0].indices.to_numpy()]) // REPEATED_BYTES
    for start, stop in itertools.pairwise([0, *np.flatnonzero(np.diff(parts)) + 1, len(batch)]):
        columns = [
            column.dictionary_decode() if pa.types.is_dictionary(column.type) else column
            for column in batch[start:stop].columns
        ]
        yield pa.RecordBatch.from_arrays(columns, schema=schema)


class Builder:
    """Makes one or both tables in one pass, on any thread. `lists_errors` words each bad game."""

    def __init__(
        self, tables: Sequence[Table], openings: OpeningIndex | None, lists_errors: bool = False
    ) -> None:
        self._openings = openings
        self._tables, self._lists_errors = tables, lists_errors
        columns = [column for table in tables for column in table.columns]
        self._columns = {column.name: column for column in columns if not column.is_kept}
        self._kept = {column.name: column.type for column in columns if column.is_kept}
        sources = [source for column in self._columns.values() for source in column.sources]
        self._sources = sources + [_GAME_ROW] * any(table.name == "moves" for table in tables)
        self._tags_read = {tag for _, tag in sources if tag}
        # Those that a source should have. Most games have no FEN, and `spent` may come from [%emt].
        self.tags = {tag for content, tag in sources if tag and content != "spent"}
        self.tags -= set(START_TAGS if "moves" in self._columns else [])

    def ask(self, inputs: Sequence[Input]) -> None:
        """Tells each table which of its columns to read. Raises ValueError if it lacks one."""
        for table in tables_among(inputs):
            table.bring_tags(self._tags_read)
            table.require_tags(self.tags)
            table.keep_columns(self._kept)

    def _as_kept(self, block: Block, chosen: Sequence[int], name: str) -> Any:
        array, kind = block.kept_columns[name], self._kept[name]
        array = array if len(chosen) == len(block) else array.take(pa.array(chosen, pa.int64()))
        return as_text(array) if kind == pa.string() else array.cast(kind, safe=False)

    def _computed(self, rows: Rows, column: Column, counts: Counts) -> Any:
        places = list(map(self._sources.index, column.sources))
        if bad_values := rows.bad_values(places[0]):
            counts.bad_values[column.name] = bad_values
        if len(places) == 1:
            return array_of(rows, places[0], column.type)
        parts = [
            array_of(rows, n, field.type) for n, field in zip(places, column.type, strict=True)
        ]
        return pa.StructArray.from_arrays(parts, fields=list(column.type), mask=parts[0].is_null())

    def _check_text(self, arrays: dict[str, Any], block: Block, chosen: Sequence[int]) -> None:
        for name, array in arrays.items():
            if array.type == pa.string() and (name == "comment" or name in self._tags_read):
                try:
                    array.validate(full=True)
                except pa.ArrowInvalid:
                    for index in chosen:
                        build_game(block, index, quiet=True)  # it names the line
                    raise

    def _errors(self, block: Block, chosen: Sequence[int], bad: list[int], counts: Counts) -> Any:
        reasons: list[str | None] = [None] * len(chosen)
        block = block.numbered_as_rows() if bad else block
        for row in bad:
            if "error" in self._columns or (self._lists_errors and counts._lists_more):
                found = errors_of(block, chosen[row])
                reasons[row] = found[0]
                counts._list_errors(found if self._lists_errors else [])
        return pa.array(reasons, pa.string()) if bad else pa.nulls(len(chosen), pa.string())

    def __call__(self, block: Block, chosen: Sequence[int]) -> Batches:
        rows = Rows(block, chosen, self._sources, "error" in self._columns, self._openings)
        bad = rows.bad_rows
        counts = Counts(len(block), len(chosen), rows.move_count, len(bad))
        arrays = {
            name: self._computed(rows, column, counts)
            for name, column in self._columns.items()
            if column.sources
        }
        self._check_text(arrays, block, chosen)
        arrays["error"] = self._errors(block, chosen, bad, counts)
        kept, batches = {name: self._as_kept(block, chosen, name) for name in self._kept}, []
        for table in self._tables:
            columns = {c.name: (kept if c.is_kept else arrays)[c.name] for c in table.columns}
            if table.name == "moves":
                games = array_of(rows, self._sources.index(_GAME_ROW), pa.int32())
                for name in columns.keys() - MOVE_TYPES.keys() - {"game"}:
                    columns[name] = pa.DictionaryArray.from_arrays(games, columns[name], safe=False)
                if "game" in columns:
                    columns["game"] = columns["game"].take(games)
            batches.append(pa.RecordBatch.from_pydict(columns, metadata=table.schema.metadata))
        return Batches(batches, counts, rows.seen_tags())
