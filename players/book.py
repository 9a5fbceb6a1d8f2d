"""The opening book: named lines in a text file."""

import functools
import random
import re
from pathlib import Path

from chesscore import Board, Move, polyglot
from chesscore._io.files import StrPath
from chesscore._io.lines import at_line, decoded, numbered_lines

MAX_LINE_PLIES = 200


class Book:
    """Named opening lines, from a file like :attr:`BUILT_IN`.

    Each line is a name, a colon, and moves in SAN from the starting position. Raises ValueError,
    naming the line, for one that is malformed. A path that ends in ``.bin`` is a Polyglot book.
    """

    BUILT_IN = Path(__file__).with_name("book.txt")

    def __init__(self, path: StrPath = BUILT_IN, *, encoding: str | None = None) -> None:
        # By position, so that a game which transposes into a line follows it too.
        self._choices: dict[int, list[tuple[Move, str]]] = {}
        self._polyglot = polyglot.open_reader(path) if Path(path).suffix.lower() == ".bin" else None
        self._name = Path(path).name
        if self._polyglot is None:
            self._read_lines(path, encoding)

    def _read_lines(self, path: StrPath, encoding: str | None) -> None:
        for number, text in numbered_lines(path, encoding):
            decoded(text, f"{path}, line {number}", encoding)
            with at_line(path, number):
                self._add_line(text)
        if not self._choices:
            raise ValueError(f"{path} has no opening line")

    def _add_line(self, text: str) -> None:
        name, _, movetext = text.rpartition(":")
        moves = re.sub(r"\b\d+\.+|\|", " ", movetext).split()
        if not name.strip() or not 1 <= len(moves) <= MAX_LINE_PLIES:
            raise ValueError(f"expected a name, a colon and 1 to {MAX_LINE_PLIES} moves")
        board = Board()
        for san in moves:
            choices = self._choices.setdefault(board.key, [])
            choices.append((board.push_san(san), name.strip()))

    def choices(self, board: Board) -> list[tuple[Move, str]]:
        """The next move and the name of every line that passes through the position."""
        if self._polyglot is not None:
            return [(entry.move, self._name) for entry in self._polyglot.find_all(board)]
        found = self._choices.get(board.key, [])
        return [(board.parse_uci(move.uci()), name) for move, name in found if move]

    def pick(self, board: Board, rng: random.Random) -> tuple[Move, str] | None:
        """One of the `choices` at random, by weight in a Polyglot book; None when out of book."""
        found = self.choices(board)
        if found and self._polyglot is not None:
            return self._polyglot.weighted_choice(board, random=rng).move, self._name
        return rng.choice(found) if found else None


@functools.cache
def built_in_book() -> Book:
    return Book()


@functools.cache
def _names_by_position() -> dict[int, str]:
    names = {}
    for _, text in numbered_lines(Book.BUILT_IN, None):
        name, _, movetext = text.rpartition(":")
        board, parts = Board(), name.split(", ")
        for count, stretch in enumerate(movetext.split("|")[:-1], 1):
            for san in stretch.split():
                board.push_san(san)
            names[board.key] = ", ".join(parts[:count])
    return names


def opening_name(board: Board) -> str | None:
    """The last of the built-in book's names that the game has earned."""
    name, replay = None, board.root()
    for move in board.move_stack[:MAX_LINE_PLIES]:
        replay.push(move)
        name = _names_by_position().get(replay.key, name)
    return name
