"""Writing one file of games as Parquet, a fixed number of games to each part.

A part's name and rows depend only on the job, so writing it again does no harm.
"""

import bisect
import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from chesscore._io.extras import import_extra
from chesscore._io.writing import creating
from chesscore._jobs.folders import unfinished
from chesscore._machine.threads import spreading
from chesscore.pgn._door import (
    Block,
    Chosen,
    Counts,
    Format,
    Input,
    Openings,
    Selection,
    index_of,
    open_inputs,
)
from chesscore.tables._batches import Batches, Builder
from chesscore.tables._schema import OwnColumns, Table, both_tables, pa

parquet = import_extra("pyarrow.parquet", "tables")

TABLES = ("games", "moves")
ROW_GROUP_BYTES = 12 << 20
_SELDOM_REPEATED = {"moves", "final_fen", "fen", "key", "comment", "Site"}


@dataclass(frozen=True)
class FileTask:
    file: str
    number: int  # among the job's files
    folder: str
    columns: list[str] | None
    where: list[str]
    format: Format
    games_per_part: int
    openings: Openings | None
    own: OwnColumns
    digest: str | None = None  # of the file, for a worker to check
    games_before: int = 0  # in earlier files
    first_part: int = 0  # those before it are written already
    adds_start: bool = True  # False to finish a folder that 0.1 began, without FEN and Variant

    def open(self) -> Input:
        selection = Selection(self.where, openings=index_of(self.openings))
        return open_inputs(self.file, self.format, selection)[0]

    def path(self, table: str, part: int) -> Path:
        return unfinished(self.folder, table) / f"part-{self.number:05}-{part:05}.parquet"


class _Writer:
    """Gathers batches into row groups."""

    def __init__(self, file: IO[bytes], table: Table) -> None:
        self._waiting: list[Any] = []
        self._size = 0
        repeated = [name for name in table.schema.names if name not in _SELDOM_REPEATED]
        self._writer = parquet.ParquetWriter(
            file, table.schema, compression="zstd", use_dictionary=repeated
        )

    def add(self, batch: Any) -> None:
        self._waiting.append(batch)
        self._size += batch.get_total_buffer_size() + 10_000  # even an empty one takes memory
        if self._size > ROW_GROUP_BYTES:
            self.flush()

    def flush(self) -> None:
        if any(map(len, self._waiting)):
            self._writer.write_table(pa.Table.from_batches(self._waiting))
        self._waiting, self._size = [], 0

    def close(self) -> None:
        self._writer.close()


def _write_part(
    task: FileTask, part: int, tables: list[Table], pieces: Iterable[Batches]
) -> Counts:
    counts = Counts()
    with contextlib.ExitStack() as stack:
        writers = []
        for table in tables:
            file = stack.enter_context(creating(task.path(table.name, part), overwrite=True))
            writers.append(stack.enter_context(contextlib.closing(_Writer(file, table))))
        for piece in pieces:
            counts.add(piece.counts)
            for writer, batch in zip(writers, piece.batches, strict=True):
                writer.add(batch)
        for writer in writers:
            writer.flush()
    return counts


def _by_part(
    task: FileTask, blocks: Iterable[Chosen]
) -> Iterator[tuple[int, Block, Sequence[int], int]]:
    """Cuts blocks where a part ends. Each piece has its number of games, chosen or not."""
    size = task.games_per_part
    for block, chosen in blocks:
        first, end = block.games_before, block.games_before + len(block)
        block.games_in_other_files = task.games_before
        for part in range(max(task.first_part, first // size), -(-end // size)):
            low, high = max(first, part * size) - first, min(end, part * size + size) - first
            if low < high:
                span = slice(bisect.bisect_left(chosen, low), bisect.bisect_left(chosen, high))
                yield part, block, chosen[span], high - low


class FileWriter:
    """Writes files one after another. `unseen_tags` are columns that no game has filled yet."""

    def __init__(self, task: FileTask, inputs: Sequence[Input], unique: bool, threads: int) -> None:
        self._threads, self._unique = threads, unique
        self._tables = both_tables(
            task.columns, task.openings is not None, task.own, task.adds_start
        )
        index = index_of(task.openings)
        self._builder = Builder(self._tables, index, lists_errors=True)
        self._builder.ask(inputs)
        self.game_columns = self._tables[0].schema.names
        self.selection = Selection(task.where, unique, index)
        self.unseen_tags = set() if task.columns is None else self._builder.tags.copy()

    def _build(
        self, part: int, block: Block, chosen: Sequence[int], games: int
    ) -> tuple[int, Batches]:
        piece = self._builder(block, chosen)
        piece.counts.games = games
        self.unseen_tags.difference_update(piece.seen_tags)
        return part, piece

    def write(
        self, task: FileTask, source: Input, tell: Callable[[int], object]
    ) -> Iterator[tuple[int, Counts]]:
        """Gives each part as it is finished. If the file is cut, its whole games are written."""
        failures: list[OSError] = []

        def blocks() -> Iterator[Block]:
            skipped = 0 if self._unique else task.first_part * task.games_per_part
            try:
                for block in source.blocks(tell):
                    if block.games_before + len(block) > skipped:
                        yield block
            except OSError as error:
                failures.append(error)

        with spreading(self._threads) as spread:
            pieces = spread(self._build, _by_part(task, self.selection.sift(blocks(), spread)))
            for part, group in itertools.groupby(pieces, lambda piece: piece[0]):
                counts = _write_part(task, part, self._tables, (piece for _, piece in group))
                if counts.games == task.games_per_part or not failures:
                    yield part, counts
        if failures:
            raise failures.pop()
