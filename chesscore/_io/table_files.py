"""Opening a user's table: Parquet, CSV or TSV files, a folder of Parquet, or one in memory."""

import contextlib
import csv
import io
import itertools
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from chesscore._io.columns import SLICE_BYTES, SLICE_ROWS, arrow, is_arrow
from chesscore._io.extras import import_extra
from chesscore._io.files import StrPath, check_is_text, decompressed, reading, wrong_encoding
from chesscore._io.lines import codec_name, decoded
from chesscore._io.table_sources import Part, TableSource, gathered, in_memory

MAX_ROW_LENGTH = 16 << 20  # characters of a CSV file
_PARQUET_MARK = b"PAR1"
_PARQUET_ENDINGS = (".parquet", ".parq", ".pq")
_PARQUET_ROWS = 128  # a dictionary can make a row far larger than its share of the file
_NO_HEADER = re.compile(r"\s*(sep=.\s*)?")  # a blank line, or a hint for Excel
_JSON = re.compile(r'[\[\s]*\{\s*"')
_TO_TABLE = {
    "collect_schema": "its collect()",  # Polars's LazyFrame
    "scanner": "its scanner().to_reader()",  # Arrow's Dataset
    "get_chunk": "each of its chunks, or the file's path",  # pandas's read_csv(chunksize=...)
}
_SEPARATORS = ",;\t|"


class Parquet(TableSource):
    def __init__(self, file: StrPath | IO[bytes], name: str) -> None:
        self._file, self.name = file, name
        with self._opened() as opened:
            schema = opened.schema_arrow
        self._describe(zip(schema.names, schema.types, strict=True), schema.metadata)

    @contextlib.contextmanager
    def _opened(self) -> Iterator[Any]:
        parquet = import_extra("pyarrow.parquet", "tables")
        # Without a buffer, a column of a whole row group is read at once.
        with (
            reading(self.name),
            parquet.ParquetFile(self._file, buffer_size=SLICE_BYTES, pre_buffer=False) as opened,
        ):
            yield opened

    def _read(self, names: Sequence[str]) -> Iterator[Part]:
        return gathered(self._batches(names))

    def _batches(self, names: Sequence[str]) -> Iterator[Any]:
        size = os.path.getsize(self._file) if isinstance(self._file, str | os.PathLike) else 0
        with self._opened() as opened:
            done, about = 0, opened.metadata
            for number in range(about.num_row_groups):
                group = about.row_group(number)
                fitting = 8 * SLICE_BYTES * group.num_rows // max(1, group.total_byte_size)
                rows = min(max(1, fitting), _PARQUET_ROWS)
                for batch in opened.iter_batches(rows, [number], names, use_threads=False):
                    done += len(batch)
                    self.bytes_read = size * done // about.num_rows
                    yield batch


class Csv(TableSource):
    """Every column is text, so that no cell can change how another is read."""

    def __init__(self, file: Any, name: str, encoding: str | None) -> None:
        self._file, self.name, self._encoding = file, name, encoding
        self._length = 0  # of the lines that the current row has taken
        self.is_one_shot = not (isinstance(file, str) and os.path.isfile(file))
        rows = self._rows()
        header = [cell.strip() for cell in next(rows, [])]
        while header and not header[-1]:
            header.pop()
        if not header:
            raise ValueError(f"{name} has no line that names its columns")
        self._describe((cell, arrow().string()) for cell in header)
        self._rest = rows if self.is_one_shot else None

    def choices(self) -> str:
        return f"{super().choices()} (the names in its first line)"

    def _lines(self) -> Iterator[str]:
        with contextlib.ExitStack() as stack:
            file, is_path = self._file, isinstance(self._file, str)
            raw: Any = stack.enter_context(open(file, "rb")) if is_path else file
            lines: Any = raw
            if isinstance(raw.read(0), bytes):
                data = decompressed(raw) if is_path or hasattr(raw, "peek") else raw
                lines = io.TextIOWrapper(data, codec_name(self._encoding), "surrogateescape", "")
                stack.callback(lines.close if is_path else lines.detach)
            for number in itertools.count(1):
                try:
                    line = lines.readline(MAX_ROW_LENGTH + 1)
                except UnicodeError:
                    raise wrong_encoding(f"{self.name}, line {number}", self._encoding) from None
                except Exception:
                    with reading(self.name):
                        raise
                if not line:
                    return
                if number == 1:
                    self._check_start(line)
                self._length += len(line)
                if self._length > MAX_ROW_LENGTH:
                    raise ValueError(
                        f"{self.name}, line {number}: a row is longer than the limit of "
                        f"{MAX_ROW_LENGTH >> 20} MB; perhaps a quote is never closed"
                    )
                if not (number % 1024 or self.is_one_shot):
                    self.bytes_read = raw.tell()
                yield line if line.isascii() else self._checked(line, number)

    def _check_start(self, line: str) -> None:
        if "\0" in line[:4]:
            raise wrong_encoding(f"{self.name}, line 1", self._encoding, "utf-16")
        if line.startswith("PK\3\4") and self.name.lower().endswith((".xlsx", ".ods")):
            raise ValueError(f"{self.name} is a spreadsheet; save it as CSV")
        check_is_text(line[:16].encode(errors="replace"), self.name)
        if _JSON.match(line):
            raise ValueError(f"{self.name} is JSON; pass the frame that pandas.read_json gives")

    def _checked(self, line: str, number: int) -> str:
        line = decoded(line, f"{self.name}, line {number}", self._encoding)
        return line.removeprefix("\ufeff")

    def _rows(self) -> Iterator[list[str] | str]:
        """The header's cells, and then each row's cells or what is wrong with them."""
        lines, blank = self._lines(), 0
        self._length = 0
        while (first := next(lines, "")) and _NO_HEADER.fullmatch(first):
            blank += 1
        csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH))
        separator, before = max(_SEPARATORS, key=first.count), blank + 1
        yield next(csv.reader([first], delimiter=separator, skipinitialspace=True))
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        width = len(self.schema)
        while True:
            line, self._length = reader.line_num + 1, 0
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error:
                fault = "a quote is out of place"
            else:
                if len(cells) == width or (len(cells) > width and not any(cells[width:])):
                    yield cells
                    continue
                if len(cells) < 2 and not "".join(cells).strip(" \t\0\x1a"):
                    yield from [[""]] * (width == 1)  # that is how a lone null is written
                    continue
                noun = "cells" if cells[1:] else "cell"
                fault = f"it has {len(cells)} {noun}, and the header has {width}"
            if reader.line_num > line:
                raise ValueError(
                    f"{self.name}, line {before + line}: a quote here runs on to line "
                    f"{before + reader.line_num}, so the rows cannot be told apart"
                )
            yield f"line {before + line} is no row of the table: {fault}"

    def _part(self, rows: list[list[str] | str], names: Sequence[str]) -> Part:
        pa, nothing = arrow(), [""] * len(self.schema)
        faults = {number: row for number, row in enumerate(rows) if isinstance(row, str)}
        cells = [nothing if isinstance(row, str) else row for row in rows]
        columns = [
            pa.array([row[place].strip() or None for row in cells], pa.string())
            for place in map(self.schema.names.index, names)
        ]
        return Part(pa.record_batch(columns, names), faults)

    def _read(self, names: Sequence[str]) -> Iterator[Part]:
        """All the whole rows come before the error, if the file is cut or damaged."""
        rows, size = list[list[str] | str](), 0
        try:
            for row in self._rest or itertools.islice(self._rows(), 1, None):
                rows.append(row)
                size += self._length
                if size > SLICE_BYTES or len(rows) == SLICE_ROWS:
                    yield self._part(rows, names)
                    rows, size = [], 0
        except OSError:
            yield self._part(rows, names)
            raise
        yield self._part(rows, names)


def refuse_unread(source: object) -> None:
    """For what only stands for a table, and would otherwise be taken for a file or a list."""
    for method, call in _TO_TABLE.items():
        if hasattr(type(source), method) and not is_arrow(source):
            raise TypeError(f"this {type(source).__name__} is not a table yet; pass {call}")


def is_table(source: object) -> bool:
    """By its type, or by a file's name."""
    if not isinstance(source, str | os.PathLike):
        return is_arrow(source) or isinstance(source, Mapping) or hasattr(source, "dtype")
    endings = [ending.lower() for ending in Path(source).suffixes[-2:]]
    if endings and endings[-1] in (".gz", ".bz2", ".xz", ".zst"):
        endings.pop()
    if os.path.isdir(source):
        return bool(_parquet_in(Path(source)))
    return bool(endings) and endings[-1] in (*_PARQUET_ENDINGS, ".csv", ".tsv")


def _parquet_in(folder: Path) -> list[Path]:
    """Of the two tables that `write_parquet` makes, it takes the games."""
    folder = folder / "games" if (folder / "_journal").exists() else folder
    return sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in _PARQUET_ENDINGS
        and file.is_file()
        and not any(part[0] in "._" for part in file.relative_to(folder).parts)
    )


def table_files(path: StrPath) -> list[str]:
    """A folder's Parquet files, at any depth and in the order of their names; or the one file."""
    if not os.path.isdir(path):
        return [os.fspath(path)]
    if not (files := _parquet_in(Path(path))):
        raise ValueError(f"{path} is a folder, and holds no Parquet file")
    return list(map(str, files))


def _is_parquet(file: Any) -> bool:
    if isinstance(file, str):
        if file.lower().endswith(_PARQUET_ENDINGS) or not os.path.isfile(file):
            return file.lower().endswith(_PARQUET_ENDINGS)
        with open(file, "rb") as opened:
            return _is_parquet(opened)
    if hasattr(file, "peek"):
        return bool(file.peek(4)[:4] == _PARQUET_MARK)
    return isinstance(file, io.BytesIO) and file.getbuffer()[:4] == _PARQUET_MARK


def open_table(source: Any, encoding: str | None = None) -> TableSource:
    """One file, open file or table in memory. ``-`` is standard input."""
    refuse_unread(source)
    name = str(getattr(source, "name", "the stream"))
    if isinstance(source, str | os.PathLike):
        source = name = os.fspath(source)
        if name == "-":
            source, name = sys.stdin.buffer, "standard input"
        else:
            os.stat(name)
    elif is_table(source):
        return in_memory(source)
    elif not hasattr(source, "read"):
        raise TypeError(f"expected a table, or a Parquet or CSV file, not {source!r:.100}")
    return Parquet(source, name) if _is_parquet(source) else Csv(source, name, encoding)


def open_tables(source: Any, encoding: str | None = None) -> list[TableSource]:
    """Like `open_table`, and also for a folder or a list. Each file is a table of its own."""
    if isinstance(source, list | tuple):
        return [table for one in source for table in open_tables(one, encoding)]
    files = table_files(source) if isinstance(source, str | os.PathLike) else [source]
    return [open_table(file, encoding) for file in files]
