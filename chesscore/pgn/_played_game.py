"""A game as people play it: typed moves, resignation, and its record."""

import collections
import dataclasses
import datetime
import io
from typing import NamedTuple

from chesscore import COLORS, PAWN, Board, Piece
from chesscore._board.board import refereed_outcome
from chesscore._board.intake import snapshot
from chesscore._explain.moves import side_name
from chesscore._explain.positions import drop_unusable_rights, impossibilities, obstacles
from chesscore.pgn._piece_letters import NAME_THEM
from chesscore.pgn._reader.splitting import next_game
from chesscore.pgn._reading import build_game
from chesscore.pgn._tree import Game
from chesscore.pgn._typed_moves import read_typed

RESULTS = ("1-0", "0-1", "1/2-1/2")


class GameEnd(NamedTuple):
    result: str
    reason: str

    def __str__(self) -> str:
        winner = {"1-0": "White wins", "0-1": "Black wins"}.get(self.result, "Draw")
        return f"{winner}: {self.reason} ({self.result})"


def natural_end(board: Board) -> GameEnd | None:
    """Draws that a player could claim are claimed."""
    if not (outcome := refereed_outcome(board)):
        return None
    reason = outcome.termination.name.lower().replace("_", " ")
    return GameEnd(outcome.result(), reason.replace("seventyfive", "seventy-five"))


def resignation(color: bool) -> GameEnd:
    return GameEnd("0-1" if color else "1-0", f"{side_name(color)} resigned")


def captured_pieces(board: Board) -> dict[bool, list[Piece]]:
    """What each side has taken, the most valuable first."""
    taken, replay = collections.defaultdict[bool, list[Piece]](list), board.root()
    for move in board.move_stack:
        if replay.is_capture(move):
            taken[replay.turn].append(
                Piece(replay.piece_type_at(move.to_square) or PAWN, not replay.turn)
            )
        replay.push(move)
    return {color: sorted(taken[color], key=lambda piece: -piece.piece_type) for color in COLORS}


def read_source(text: str) -> Game:
    block = next_game(io.StringIO(text))
    game = None if block is None else build_game(block, 0, quiet=True, semicolons=True)
    if game and game.errors:
        advice = "first run the command chesscore pgn FILE --games NEW --pieces LETTERS"
        raise ValueError(f"the PGN has a fault: {str(game.errors[0]).replace(NAME_THEM, advice)}")
    if not game or not (game.next() or "[" in text):
        raise ValueError("that text holds no PGN game")
    return game


@dataclasses.dataclass
class PlayedGame:
    """`declared` is an ending that the board does not show. Raises ValueError for a start that
    cannot be played from."""

    board: Board
    tags: dict[str, str] = dataclasses.field(default_factory=dict)
    declared: GameEnd | None = None

    def __post_init__(self) -> None:
        if obstacles(root := snapshot(self.board).root()):
            reasons = impossibilities(root)
            raise ValueError(f"that position is impossible: {'; '.join(reasons)}")
        if not self.board.move_stack:
            drop_unusable_rights(self.board)

    @property
    def ending(self) -> GameEnd | None:
        return natural_end(self.board) or self.declared

    def check_not_over(self) -> None:
        if self.ending:
            raise ValueError("the game is over")

    def play(self, text: str) -> None:
        self.check_not_over()
        if not (move := read_typed(self.board, text)):
            raise ValueError("a player cannot pass")
        self.board.push(move)

    def tree(self) -> Game:
        game = Game.from_board(self.board)
        game.headers.update(Event="Casual game", Date=f"{datetime.date.today():%Y.%m.%d}")
        game.headers.update(self.tags, Result=self.ending.result if self.ending else "*")
        return game

    def pgn(self) -> str:
        return f"{self.tree()}\n"
