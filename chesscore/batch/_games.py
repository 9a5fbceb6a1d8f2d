"""Main lines from PGN, as flat arrays."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chesscore.pgn._door import Block, Filter, GameSource, Mainlines, read_mainlines, reasons

UNFINISHED = -128


@dataclass
class Games:
    """The main lines of many games: game `i` has ``moves[offsets[i]:offsets[i + 1]]``.

    A move is the 16 bits of :meth:`Move.pack`: origin, target and promotion in bits 0-5, 6-11 and
    12-14. A result is 1, 0 or -1 for White, or `UNFINISHED`. `errors` says why games were left out.
    """

    moves: NDArray[np.uint16]
    offsets: NDArray[np.int64]
    results: NDArray[np.int8]
    errors: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.results)


def as_arrays(mainlines: Mainlines) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """The moves, and each game's length and result."""
    moves, lengths, results = mainlines.flatten()
    return (
        np.frombuffer(moves, np.uint16),
        np.frombuffer(lengths, np.int64),
        np.frombuffer(results, np.int8),
    )


def read_moves(
    path_or_stream: GameSource,
    *,
    encoding: str | None = None,
    where: Filter = None,
    threads: int = 1,
    pieces: str | None = None,
    movetext: str | None = None,
    fen: str | None = None,
    strict: bool = False,
) -> Games:
    """Every game's main line, checked move by move. The arguments are as in `Boards.from_pgn`."""
    games = read_mainlines(
        path_or_stream, encoding, where, threads, pieces, movetext=movetext, fen=fen, strict=strict
    )
    parts, errors = [as_arrays(Mainlines(Block()))], []  # a table may have no rows
    for mainlines in games:
        parts.append(as_arrays(mainlines))
        errors += reasons(mainlines)
    moves, lengths, results = map(np.concatenate, zip(*parts, strict=True))
    return Games(moves, np.cumsum(np.concatenate([[0], lengths])), results, errors)
