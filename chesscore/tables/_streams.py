"""The two tables, as streams of record batches."""

from collections.abc import Iterable, Iterator
from typing import Any

from chesscore._io.files import NOTES
from chesscore._machine.threads import check_thread_count
from chesscore.pgn._door import (
    Counts,
    Filter,
    Format,
    GameSource,
    OpeningList,
    Selection,
    as_openings,
    index_of,
    note_missing_tags,
    numbered,
    open_inputs,
    work_through,
)
from chesscore.tables._batches import Builder, spelt_out
from chesscore.tables._schema import Table, listed_names, own_columns, pa


def _stream(
    name: str,
    source: GameSource,
    columns: Iterable[str] | None,
    where: Filter,
    unique: bool,
    threads: int,
    format: Format,
    openings: OpeningList | None,
) -> Any:
    names, threads = listed_names(columns), check_thread_count(threads)
    index = index_of(as_openings(openings))
    selection = Selection(where, unique, index)
    inputs = open_inputs(source, format, selection)
    table = Table(name, names, openings is not None, own_columns(inputs, names))
    builder = Builder([table], index)
    builder.ask(inputs)
    blocks = numbered(one.blocks() for one in inputs)

    def batches() -> Iterator[Any]:
        counts, unseen = Counts(), set() if columns is None else builder.tags.copy()
        for (batch,), more, seen in work_through(builder, blocks, selection, threads):
            counts.add(more)
            unseen -= seen
            yield from spelt_out(batch, table.schema)
        note_missing_tags(unseen if counts.matching else [])
        if counts.bad_values:
            NOTES.warning("%s", counts._bad_values_text())
        if counts.bad_games and (
            name == "moves" or {"error", "legal_plies"}.isdisjoint(table.schema.names)
        ):
            NOTES.warning(
                "the moves of %d games could not be read; the error column of games says why",
                counts.bad_games,
            )

    return pa.RecordBatchReader.from_batches(table.schema, batches())


def games(
    source: GameSource,
    *,
    movetext: str | None = None,
    fen: str | None = None,
    strict: bool = False,
    columns: Iterable[str] | None = None,
    where: Filter = None,
    unique: bool = False,
    threads: int = 1,
    encoding: str | None = None,
    pieces: str | None = None,
    openings: OpeningList | None = None,
) -> Any:
    """A ``pyarrow.RecordBatchReader`` with a row for each game of PGN, or each row of a table.

    PGN is a path, a stream or a list of paths. A table is a Parquet or CSV file, a folder of
    Parquet, a dict of columns, or anything with ``__arrow_c_stream__``. `movetext` names its column
    of moves, and `fen` that of the starting positions. Its other columns act as tags. With
    `strict`, a null move or a false x, + or # is an error.

    `columns` are any of game, year, result, plies, legal_plies, moves, final_fen and error, and
    tags such as WhiteElo. `openings` is a ``pgn.Openings``, or what one is loaded from, and adds
    the columns eco and opening. The other arguments are those of ``pgn.read_games``. Raises
    ValueError, before reading anything, for an unknown column or a bad filter.
    """
    format = Format(encoding, pieces, movetext, fen, strict)
    return _stream("games", source, columns, where, unique, threads, format, openings)


def moves(
    source: GameSource,
    *,
    movetext: str | None = None,
    fen: str | None = None,
    strict: bool = False,
    columns: Iterable[str] | None = None,
    where: Filter = None,
    unique: bool = False,
    threads: int = 1,
    encoding: str | None = None,
    pieces: str | None = None,
    openings: OpeningList | None = None,
) -> Any:
    """Like `games`, with a row for each main-line move of the games that can be read.

    `columns` are any of game, ply, color, uci, san, action, piece, captured, check, clock, spent,
    eval, mate, nags, comment, fen, key, material, fen_before and key_before, and the game's year,
    result, plies, eco, opening and tags.
    """
    format = Format(encoding, pieces, movetext, fen, strict)
    return _stream("moves", source, columns, where, unique, threads, format, openings)
