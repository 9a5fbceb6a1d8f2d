"""The two tables, as streams of record batches."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from chesscore._io.files import NOTES, StrPath
from chesscore._io.lines import codec_name
from chesscore._machine.threads import check_thread_count
from chesscore.pgn._door import (
    Counts,
    Filter,
    OpeningList,
    Selection,
    Source,
    as_openings,
    note_missing_tags,
    numbered,
    read_blocks,
    work_through,
)
from chesscore.tables._batches import Builder, spelt_out
from chesscore.tables._schema import Table, pa


def _listed(source: Source | Iterable[StrPath]) -> list[Source]:
    if isinstance(source, str | os.PathLike) or hasattr(source, "read"):
        sources: list[Any] = [source]
    else:
        sources = [] if isinstance(source, bytes) else list(source)
    for one in sources:
        if isinstance(one, str | os.PathLike):
            os.stat(one)  # a misspelt name is refused now, not hours later
        elif not hasattr(one, "read"):
            raise TypeError(f"expected a path, a stream or a list of paths, not {one!r:.100}")
    if not sources:
        raise ValueError(f"there is no file to read in {source!r:.100}")
    return sources


def _stream(
    name: str,
    source: Source | Iterable[StrPath],
    columns: Iterable[str] | None,
    selection: Selection,
    threads: int,
    encoding: str | None,
    pieces: str | None,
    openings: OpeningList | None,
) -> Any:
    table, threads = Table(name, columns, openings is not None), check_thread_count(threads)
    builder = Builder([table], as_openings(openings))
    blocks = numbered([read_blocks(one, encoding, pieces=pieces) for one in _listed(source)])
    codec_name(encoding)

    def batches() -> Iterator[Any]:
        counts, unseen = Counts(), set() if columns is None else builder.tags.copy()
        for (batch,), more, seen in work_through(builder, blocks, selection, threads):
            counts.add(more)
            unseen -= seen
            yield from spelt_out(batch, table.schema)
        note_missing_tags(unseen if counts.matching else [])
        if counts.bad_values:
            NOTES.warning("%s", counts._bad_values_text())
        if counts.bad_games and "error" not in table.schema.names:
            NOTES.warning(
                "the moves of %d games could not be read; the error column of games says why",
                counts.bad_games,
            )

    return pa.RecordBatchReader.from_batches(table.schema, batches())


def games(
    source: Source | Iterable[StrPath],
    *,
    columns: Iterable[str] | None = None,
    where: Filter = None,
    unique: bool = False,
    threads: int = 1,
    encoding: str | None = None,
    pieces: str | None = None,
    openings: OpeningList | None = None,
) -> Any:
    """A ``pyarrow.RecordBatchReader`` with a row for each game of a path, stream or list of paths.

    `columns` are any of game, year, result, plies, moves, final_fen and error, and tags such as
    WhiteElo. `openings` is a ``pgn.Openings``, or what one is loaded from, and adds the columns eco
    and opening. The other arguments are those of ``pgn.read_games``. Raises ValueError, before
    reading anything, for an unknown column or a bad filter.
    """
    return _stream(
        "games", source, columns, Selection(where, unique), threads, encoding, pieces, openings
    )


def moves(
    source: Source | Iterable[StrPath],
    *,
    columns: Iterable[str] | None = None,
    where: Filter = None,
    unique: bool = False,
    threads: int = 1,
    encoding: str | None = None,
    pieces: str | None = None,
    openings: OpeningList | None = None,
) -> Any:
    """Like `games`, with a row for each main-line move of the games that can be read.

    `columns` are any of game, ply, uci, san, piece, captured, check, clock, eval, mate, nags,
    comment, fen, key and material, and the game's year, result, plies, eco, opening and tags.
    """
    return _stream(
        "moves", source, columns, Selection(where, unique), threads, encoding, pieces, openings
    )
