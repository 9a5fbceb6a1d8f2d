"""Writing files of games as a folder of Parquet: a job that resumes, here or on a cluster."""

import dataclasses
import itertools
import os
import platform
import zlib
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError
from pathlib import Path

from chesscore._io.files import StrPath, as_paths
from chesscore._io.writing import refuse_overlap
from chesscore._jobs.fingerprint import digest, digest_of
from chesscore._jobs.folders import Folder, fingerprint_of, unfinished
from chesscore._jobs.journal import Journal
from chesscore._jobs.resources import Resources
from chesscore._jobs.running import Progress, running
from chesscore._machine.threads import check_thread_count
from chesscore.pgn._door import (
    Counts,
    Format,
    Input,
    OpeningList,
    Selection,
    as_openings,
    contents_of,
    files_named,
    index_of,
    note_missing_tags,
    open_inputs,
    size_of,
)
from chesscore.tables._parts import TABLES, FileTask, FileWriter, parquet
from chesscore.tables._schema import SCHEMA_VERSION, listed_names, own_columns

GAMES_PER_PART = 100_000
_PARTS = "part-*-*.parquet"
_START_SIZE = 1 << 20


def _entry(task: FileTask, part: int) -> int:
    return task.number << 32 | part


def _identity(file: str) -> list[object]:
    """All that a journal of format 1 knows of a file."""
    if not size_of(file):
        return [file]
    with open(file, "rb") as start:
        return [Path(file).name, size_of(file), zlib.crc32(start.read(_START_SIZE))]


def _until_stopped(resources: Resources) -> Callable[[int], None]:
    stops: list[bool] = []
    resources.on_close(lambda: stops.append(True))

    def check(_: int) -> None:
        if stops:
            raise CancelledError

    return check


def _check_copy(task: FileTask) -> None:
    if digest_of(task.file) != task.digest:
        raise ValueError(f"{task.file} is not the same file on {platform.node()}, a Dask worker")


def _count_games(task: FileTask, resources: Resources) -> int:
    _check_copy(task)
    return sum(map(len, task.open().blocks(_until_stopped(resources))))


def _write_file(task: FileTask, resources: Resources) -> list[tuple[int, Counts]]:
    _check_copy(task)
    source = task.open()
    return list(FileWriter(task, [source], False, 1).write(task, source, _until_stopped(resources)))


class _Job:
    def __init__(self, tasks: list[FileTask], journal: Journal, progress: Progress | None) -> None:
        self._tasks, self._journal, self._progress = tasks, journal, progress
        self._sizes = [size_of(task.file) for task in tasks]
        self.parts = [self._finished_parts(task) for task in tasks]
        self._written = {task.number for task in tasks if self._is_done(task)}

    def _finished_parts(self, task: FileTask) -> list[Counts]:
        parts: list[Counts] = []
        while (counts := self._journal.results.get(_entry(task, len(parts)))) and all(
            task.path(table, len(parts)).exists() for table in TABLES
        ):
            parts.append(Counts(**counts))
        return parts

    def _games(self, task: FileTask) -> int:
        return sum(counts.games for counts in self.parts[task.number])

    def _is_done(self, task: FileTask) -> bool:
        return self._games(task) % task.games_per_part != 0

    def _rest_of(self, task: FileTask, games_before: int) -> FileTask:
        first_part = len(self.parts[task.number])
        return dataclasses.replace(task, games_before=games_before, first_part=first_part)

    def _record(self, task: FileTask, parts: Iterable[tuple[int, Counts]]) -> None:
        for part, counts in parts:
            self._journal.add(_entry(task, part), dataclasses.asdict(counts))
            self.parts[task.number].append(counts)
        self._written.add(task.number)

    def _tell(self, done: int) -> None:
        if self._progress:
            self._progress(done, sum(self._sizes))

    def run_here(self, writer: FileWriter, inputs: list[Input], unique: bool) -> None:
        games = before = 0

        def tell(done: int) -> None:
            self._tell(before + done)

        for task, source in zip(self._tasks, inputs, strict=True):
            if unique or not self._is_done(task):  # to know a duplicate, all must be read again
                self._record(task, writer.write(self._rest_of(task, games), source, tell))
            games, before = games + self._games(task), before + self._sizes[task.number]

    def run_on_cluster(self, scheduler: str) -> None:
        """Games are numbered across files, so the workers first count them."""
        left = [task for task in self._tasks if not self._is_done(task)]
        games = dict(enumerate(map(self._games, self._tasks)))
        with running(_count_games, [(t.number, t) for t in left[:-1]], 1, scheduler) as counted:
            games.update(counted)
        starts = [0, *itertools.accumulate(games.values())]
        tasks = [(task.number, self._rest_of(task, starts[task.number])) for task in left]
        done = sum(self._sizes) - sum(self._sizes[task.number] for task in left)
        with running(_write_file, tasks, 1, scheduler) as written:
            for number, parts in written:
                self._record(self._tasks[number], parts)
                done += self._sizes[number]
                self._tell(done)

    def lacks_only_the_last(self) -> bool:
        return {task.number for task in self._tasks} - self._written == {len(self._tasks) - 1}


def _refuse_own_tables(files: list[str], folder: StrPath) -> None:
    outputs = [Path(folder, table).resolve() for table in TABLES]
    for file in files:
        if Path(file).match(_PARTS) and Path(file).resolve().parent in outputs:
            raise ValueError(f"{file} would be replaced while it is read; write to another folder")


def write_parquet(
    files: StrPath | Iterable[StrPath],
    folder: StrPath,
    *,
    movetext: str | None = None,
    fen: str | None = None,
    strict: bool = False,
    columns: Iterable[str] | None = None,
    where: str | Sequence[str] = (),
    unique: bool = False,
    threads: int = 1,
    encoding: str | None = None,
    pieces: str | None = None,
    openings: OpeningList | None = None,
    journal: StrPath | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Counts:
    """Writes both tables, as ``folder/games/*.parquet`` and ``folder/moves/*.parquet``.

    `files` are PGN, or tables with `movetext`, as in `games`.
    Each of `columns` goes to the table that has it, and tags and the names from `openings` to
    games. The tables appear when they are whole. The same call resumes an interrupted one, from
    `journal` or ``folder/_journal``, unless a file has changed; with `overwrite` it starts again.
    `scheduler` spreads the files over a Dask cluster. `progress` is told bytes read, of how many.
    """
    if not isinstance(files, str | os.PathLike) and (
        hasattr(files, "columns") or hasattr(files, "schema")
    ):
        raise TypeError("to be resumed, write_parquet needs files; save the table as Parquet first")
    names = files_named(as_paths(files))
    if not isinstance(where, str | list | tuple):
        raise TypeError(f"to be resumed, where must be given as text, not {where!r:.100}")
    if scheduler and (unique or threads != 1 or not all(map(size_of, names))):
        raise ValueError(
            "on a cluster, each worker reads a file by itself on one thread: leave out "
            "--unique and --threads, and name files that are not pipes or empty"
        )
    where = [where] if isinstance(where, str) else list(where)
    _refuse_own_tables(names, folder)
    listed, openings = listed_names(columns), as_openings(openings)
    format = Format(encoding, pieces, movetext, fen, strict)
    inputs = open_inputs(names, format, Selection(where, unique, index_of(openings)))
    own = own_columns(inputs, listed)
    tasks = [
        FileTask(
            os.path.abspath(name) if scheduler else name,
            number,
            os.path.abspath(folder) if scheduler else os.fspath(folder),
            listed,
            where,
            format,
            GAMES_PER_PART,
            openings,
            own,
        )
        for number, name in enumerate(names)
    ]
    writer = FileWriter(tasks[0], inputs, unique, check_thread_count(threads))
    job: dict[str, object] = {
        "kind": "tables",
        "schema version": SCHEMA_VERSION,
        "list of files": list(map(_identity, names)),
        "list of columns": listed,
        "filter": where,
        "choice of --unique": unique,
        **format.settings(),
        "list of openings": None if openings is None else digest(contents_of(openings)),
        "games per part": GAMES_PER_PART,
    }
    refuse_overlap([journal or Path(folder, "_journal")], names)
    fingerprint = fingerprint_of(names)
    for number, (name, of_file) in enumerate(fingerprint.inputs.items()):
        tasks[number] = dataclasses.replace(tasks[number], digest=of_file)
        if size_of(names[number]) <= _START_SIZE:  # even format 1 knows all of it
            fingerprint.modified.pop(name, None)
    output = Folder(Path(folder), TABLES, _PARTS, "tables")
    with output.claimed(job, fingerprint, overwrite, journal) as record:
        if totals := output.totals(record):
            return Counts(**totals)
        begun = next(unfinished(folder, "games").glob(_PARTS), None)
        if begun and parquet.read_schema(begun).names != writer.game_columns:
            tasks = [dataclasses.replace(task, adds_start=False) for task in tasks]
            writer = FileWriter(tasks[0], inputs, unique, threads)
        work = _Job(tasks, record, progress)
        is_fresh = not any(work.parts)
        try:
            work.run_on_cluster(scheduler) if scheduler else work.run_here(writer, inputs, unique)
        except OSError as error:
            if isinstance(error.__cause__, EOFError) and work.lacks_only_the_last():
                output.show()  # the input was cut short, and all that it holds is written
            raise
        total = Counts(duplicates=writer.selection.duplicates)
        for counts in itertools.chain(*work.parts):
            total.add(counts)
        output.finish(record, dataclasses.asdict(total))
    if is_fresh and not scheduler:
        writer.selection.finish()
        note_missing_tags(writer.unseen_tags if total.matching else [])
    return total
