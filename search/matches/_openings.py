"""The positions from which pairs of games start."""

import itertools
import os
import random
import zlib
from collections.abc import Iterable
from pathlib import Path

from chesscore import Board, pgn
from chesscore._io.files import StrPath
from chesscore._io.position_files import read_positions
from chesscore.search._evaluate import playable_copy
from chesscore.search._players.book import built_in_book
from chesscore.search._players.played_game import natural_end
from chesscore.search._players.random_moves import push_random_moves
from chesscore.search._searcher import Searcher

MAX_OPENINGS = 5_000_000
_BOOK_PLIES = 8
_RANDOM_PLIES = 2
_FAIR_SCORE = 100
_CHECK_DEPTH = 5


def _from_pgn(path: StrPath) -> Iterable[Board]:
    for number, game in enumerate(pgn.read_games(path), 1):
        if game.errors:
            raise ValueError(f"{path}, game {number}: {game.errors[0]}")
        yield game.end().board()


def _from_file(path: StrPath) -> Iterable[Board]:
    return (
        _from_pgn(path) if ".pgn" in "".join(Path(path).suffixes).lower() else read_positions(path)
    )


class Openings:
    """Given openings come in a seeded order, and again when they run out."""

    def __init__(self, given: StrPath | Iterable[Board] | None, seed: int, chess960: bool) -> None:
        self._seed, self._chess960 = seed, chess960
        self._lines: list[tuple[str, str]] = []
        if given is None:
            return
        source = f"{given}, " if isinstance(given, str | os.PathLike) else ""
        boards = _from_file(given) if isinstance(given, str | os.PathLike) else given
        for number, board in enumerate(itertools.islice(boards, MAX_OPENINGS + 1), 1):
            try:
                self._add(playable_copy(board))
            except ValueError as error:
                raise ValueError(f"{source}opening {number}: {error}") from None
        if not 0 < len(self._lines) <= MAX_OPENINGS:
            raise ValueError(f"{source}expected from 1 to {MAX_OPENINGS:,} openings")
        random.Random(seed).shuffle(self._lines)

    def _add(self, board: Board) -> None:
        if natural_end(board) or not all(board.move_stack):
            raise ValueError("the game is over, or has a null move")
        self._chess960 |= board.chess960
        self._lines.append((board.root().fen(), " ".join(board.san_stack())))

    def fingerprint(self) -> str:
        return f"{zlib.crc32(repr((self._lines, self._chess960)).encode()):08x}"

    def __getitem__(self, number: int) -> Board:
        if not self._lines:
            return self._invent(random.Random(f"{self._seed} {number}"))
        fen, moves = self._lines[number % len(self._lines)]
        board = Board(fen, chess960=self._chess960)
        for san in moves.split():
            board.push_san(san)
        return board

    def _invent(self, rng: random.Random) -> Board:
        """A book line or a Chess960 start, then random moves that leave it about level."""
        while True:
            board = Board.from_chess960_pos(rng.randrange(960)) if self._chess960 else Board()
            for _ in range(0 if self._chess960 else rng.randint(0, _BOOK_PLIES)):
                if found := built_in_book().pick(board, rng):
                    board.push(found[0])
            push_random_moves(board, _RANDOM_PLIES, rng)
            score = Searcher(1, evaluate="classical").search(board, depth=_CHECK_DEPTH).score
            if abs(score.white().score(mate_score=10_000)) <= _FAIR_SCORE:
                return board
