"""Reading PGN files for a command, with a progress bar."""

import contextlib
import os
import sys
from collections.abc import Iterator, Sequence

from chesscore._io.files import decompressed
from chesscore.cli._output import progress_bar
from chesscore.pgn._filters import Selection
from chesscore.pgn._reader.splitting import Block
from chesscore.pgn._sources import read_blocks


def chosen_blocks(
    files: Sequence[str], encoding: str | None, where: Sequence[str]
) -> Iterator[tuple[Block, Sequence[int]]]:
    """Each Block of the files, with the games in it that pass. ``-`` is standard input."""
    selection = Selection.parse(where)
    sizes = [0 if name == "-" else os.path.getsize(name) for name in files]
    with progress_bar() as progress:
        task, before = progress.add_task("Reading", total=sum(sizes) if all(sizes) else None), 0
        for name, size in zip(files, sizes, strict=True):
            games, shown = 0, "standard input" if name == "-" else name
            with contextlib.ExitStack() as stack:
                file = sys.stdin.buffer if name == "-" else stack.enter_context(open(name, "rb"))
                for block in read_blocks(stack.enter_context(decompressed(file)), encoding, shown):
                    yield block, selection.among(block)
                    games += len(block)
                    if size:
                        progress.update(task, completed=before + file.tell())
            if not games:
                raise ValueError(f"{shown} holds no game")
            before += size
    selection.finish()
