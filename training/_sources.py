"""Reading training positions, with their targets, in bounded memory."""

import itertools
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chesscore._io.files import NOTES, StrPath
from chesscore.batch import UNFINISHED
from chesscore.batch._door import as_arrays
from chesscore.pgn._door import read_mainlines, reasons
from chesscore.search.training._data import (
    RECORD,
    Floats,
    Records,
    count_records,
    read_slice,
    targets_for,
)
from chesscore.search.training._samples import quiet_record

_MOST_IN_BLOCK = 2048
_FEWEST_BLOCKS = 40
_OVERLAP = 48  # records read past a block, so that its last ones can look ahead too
_HELD_OUT_SHARE = 0.05
_MOST_HELD_OUT = 100  # blocks
_FEWEST_POSITIONS = 100
_BOOK_PLIES = 12


@dataclass(frozen=True)
class Examples:
    records: Records
    targets: Floats

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, where: slice) -> "Examples":
        return Examples(self.records[where], self.targets[where])

    def shuffled(self, rng: np.random.Generator) -> "Examples":
        order = rng.permutation(len(self))
        return Examples(self.records.take(order), self.targets.take(order))

    @classmethod
    def join(cls, parts: Iterable["Examples"]) -> "Examples":
        parts = [cls(np.empty(0, RECORD), np.empty(0, np.float32)), *parts]
        raw = np.concatenate([part.records.view(np.uint8) for part in parts])
        return cls(raw.view(RECORD), np.concatenate([part.targets for part in parts]))


def check_enough(positions: int) -> None:
    if positions < _FEWEST_POSITIONS:
        raise ValueError(f"{positions} positions are too few; give at least {_FEWEST_POSITIONS}")


class Blocks:
    """Data files as numbered runs of consecutive records.

    Whole runs are held out for validation, because neighbouring positions give each other away.
    """

    def __init__(self, paths: list[StrPath], lookahead: float, result_share: float) -> None:
        self._paths, self._blend = paths, (lookahead, result_share)
        self.counts = [count_records(path) for path in paths]
        check_enough(sum(self.counts))
        self.size = min(_MOST_IN_BLOCK, sum(self.counts) // _FEWEST_BLOCKS)
        self._starts = np.cumsum([0, *(-(-count // self.size) for count in self.counts)])
        order = np.random.default_rng(0).permutation(self._starts[-1])
        held_out = min(_MOST_HELD_OUT, round(_HELD_OUT_SHARE * len(order)))
        self.held_out, self.training = order[:held_out], order[held_out:]

    def fingerprint(self) -> str:
        """Of the held-out runs, which are few and lie all through the data."""
        return f"{zlib.crc32(self.read(self.held_out).records.tobytes()):08x}"

    def read(self, numbers: NDArray[np.int64]) -> Examples:
        return Examples.join(map(self._read_one, np.sort(numbers)))

    def _read_one(self, number: int) -> Examples:
        file = int(np.searchsorted(self._starts, number, side="right")) - 1
        path, first = self._paths[file], int(number - self._starts[file]) * self.size
        wanted = min(self.size + _OVERLAP, self.counts[file] - first)
        records = read_slice(path, first, wanted)
        if len(records) < wanted:
            raise ValueError(f"{path} was truncated while it was being read")
        return Examples(records, targets_for(records, path, first, *self._blend))[: self.size]


def _game_records(path: StrPath, encoding: str | None, pieces: str | None) -> Iterator[bytes]:
    for mainlines in read_mainlines(path, encoding, None, 1, pieces):
        for reason in reasons(mainlines):
            NOTES.warning("skipped %s", reason)
        for number, result in enumerate(as_arrays(mainlines)[2].tolist()):
            played = mainlines.board(number)
            board = played.root()
            for move in [] if result == UNFINISHED else played.move_stack:
                if board.ply() >= _BOOK_PLIES and (record := quiet_record(board, move, result)):
                    yield record
                board.push(move)


def from_pgn(path: StrPath, most: int, encoding: str | None, pieces: str | None) -> Examples:
    """The first quiet positions of finished games, each labelled with its game's result."""
    raw = b"".join(itertools.islice(_game_records(path, encoding, pieces), most))
    if not raw:
        raise ValueError(f"{path} is neither chesscore training data nor PGN with finished games")
    records = np.frombuffer(raw, RECORD).copy()
    return Examples(records, targets_for(records, path, 0, 0, 1))
