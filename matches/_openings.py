"""The positions from which pairs of games start."""

import itertools
import os
import random
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

from chesscore import Board
from chesscore._explain.positions import playable_copy
from chesscore._io.files import NOTES, StrPath
from chesscore._io.lines import numbered_lines
from chesscore._position_files import split_epd
from chesscore.pgn._door import locate, natural_end, read_mainlines, reasons
from chesscore.search._door import Searcher
from chesscore.search._players.book import built_in_book
from chesscore.search._players.random_moves import push_random_moves

MAX_OPENINGS = 5_000_000
_BOOK_PLIES = 8
_RANDOM_PLIES = 2
_FAIR_SCORE = 100
_CHECK_DEPTH = 5

# Its place, its board, and for EPD its FEN without the counters that operations set.
_Entry: TypeAlias = tuple[str, Board, str | None]


def _from_pgn(
    path: StrPath, encoding: str | None, pieces: str | None, faults: list[str]
) -> Iterator[_Entry]:
    for mainlines in read_mainlines(path, encoding, None, 1, pieces):
        faults += reasons(mainlines)
        sound = sorted({*range(len(mainlines.block))} - {*mainlines.bad_games})
        for number, index in enumerate(sound):
            yield locate(mainlines.block, index), mainlines.board(number), None


def _from_epd(path: StrPath, encoding: str | None, faults: list[str]) -> Iterator[_Entry]:
    for number, text in numbered_lines(path, encoding):
        try:
            board, operations = split_epd(text)
            as_written = split_epd(text, counters=False)[0].fen() if operations else None
        except ValueError as error:
            faults.append(f"{path}, line {number}: {error}")
        else:
            yield f"{path}, line {number}", board, as_written


class Openings:
    """Each distinct opening comes once, in a seeded order. Given ones then come again.

    An unusable opening in a file is reported and skipped.
    """

    def __init__(
        self,
        given: StrPath | Iterable[Board] | None,
        seed: int,
        chess960: bool,
        encoding: str | None = None,
        pieces: str | None = None,
    ) -> None:
        self._seed, self._chess960 = seed, chess960
        self._made_up: list[tuple[str, str]] = []
        self._keys: set[int] = set()
        usable = [] if given is None else self._read(given, encoding, pieces)
        random.Random(seed).shuffle(usable)
        # Journals hold this, so it covers the openings as they were listed, repeats and all.
        listed = [(as_written or fen, moves) for fen, moves, as_written, _ in usable]
        self.fingerprint = f"{zlib.crc32(repr((listed, self._chess960)).encode()):08x}"
        self._lines = list({key: (fen, moves) for fen, moves, _, key in usable}.values())

    def _read(
        self, given: StrPath | Iterable[Board], encoding: str | None, pieces: str | None
    ) -> list[tuple[str, str, str | None, int]]:
        is_file, usable = isinstance(given, str | os.PathLike), []
        faults: list[str] = []
        if isinstance(given, str | os.PathLike):
            if Path(given).suffix.lower() == ".bin":
                raise ValueError(
                    f"{given}: openings are PGN or EPD; give a Polyglot book to a side, "
                    f"as in chesscore-uci,OwnBook=true,BookFile={given}"
                )
            is_pgn = ".pgn" in "".join(Path(given).suffixes).lower()
            entries = (
                _from_pgn(given, encoding, pieces, faults)
                if is_pgn
                else _from_epd(given, encoding, faults)
            )
        else:
            entries = ((f"opening {n}", board, None) for n, board in enumerate(given, 1))
        for place, board, as_written in itertools.islice(entries, MAX_OPENINGS + 1):
            try:
                board = playable_copy(board)
                if natural_end(board) or not all(board.move_stack):
                    raise ValueError("the game is over, or has a null move")
            except ValueError as error:
                if not is_file:
                    raise ValueError(f"{place}: {error}") from None
                faults.append(f"{place}: {error}")
            else:
                self._chess960 |= board.chess960
                moves = " ".join(board.san_stack())
                usable.append((board.root().fen(), moves, as_written, board.key))
        if faults and not usable:
            raise ValueError(faults[0])
        for fault in faults:
            NOTES.warning("skipped %s", fault)
        if not 0 < len(usable) <= MAX_OPENINGS:
            source = f"{given}: " if is_file else ""
            raise ValueError(f"{source}expected from 1 to {MAX_OPENINGS:,} usable openings")
        return usable

    @property
    def count(self) -> int | None:
        """How many distinct ones were given; None if they are made up."""
        return len(self._lines) or None

    def __getitem__(self, number: int) -> Board:
        while self.count is None and len(self._made_up) <= number:
            self._make_up()
        fen, moves = self._lines[number % self.count] if self.count else self._made_up[number]
        board = Board(fen, chess960=self._chess960)
        for san in moves.split():
            board.push_san(san)
        return board

    def _make_up(self) -> None:
        rng = random.Random(f"{self._seed} {len(self._made_up)}")
        board = self._invent(rng, _RANDOM_PLIES)
        for more in itertools.count(1):
            if board.key not in self._keys:
                break
            board = self._invent(rng, _RANDOM_PLIES + more)
        self._keys.add(board.key)
        self._made_up.append((board.root().fen(), " ".join(board.san_stack())))

    def _invent(self, rng: random.Random, random_plies: int) -> Board:
        """A book line or a Chess960 start, then random moves that leave it about level."""
        while True:
            board = Board.from_chess960_pos(rng.randrange(960)) if self._chess960 else Board()
            for _ in range(0 if self._chess960 else rng.randint(0, _BOOK_PLIES)):
                if found := built_in_book().pick(board, rng):
                    board.push(found[0])
            push_random_moves(board, random_plies, rng)
            score = Searcher(1, evaluate="classical").search(board, depth=_CHECK_DEPTH).score
            if abs(score.white().score(mate_score=10_000)) <= _FAIR_SCORE and not natural_end(
                board
            ):
                return board
