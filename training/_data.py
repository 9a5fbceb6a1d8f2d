"""Training data files: a 32-byte header, then 32 bytes for each position."""

import os
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from chesscore import Board, Piece, SquareSet
from chesscore._io.files import StrPath
from chesscore._io.writing import Output
from chesscore.search._door import DATA_FILE, HEADER_SIZE
from chesscore.search.training._samples import fill_targets

# record.pxd has the same layout.
RECORD = np.dtype(
    [
        ("occupied", "<u8"),
        ("pieces", "u1", 16),
        ("score", "<i2"),
        ("result", "i1"),
        ("turn", "u1"),
        ("move", "<u2"),
        ("ply", "<u2"),
    ]
)

Records: TypeAlias = NDArray[np.void]
Floats: TypeAlias = NDArray[np.float32]
Paths: TypeAlias = StrPath | Iterable[StrPath]

LOOKAHEAD = 0.65
RESULT_SHARE = 0.03


def count_records(path: StrPath) -> int:
    """Raises ValueError for a foreign, newer or truncated file."""
    with open(path, "rb") as file:
        _, size, count = DATA_FILE.read_header(file.read(HEADER_SIZE), path)
        present = (os.fstat(file.fileno()).st_size - HEADER_SIZE) // RECORD.itemsize
    if size != RECORD.itemsize:
        raise ValueError(f"{path} is damaged: its header gives records of {size} bytes")
    if present < count:
        raise ValueError(f"{path} is truncated: it has {present:,} of {count:,} positions")
    return count


def read_data(path: StrPath) -> Records:
    """A data file's positions, as a read-only array of `RECORD` mapped from the disk.

    Raises ValueError, naming the file, if it is foreign, newer or truncated.
    """
    count = count_records(path)
    return np.memmap(path, RECORD, "r", HEADER_SIZE, count) if count else np.empty(0, RECORD)


def read_slice(path: StrPath, first: int, count: int) -> Records:
    """A copy, which unlike a map leaves no pages charged to this process."""
    return np.fromfile(path, RECORD, count, offset=HEADER_SIZE + first * RECORD.itemsize)


def board_of(record: np.void) -> Board:
    """A record's pieces and turn. Records hold no castling or en passant rights."""
    codes = [int(byte) >> shift & 15 for byte in record["pieces"] for shift in (0, 4)]
    squares = zip(SquareSet(int(record["occupied"])), codes, strict=False)
    board = Board(None)
    board.set_piece_map({square: Piece(code & 7, code > 7) for square, code in squares})
    board.turn = bool(record["turn"])
    return board


def targets_for(
    records: Records, path: StrPath, first: int, lookahead: float, result_share: float
) -> Floats:
    """White's expected score in each of some consecutive records, which start at `first`."""
    if not (0 <= lookahead <= 1 and 0 <= result_share <= 1):
        raise ValueError("lookahead and result_share must be from 0 to 1")
    targets = np.empty(len(records), np.float32)
    unsound = fill_targets(records.view(np.uint8), targets, lookahead, result_share)
    if unsound >= 0:
        raise ValueError(f"{path} is damaged: record {first + unsound:,} is not a position")
    return targets


def data_header(count: int) -> bytes:
    return DATA_FILE.header(RECORD.itemsize, count)


def append_records(file: Output, count: int, records: bytes) -> int:
    """Writes records after the first `count`, and returns how many there then are.

    The header only counts what is on the disk. The file never shrinks below what it has counted,
    since that may be mapped.
    """
    file.seek(HEADER_SIZE + count * RECORD.itemsize)
    file.append(records)
    count += len(records) // RECORD.itemsize
    file.seek(0)
    file.append(data_header(count))
    return count
