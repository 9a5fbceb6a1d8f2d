"""The journal from which `annotate_file` resumes: what the search found in each game."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from chesscore import Board
from chesscore._io.files import NOTES, StrPath
from chesscore._jobs.fingerprint import Fingerprint, digest
from chesscore._jobs.journal import Journal
from chesscore.search._door import engine_build
from chesscore.search._review.judging import Review, from_record, to_record

_FORMAT = 1


def _key(end: Board) -> str:
    """A game goes by its moves, so the file may be mended or added to before the job resumes."""
    line = " ".join([end.root().fen(), *(move.uci() for move in end.move_stack)])
    return f"{digest(line.encode())}-{end.fen()}"


class Searched:
    """The reviews that earlier runs finished, and a place for new ones."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self.count = journal, len(journal.results)
        self._records = {record["game"]: record for record in journal.results.values()}

    def get(self, end: Board) -> Review | None:
        record = self._records.get(_key(end))
        return from_record(end, record) if record else None

    def add(self, end: Board, review: Review) -> None:
        self._journal.add(self.count, {"game": _key(end), **to_record(review)})
        self.count += 1


def _fingerprint(engine: str | None) -> Fingerprint:
    if engine is None:
        return Fingerprint(engine_build())
    from chesscore.search.matches import Side  # it loads asyncio, which is slow
    from chesscore.search.matches._door import fingerprint_of

    return fingerprint_of([Side.parse(engine)])


@contextlib.contextmanager
def journaling(
    path: StrPath | None,
    time: float | None,
    nodes: int | None,
    engine: str | None,
    is_temporary: bool,
    overwrite: bool,
) -> Iterator[Searched]:
    """A temporary journal goes when the job ends. `overwrite` replaces one of another job."""
    time, nodes = time and float(time), nodes and int(nodes)  # JSON takes no NumPy numbers
    job = {"kind": "annotate", "format": _FORMAT, "time": time, "nodes": nodes, "engine": engine}
    fingerprint = None if path is None else _fingerprint(engine)
    way = "pass overwrite=True or --force" if is_temporary else "name a new journal"
    try:
        journal = Journal(path, job, True, fingerprint, f"to start again, delete it or {way}")
    except ValueError:
        if not (is_temporary and overwrite):
            raise
        journal = Journal(path, job, False, fingerprint)
        journal.clear()
    is_needed = True
    try:
        with journal:
            if journal.doubt:
                NOTES.warning("%s is started again: %s", path, journal.doubt)
                journal.clear()
            searched = Searched(journal)
            try:
                yield searched
                is_needed = False
            finally:
                is_needed = is_needed and searched.count > 0
    finally:
        if path is not None and is_needed:
            NOTES.warning("the games that were searched are kept in %s, to resume from", path)
        elif path is not None and is_temporary:
            Path(path).unlink(missing_ok=True)
