"""The visitor protocol."""

import abc
import enum
import logging
from collections.abc import MutableMapping
from typing import Any, Generic, Literal, TypeVar

from chesscore import Board, Move

# python-chess's name, because programs silence it by that name.
LOGGER = logging.getLogger("chess.pgn")

ResultT = TypeVar("ResultT", covariant=True)


class SkipType(enum.Enum):
    """The type of `SKIP`, which a visitor returns to pass over a game, a variation or a move."""

    SKIP = None


SKIP = SkipType.SKIP


class BaseVisitor(abc.ABC, Generic[ResultT]):
    """Is told about a game in PGN order, by :func:`read_game` or by a node's ``accept``.

    A method that is given a board must leave it as it was.
    """

    def begin_game(self) -> SkipType | None:
        """A game starts."""

    def begin_headers(self) -> MutableMapping[str, str] | None:
        """The tags start. Return the Headers that you will fill, if you keep any."""

    def visit_header(self, tagname: str, tagvalue: str) -> None:
        """One tag."""

    def end_headers(self) -> SkipType | None:
        """The tags are over; `SKIP` passes over the moves."""

    def begin_parse_san(self, board: Board, san: str) -> SkipType | None:
        """A move is about to be parsed."""

    def parse_san(self, board: Board, san: str) -> Move:
        """Override it, as in python-chess 1.11, to read moves your own way or raise ValueError."""
        return board.parse_san(san)

    def visit_move(self, board: Board, move: Move) -> None:
        """A move, and the board before it."""

    def visit_board(self, board: Board) -> None:
        """The starting position, and the one after each move."""

    def visit_comment(self, comment: Any) -> None:
        """One comment from a parser, or a node's list of them."""

    def visit_nag(self, nag: int) -> None:
        """A numeric annotation glyph."""

    def begin_variation(self) -> SkipType | None:
        """An alternative to the last move starts."""

    def end_variation(self) -> None:
        """It ends, even if it was skipped."""

    def visit_result(self, result: str) -> None:
        """The result that closes the moves."""

    def end_game(self) -> None:
        """The game ends."""

    @abc.abstractmethod
    def result(self) -> ResultT:
        """What the visit returns."""

    def handle_error(self, error: Exception) -> None:
        """Something could not be read. By default the error is raised."""
        raise error


class BoardBuilder(BaseVisitor[Board]):
    """Gives the final position, with the main line on its move stack."""

    def begin_variation(self) -> SkipType:
        return SKIP

    def visit_board(self, board: Board) -> None:
        self.board = board

    def result(self) -> Board:
        return self.board


class SkipVisitor(BaseVisitor[Literal[True]]):
    """Passes over a game."""

    def begin_game(self) -> SkipType:
        return SKIP

    def end_headers(self) -> SkipType:
        return SKIP

    def begin_variation(self) -> SkipType:
        return SKIP

    def result(self) -> Literal[True]:
        return True
