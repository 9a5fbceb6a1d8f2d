"""Reading files of games for a command, with a progress bar."""

import itertools
from collections.abc import Iterator, Sequence

import click

from chesscore.cli._output import job_progress
from chesscore.pgn._door import Block, Input, numbered, size_of

movetext_option = click.option(
    "--movetext", metavar="COLUMN", help="Read Parquet or CSV files, with a game's moves here."
)
fen_column_option = click.option("--fen", metavar="COLUMN", help="Their starting positions.")


def blocks_with_progress(files: Sequence[str], inputs: Sequence[Input]) -> Iterator[Block]:
    """The games of all the files, from their Inputs. ``-`` is standard input."""
    sizes = list(map(size_of, files))
    with job_progress("Reading") as progress:

        def read(source: Input, before: int) -> Iterator[Block]:
            total = sum(sizes)
            return source.blocks(lambda at: progress(before + at, total))

        yield from numbered(map(read, inputs, itertools.accumulate(sizes, initial=0)))
