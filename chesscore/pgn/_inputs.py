"""Whatever holds games, as Blocks: PGN files and streams, and tables with a game in each row."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Protocol, TypeAlias

from chesscore._io.files import StrPath
from chesscore._io.table_files import is_table, open_tables, refuse_unread, table_files
from chesscore.pgn._filters import Selection
from chesscore.pgn._reader.splitting import Block
from chesscore.pgn._sources import Format, Source, read_blocks, read_named_file
from chesscore.pgn._table_rows import TableRows

_PGN_NAME = re.compile(r"\.pgn(\.\w+)?$", re.IGNORECASE)
_GAME_TEXT = re.compile(r'\s*(\[\w+ +"|(1\.+ ?)?\w?([a-h][1-8]){1,2}(\s|$))|.*\n|[^/\\]{256}')


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = ..., /) -> object: ...


GameSource: TypeAlias = Source | Iterable[StrPath] | ArrowStream | Mapping[str, Any]


class PgnText:
    """The Input for a PGN file or stream."""

    def __init__(self, source: Source, format: Format) -> None:
        self._source, self._format = source, format
        self.is_one_shot = not (isinstance(source, str | os.PathLike) and os.path.isfile(source))
        is_path = isinstance(source, str | os.PathLike)
        self.name = str(source if is_path else getattr(source, "name", "the stream"))

    def blocks(self, tell: Callable[[int], object] | None = None) -> Iterator[Block]:
        """`tell` is for a file on a command line, as in `read_named_file`."""
        encoding, pieces = self._format.encoding, self._format.pieces
        for block in (
            read_named_file(self.name, encoding, tell, pieces)
            if tell
            else read_blocks(self._source, encoding, self.name, pieces)
        ):
            block.is_strict = self._format.strict
            yield block


Input: TypeAlias = PgnText | TableRows


def _is_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike) or hasattr(source, "read")


def _names_files(source: Any) -> bool:
    """For a series or an array, which may as well hold paths as games."""
    if not hasattr(source, "dtype") or not len(source):
        return False
    first = str(next(iter(source)))
    return os.path.exists(first) or bool(_PGN_NAME.search(first))


def listed_sources(source: Any, format: Format) -> list[Any]:
    refuse_unread(source)
    if _is_file(source) or (is_table(source) and (format.movetext or not _names_files(source))):
        return [source]
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise TypeError(
            f"expected a path, a stream, a list of paths or a table, not {source!r:.100}"
        )
    if not (sources := list(source)):
        raise ValueError(f"there is no file to read in {source!r:.100}")
    if isinstance(sources[0], Mapping):
        raise TypeError("expected a table, not a list of its rows; pass pandas.DataFrame(rows)")
    return sources


def _is_path(text: str) -> bool:
    return os.path.exists(text) or is_table(text[-99:]) or bool(_PGN_NAME.search(text))


def _open(source: Any, format: Format) -> list[Input]:
    if not (_is_file(source) or is_table(source)):
        raise TypeError(f"expected a path, a stream or a list of paths, not {source!r:.100}")
    if isinstance(source, str) and _GAME_TEXT.match(source) and not _is_path(source):
        raise ValueError(
            f"{source!r:.60} is a game, where a path was expected; for a list of games, pass "
            '{"moves": games} with movetext="moves", and for PGN, pass io.StringIO(text)'
        )
    is_path = isinstance(source, str | os.PathLike)
    if is_path and source != "-":
        os.stat(source)  # a misspelt name is refused now, not hours later
    if is_table(source):
        return [TableRows(table, format) for table in open_tables(source, format.encoding)]
    if format.movetext is None and format.fen is None:
        return [PgnText(source, format)]
    if is_path and _PGN_NAME.search(str(source)):
        raise ValueError(f"{source} is PGN, and movetext= and fen= name the columns of a table")
    return [TableRows(table, format) for table in open_tables(source, format.encoding)]


def open_inputs(
    source: GameSource,
    format: Format,
    selection: Selection | None = None,
    tags: Iterable[str] | None = (),
) -> list[Input]:
    """An Input for each file, stream or table. What is missing is refused before any is read.

    A table's rows get the tags that the selection needs, and those of `tags` that it has columns
    for. None is for all its columns.
    """
    inputs = [one for given in listed_sources(source, format) for one in _open(given, format)]
    if 0 < len(tables_among(inputs)) < len(inputs):
        raise ValueError("PGN and tables cannot be read in one call")
    tags = None if tags is None else list(tags)
    for table in tables_among(inputs):
        table.bring_tags(tags)
        if selection:
            table.bring_tags(selection.tags_read())
            table.require_tags(selection.tags_tested())
    return inputs


def files_named(paths: Iterable[StrPath]) -> list[str]:
    """With each folder's Parquet files in its place."""
    return [file for path in paths for file in table_files(path)]


def tables_among(inputs: Iterable[Input]) -> list[TableRows]:
    return [one for one in inputs if isinstance(one, TableRows)]
