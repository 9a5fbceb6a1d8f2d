"""A table that is read a slice at a time: here those in memory, and in table_files.py the rest."""

import abc
import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from chesscore._io.columns import (
    SLICE_BYTES,
    SLICE_ROWS,
    UNFIT,
    arrow,
    as_column,
    as_plain,
    cuts,
    from_objects,
    is_arrow,
    plain_type,
    type_of_objects,
)

_MOST_CHOICES = 100
_BATCH_BYTES = 1000  # even an empty one takes memory


class Part(NamedTuple):
    """Some rows. `faults` says, by its place here, why a row could not be read into columns."""

    batch: Any
    faults: Mapping[int, str]


def gathered(batches: Iterable[Any]) -> Iterator[Part]:
    """Joins small batches, since each Part takes some time whatever its size."""
    waiting, size = [], 0
    for batch in batches:
        waiting.append(batch)
        size += batch.get_total_buffer_size() + _BATCH_BYTES
        if size > 4 * SLICE_BYTES:
            yield Part(arrow().Table.from_batches(waiting), {})
            waiting, size = [], 0
    if waiting:
        yield Part(arrow().Table.from_batches(waiting), {})


class TableSource(abc.ABC):
    """`schema` has the plain types. `is_one_shot` says that the rows can be read only once."""

    name = "the table"
    schema: Any
    is_one_shot = False
    is_lone_column = False
    bytes_read = 0  # of its file, for a progress bar
    _has_begun = False

    @abc.abstractmethod
    def _read(self, names: Sequence[str]) -> Iterator[Part]:
        """Batches of any size, with at least those columns."""

    def _describe(self, types: Iterator[tuple[str, Any]], metadata: Any = None) -> None:
        self.schema = arrow().schema([(name, plain_type(kind)) for name, kind in types], metadata)

    def choices(self) -> str:
        names = [name[:100] for name in self.schema.names if name]
        if not names:
            return "nothing, since it has no columns"
        return ", ".join(names[:_MOST_CHOICES] + ["..."] * (len(names) > _MOST_CHOICES))

    def find(self, name: str) -> str | None:
        """The column of that name, or else the only one that has it in another letter case."""
        names: list[str] = self.schema.names
        if names.count(name) > 1:
            raise ValueError(f"{self.name} has several columns named {name!r:.100}")
        alike = [one for one in names if one.casefold() == name.casefold()]
        return name if name in names else alike[0] if len(alike) == 1 else None

    def column(self, name: str) -> str:
        """Like `find`, but raises ValueError with the choices."""
        if (found := self.find(name)) is None:
            raise ValueError(
                f"{self.name} has no column {name!r:.100}; choose from {self.choices()}"
            )
        return found

    def _slices(self, parts: Iterator[Part], names: Sequence[str]) -> Iterator[Part]:
        for batch, faults in parts:
            columns = [batch.column(name) for name in names]
            for rows in cuts(columns):
                plain = arrow().record_batch([as_plain(column[rows]) for column in columns], names)
                among = range(rows.start, rows.stop) if faults else ()
                yield Part(plain, {row - rows.start: faults[row] for row in among if row in faults})

    def parts(self, names: Sequence[str]) -> Iterator[Part]:
        """Every row of those columns, in their plain types, and in bounded memory."""
        if self.is_one_shot and self._has_begun:
            raise ValueError(f"{self.name} can be read only once, and has been read")
        self._has_begun, names = True, list(dict.fromkeys(names))
        return self._slices(self._read(names), names)


class Stream(TableSource):
    """Anything with Arrow's C stream."""

    def __init__(self, source: Any) -> None:
        self._source, self._reader = source, arrow().RecordBatchReader.from_stream(source)
        schema = self._reader.schema
        self._describe(zip(schema.names, schema.types, strict=True), schema.metadata)
        # A table knows its length, and so does a DuckDB relation, which runs its query again.
        self.is_one_shot = not hasattr(source, "__len__")
        if not self.is_one_shot:
            self._reader = None  # an open result would hold up DuckDB's connection

    def _read(self, names: Sequence[str]) -> Iterator[Part]:
        reader = self._reader or arrow().RecordBatchReader.from_stream(self._source)
        return gathered(reader)


class Columns(TableSource):
    """Series, arrays or lists by their names, as in a pandas frame.

    pandas's own stream would copy every column at once, and fail for one odd cell in any of them.
    """

    def __init__(self, named: Iterator[tuple[object, Any]]) -> None:
        listed = [(str(name), self._as_held(column)) for name, column in named]
        self._columns, self._of_objects = dict(listed), set[str]()
        if len({len(column) for _, column in listed}) > 1:
            raise ValueError("the table's columns differ in length")
        self._describe((name, self._type_of(name, column)) for name, column in listed)

    @staticmethod
    def _as_held(column: Any) -> Any:
        if isinstance(column, str | bytes) or not hasattr(column, "__len__"):
            raise TypeError(f"a column must be a list, a series or an array, not {column!r:.100}")
        is_sliced_later = hasattr(column, "iloc") or not is_arrow(column)
        return column if is_sliced_later else as_column(column)

    @staticmethod
    def _holds_objects(column: Any) -> bool:
        return not is_arrow(column) or str(getattr(column, "dtype", "")) == "object"

    def _type_of(self, name: str, column: Any) -> Any:
        with contextlib.suppress(*UNFIT):
            if not self._holds_objects(column):
                return as_column(getattr(column, "iloc", column)[:0]).type
        self._of_objects.add(name)
        return type_of_objects(column)

    def _slice(self, name: str, rows: slice) -> Any:
        """Objects stay as they are until it is known how many of them fit."""
        column = self._columns[name]
        values = getattr(column, "iloc", column)[rows]
        if name not in self._of_objects:
            return as_column(values)
        return values.tolist() if hasattr(values, "iloc") else values

    def _read(self, names: Sequence[str]) -> Iterator[Part]:
        for first in range(0, len(self._columns[names[0]]), SLICE_ROWS):
            some = {name: self._slice(name, slice(first, first + SLICE_ROWS)) for name in names}
            objects = self._of_objects.intersection(names)
            for rows in cuts([some[name] for name in objects]) if objects else [slice(None)]:
                columns = {name: column[rows] for name, column in some.items()}
                for name in objects:
                    columns[name] = from_objects(columns[name], self.schema.field(name).type)
                yield Part(arrow().table(columns), {})


def in_memory(source: Any) -> TableSource:
    """For a dict of columns, or anything of Arrow's. A lone column is a table of one column."""
    if isinstance(source, Mapping) or (hasattr(source, "iloc") and source.ndim == 2):
        return Columns(iter(source.items()))
    if hasattr(source, "columns") or not hasattr(source, "__len__"):
        return Stream(source)
    table = Columns(iter([(getattr(source, "name", None) or "movetext", source)]))
    table.name, table.is_lone_column = "the column", True
    return table
