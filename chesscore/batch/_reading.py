"""A Loader's files and tables, read as records."""

import itertools
import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import cloudpickle  # type: ignore[import-untyped]
import numpy as np

from chesscore._io.files import NOTES
from chesscore._io.table_files import is_table
from chesscore._io.table_spool import Spool
from chesscore.batch._fields import Array
from chesscore.batch._files import arrays_in, read_chunks
from chesscore.batch._from_pgn import FROM_COMMENTS, Chunk
from chesscore.batch._keeping import selection_for
from chesscore.batch._records import RecordType, Rows
from chesscore.pgn._door import (
    Block,
    Filter,
    Format,
    GameSource,
    Input,
    Mainlines,
    Selection,
    TableRows,
    listed_sources,
    open_inputs,
    reasons,
    work_through,
)

_TAGS = {"ratings": ["WhiteElo", "BlackElo"]} | {name: ["TimeControl"] for name in FROM_COMMENTS}
_ERRORS_SHOWN = 10  # for each file; they come again in every epoch


class Share(NamedTuple):
    """One of `total` parts, which together hold every item once."""

    number: int
    total: int

    def divided(self, inner: "Share") -> "Share":
        return Share(self.number + self.total * inner.number, self.total * inner.total)


class ArrayFile:
    def __init__(self, path: Path) -> None:
        self.name = str(path)

    def read(self, kind: RecordType, share: Share) -> Iterator[tuple[Rows, Array]]:
        """Records, with a mask of those whose games are in the share."""
        done = 0
        for chunk in read_chunks(self.name, ["actions", "games", *kind.labels], kind.with_history):
            self._check_labels(chunk, ["actions", *kind.labels])
            numbers = chunk.labels.get("games", np.arange(done, done + chunk.store.count))
            done += chunk.store.count
            is_mine = np.ones(len(numbers), np.bool_)
            if share.total > 1:
                is_mine = numbers % share.total == share.number
            for rows in kind.from_chunk(chunk):
                yield rows, is_mine[: len(rows)]
                is_mine = is_mine[len(rows) :]

    def _check_labels(self, chunk: Chunk, needed: Sequence[str]) -> None:
        if missing := [name for name in needed if name not in chunk.labels]:
            need = "digests, by which split= divides games" if "digests" in missing else missing[0]
            raise ValueError(
                f"{self.name} has no {need}; write it again with `chesscore pgn --arrays`"
            )


class GameFile:
    """PGN, or a table. `games_before` is the number of its first game."""

    def __init__(self, games: Input, where: Filter, threads: int) -> None:
        self.name, self.games_before = games.name, 0
        self._games, self._where, self._threads = games, where, threads

    def __getstate__(self) -> dict[str, object]:
        """So that a lambda can reach a worker that is spawned."""
        return vars(self) | {"_where": cloudpickle.dumps(self._where)}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _where=cloudpickle.loads(state["_where"]))

    def count(self) -> int:
        if self._games.is_one_shot:
            raise ValueError(f"{self.name} can be read only once, so its games cannot be counted")
        return sum(map(len, self._games.blocks()))

    def _blocks(self) -> Iterator[Block]:
        games = 0
        for block in self._games.blocks():
            block.games_in_other_files = self.games_before
            games += len(block)
            yield block
        if not games:
            raise ValueError(f"{self.name} holds no game")

    def read(self, kind: RecordType, share: Share) -> Iterator[tuple[Rows, Array]]:
        def walk(block: Block, chosen: Sequence[int]) -> Mainlines:
            mine = (share.number - block.games_before) % share.total
            chosen = [index for index in chosen if index % share.total == mine]
            return Mainlines(block, chosen, not FROM_COMMENTS.isdisjoint(kind.labels))

        unreadable = errors = 0
        for games in work_through(walk, self._blocks(), Selection(self._where), self._threads):
            for error in reasons(games):
                errors += 1
                level = logging.WARNING if errors <= _ERRORS_SHOWN else logging.INFO
                NOTES.log(level, "left out %s", error)
            for rows in kind.from_games(games):
                yield rows, np.ones(len(rows), np.bool_)
            ratings, comments = games.bad_values()
            unreadable += ratings * ("ratings" in kind.labels) + comments
        if errors > _ERRORS_SHOWN:
            message = "left out %s games of %s in all for their errors; level INFO logs every one"
            NOTES.warning(message, f"{errors:,}", self.name)
        if unreadable:
            message = "ratings, clocks or evaluations of %s that cannot be read, and so are NaN: %s"
            NOTES.warning(message, self.name, f"{unreadable:,}")


File = ArrayFile | GameFile


def _arrays_at(source: object, format: Format) -> list[Path]:
    """Empty if it is something else."""
    if hasattr(source, "read") and not is_table(source):
        raise TypeError(
            "a Loader reads its files again for each epoch, so it takes a path, not an open file"
        )
    if not isinstance(source, str | os.PathLike):
        return []
    if not (path := Path(source)).is_dir():
        return [path] if path.suffix.lower() == ".npz" and path.stat() else []
    if not (found := arrays_in(path)) and not (format.movetext or is_table(path)):
        raise ValueError(f"{path} holds no arrays from `chesscore pgn --arrays`")
    return found


def open_files(
    sources: GameSource, format: Format, where: Filter, labels: Sequence[str], threads: int
) -> list[File]:
    """Whatever can be refused without reading is refused here."""
    files, selection = list[File](), selection_for(where)
    tags = [tag for label in labels for tag in _TAGS.get(label, [])]
    for source in listed_sources(sources, format):
        if arrays := _arrays_at(source, format):
            if where:
                raise ValueError(
                    f"where is for PGN and tables, and cannot choose among {arrays[0]}; "
                    "keep= can, as in 'rating>=1500'"
                )
            files += map(ArrayFile, arrays)
            continue
        for games in open_inputs(source, format, selection, tags):
            is_file = isinstance(source, str | os.PathLike) and not games.is_one_shot
            if isinstance(games, TableRows) and not is_file:
                games.table, games.is_one_shot = Spool(games.table, games.columns_read()), False
            files.append(GameFile(games, where, threads))
    game_files = [file for file in files if isinstance(file, GameFile)]
    if not game_files and (format.movetext or format.fen):
        raise ValueError(f"{files[0].name} is arrays, and movetext= and fen= are for a table")
    if "games" in labels:  # the files are read in any order, so each must know where it starts
        for earlier, later in itertools.pairwise(game_files):
            later.games_before = earlier.games_before + earlier.count()
    return files


def shared_out(files: Sequence[File], shares: Sequence[Share]) -> list[tuple[File, Share]]:
    """The files to read, and which games of each. Each share divides the one before it.

    Files of arrays are dealt out whole if there are enough of them, so that each is read once.
    """
    arrays = [file for file in files if isinstance(file, ArrayFile)]
    of_arrays = of_others = Share(0, 1)
    for share in shares:
        of_others = of_others.divided(share)
        if len(arrays) < share.total:
            of_arrays = of_arrays.divided(share)
        else:
            arrays = arrays[share.number :: share.total]
    others = [(file, of_others) for file in files if isinstance(file, GameFile)]
    return [*others, *((file, of_arrays) for file in arrays)]
