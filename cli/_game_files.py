"""Reading PGN files for a command, with a progress bar."""

import itertools
from collections.abc import Iterator, Sequence

from chesscore.cli._output import job_progress
from chesscore.pgn._door import Block, numbered, read_named_file, size_of


def blocks_with_progress(
    files: Sequence[str], encoding: str | None, pieces: str | None
) -> Iterator[Block]:
    """The games of all the files. ``-`` is standard input."""
    sizes = list(map(size_of, files))
    with job_progress("Reading") as progress:

        def read(file: str, before: int) -> Iterator[Block]:
            total = sum(sizes)
            return read_named_file(file, encoding, lambda at: progress(before + at, total), pieces)

        yield from numbered(map(read, files, itertools.accumulate(sizes, initial=0)))
