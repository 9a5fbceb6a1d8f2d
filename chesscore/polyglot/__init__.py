"""Polyglot opening books: keys, reading and writing."""

import bisect
import collections
import itertools
import os
import random as _random
import struct
import weakref
from collections.abc import Container, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, Self

from chesscore import Board, Move
from chesscore._board.intake import snapshot
from chesscore._io.files import StrPath
from chesscore._io.writing import creating
from chesscore._machine.system import read_at
from chesscore.polyglot._hash import ZobristHasher, zobrist_hash
from chesscore.polyglot._keys import POLYGLOT_RANDOM_ARRAY

if TYPE_CHECKING:
    from chesscore.pgn import Game

__all__ = [
    "ENTRY_STRUCT",
    "POLYGLOT_RANDOM_ARRAY",
    "Entry",
    "MemoryMappedReader",
    "ZobristHasher",
    "open_reader",
    "write_book",
    "zobrist_hash",
]

zobrist_hash.__module__ = __name__

ENTRY_STRUCT = struct.Struct(">QHHI")
_MAX_WEIGHT = 0xFFFF
_POINTS_FOR_WHITE = {"1-0": 2, "0-1": 0}  # anything else counts as a draw, 1


class Entry(NamedTuple):
    """One move of one position in a book."""

    key: int
    raw_move: int
    weight: int
    learn: int
    move: Move


def _decode(raw: int) -> Move:
    origin, target, piece = raw >> 6 & 63, raw & 63, raw >> 12 & 7
    piece_type = piece + 1 if 0 < piece <= 5 else None
    if origin == target:
        return Move(origin, target, drop=piece_type)
    return Move(origin, target, piece_type)


def _encode(board: Board, move: Move) -> int:
    move = Move.from_uci(board.uci(move, chess960=True))  # books castle by taking the rook
    return move.to_square | move.from_square << 6 | ((move.promotion or 1) - 1) << 12


class MemoryMappedReader:
    """An open book. Use it in a ``with`` block, or `close` it.

    Raises OSError if the file's size is not a whole number of entries, or if it shrinks later.
    """

    def __init__(self, filename: StrPath | bytes) -> None:
        # Despite the name it is read, not mapped: a map of a file that shrinks kills the process.
        self._file = open(filename, "rb", buffering=0)  # noqa: SIM115
        self._finalizer = weakref.finalize(self, self._file.close)
        self._size = os.fstat(self._file.fileno()).st_size
        if self._size % ENTRY_STRUCT.size:
            self.close()
            raise OSError(f"{filename!r} is not a Polyglot book: {self._size} bytes is not 16 x N")

    def close(self) -> None:
        """Releases the file."""
        self._finalizer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __len__(self) -> int:
        return self._size // ENTRY_STRUCT.size

    def _fields(self, index: int) -> tuple[int, int, int, int]:
        offset = ENTRY_STRUCT.size * range(len(self))[index]
        data = read_at(self._file.fileno(), ENTRY_STRUCT.size, offset)
        if len(data) < ENTRY_STRUCT.size:
            raise OSError(f"{self._file.name!r} has shrunk since it was opened; open it again")
        return ENTRY_STRUCT.unpack(data)

    def __getitem__(self, index: int) -> Entry:
        fields = self._fields(index)
        return Entry(*fields, _decode(fields[1]))

    def __iter__(self) -> Iterator[Entry]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, entry: Entry) -> bool:
        return entry in self.find_all(entry.key, minimum_weight=0)

    def bisect_key_left(self, key: int) -> int:
        """The index of the first entry whose key is at least this one."""
        return bisect.bisect_left(range(len(self)), key, key=lambda index: self._fields(index)[0])

    def find_all(
        self, board: Board | int, *, minimum_weight: int = 1, exclude_moves: Container[Move] = ()
    ) -> Iterator[Entry]:
        """The entries for a key, or the legal ones for a board, in that board's spelling."""
        key = zobrist_hash(board) if isinstance(board, Board) else int(board)
        for index in range(self.bisect_key_left(key), len(self)):
            entry = self[index]
            if entry.key != key:
                return
            if isinstance(board, Board):
                if not board.is_legal(entry.move):
                    continue
                entry = entry._replace(move=board.parse_uci(entry.move.uci()))
            if entry.weight >= minimum_weight and entry.move not in exclude_moves:
                yield entry

    def _require(
        self, board: Board | int, minimum_weight: int, exclude_moves: Container[Move]
    ) -> list[Entry]:
        found = self.find_all(board, minimum_weight=minimum_weight, exclude_moves=exclude_moves)
        if not (entries := list(found)):
            raise IndexError("the book has no move for this position")
        return entries

    def find(
        self, board: Board | int, *, minimum_weight: int = 1, exclude_moves: Container[Move] = ()
    ) -> Entry:
        """The first entry with the highest weight. Raises IndexError if there is none."""
        entries = self._require(board, minimum_weight, exclude_moves)
        return max(entries, key=lambda entry: entry.weight)

    def get(
        self,
        board: Board | int,
        default: Entry | None = None,
        *,
        minimum_weight: int = 1,
        exclude_moves: Container[Move] = (),
    ) -> Entry | None:
        """`find`, but giving `default` if there is no entry."""
        try:
            return self.find(board, minimum_weight=minimum_weight, exclude_moves=exclude_moves)
        except IndexError:
            return default

    def choice(
        self,
        board: Board | int,
        *,
        minimum_weight: int = 1,
        exclude_moves: Container[Move] = (),
        random: _random.Random | None = None,
    ) -> Entry:
        """Any entry, each as likely as the others. Raises IndexError if there is none."""
        entries = self._require(board, minimum_weight, exclude_moves)
        return entries[(random or _random).randint(0, len(entries) - 1)]

    def weighted_choice(
        self,
        board: Board | int,
        *,
        exclude_moves: Container[Move] = (),
        random: _random.Random | None = None,
    ) -> Entry:
        """Any entry, in proportion to its weight. Raises IndexError if there is none."""
        entries = self._require(board, 1, exclude_moves)
        limits = list(itertools.accumulate(entry.weight for entry in entries))
        return entries[bisect.bisect(limits, (random or _random).randint(0, limits[-1] - 1))]


def open_reader(path: StrPath | bytes) -> MemoryMappedReader:
    """Opens a book."""
    return MemoryMappedReader(path)


def write_book(
    path: StrPath,
    games: Iterable["Game"],
    *,
    max_ply: int = 20,
    min_games: int = 1,
    overwrite: bool = False,
) -> int:
    """Builds a book from the first `max_ply` main-line moves of games; returns its entry count.

    A move's weight is 2 for each win and 1 for each draw or unfinished game. Moves played fewer
    than `min_games` times, moves that only lost, and games with errors are left out.
    """
    if max_ply < 1:
        raise ValueError(f"max_ply must be at least 1, not {max_ply}")
    played, points = collections.Counter[tuple[int, int]](), collections.Counter[tuple[int, int]]()
    with creating(path, overwrite) as file:
        for game in games:
            if game.errors:
                continue
            board = snapshot(game.board())
            for_white = _POINTS_FOR_WHITE.get(game.headers.get("Result", ""), 1)
            for move in itertools.takewhile(bool, itertools.islice(game.mainline_moves(), max_ply)):
                entry = zobrist_hash(board), _encode(board, move)
                played[entry] += 1
                points[entry] += for_white if board.turn else 2 - for_white
                board.push(move)
        kept = [entry for entry, times in played.items() if times >= min_games and points[entry]]
        kept.sort(key=lambda entry: (entry[0], -points[entry], entry[1]))
        for _, group in itertools.groupby(kept, lambda entry: entry[0]):
            entries = list(group)
            most = max(points[entries[0]], _MAX_WEIGHT)
            for entry in entries:
                weight = max(1, points[entry] * _MAX_WEIGHT // most)
                file.write(ENTRY_STRUCT.pack(*entry, weight, 0))
    return len(kept)
