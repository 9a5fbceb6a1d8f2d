"""What a match keeps of its games: the PGN file, and which games it has seen before."""

import contextlib
import io
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from chesscore._io.files import StrPath, compressing, decompressed, reading
from chesscore._io.writing import Output, refuse_existing
from chesscore.search.matches._game import Game

# All of a game's record but its start, its players, its moves and its result.
_INCIDENTAL = re.compile(r"^\[(?!FEN |White |Result ).*|\{[^}]*\}|\d+\.+\s", re.MULTILINE)


def _as_pgn(games: Iterable[Game]) -> bytes:
    return "".join(f"{game.pgn}\n\n" for game in games).encode()


def for_journal(pair: list[Game]) -> list[Any]:
    return [{k: v for k, v in vars(game).items() if k != "traceback"} for game in pair]


def without_times(pair: list[Any]) -> list[list[str]]:
    """The words of a journal's games that the same engines would write again, scores included."""
    return [re.sub(r'\[Date "[^"]*"]|[\d.]+s\b', "", game["pgn"]).split() for game in pair]


def _holds_start_of(path: StrPath, known: bytes) -> bool:
    try:
        with decompressed(path) as file, reading(path):
            return known.startswith(file.read(len(known) + 1))
    except OSError:
        return False


@contextlib.contextmanager
def game_log(
    path: StrPath | None, earlier: list[Game], overwrite: bool
) -> Iterator[Callable[[list[Game]], object]]:
    """A file that holds only the start of what the journal does is this match's own.

    What it held stays until there is a game to write, so a match that cannot start costs nothing.
    """
    if path is None:
        yield lambda games: None
        return
    is_there, is_stale = Path(path).exists(), Path(path).is_file()
    refuse_existing(path, overwrite or (is_stale and _holds_start_of(path, _as_pgn(earlier))))
    with Output(path, "a" if is_there else "x") as file:
        if Path(path).is_file():  # a pipe or a device is neither claimed nor emptied
            file.claim()

        def log(games: list[Game]) -> None:
            nonlocal is_stale
            packed = io.BytesIO()  # a whole stream each time, so the file can always be read
            packed.name = file.name
            with compressing(packed) as stream:
                stream.write(_as_pgn(games))
            if is_stale:
                file.truncate(0)
                is_stale = False
            file.append(packed.getvalue())

        if earlier:
            log(earlier)
        yield log


class Repeats:
    """Notices a pair of games that has been played before, move for move."""

    def __init__(self) -> None:
        self._seen: set[int] = set()
        self.in_a_row = 0

    def includes(self, pair: list[Game]) -> bool:
        """Also remembers the pair."""
        mark = hash(tuple(_INCIDENTAL.sub(" ", "\n".join(game.pgn for game in pair)).split()))
        is_repeat = mark in self._seen
        self._seen.add(mark)
        self.in_a_row = self.in_a_row + 1 if is_repeat else 0
        return is_repeat
