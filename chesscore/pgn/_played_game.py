"""A game as people play it: typed moves, resignation, and its record."""

import collections
import copy
import dataclasses
import datetime
import io
from collections.abc import Callable
from typing import NamedTuple

from chesscore import COLORS, PAWN, Board, Move, Piece
from chesscore._board.board import refereed_outcome
from chesscore._board.intake import snapshot
from chesscore._explain.moves import side_name
from chesscore._explain.positions import drop_unusable_rights, impossibilities, obstacles
from chesscore.pgn._piece_letters import NAME_THEM
from chesscore.pgn._reader.splitting import next_game
from chesscore.pgn._reading import build_game
from chesscore.pgn._tree import Game, GameNode
from chesscore.pgn._typed_moves import read_typed

RESULTS = ("1-0", "0-1", "1/2-1/2")
_POSITION_TAGS = ("FEN", "SetUp", "Variant", "Result")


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
    game = None if block is None else build_game(block, 0, quiet=True)
    if game and game.errors:
        advice = "first run the command chesscore pgn FILE --games NEW --pieces LETTERS"
        raise ValueError(f"the PGN has a fault: {str(game.errors[0]).replace(NAME_THEM, advice)}")
    if not game or not (game.next() or "[" in text):
        raise ValueError("that text holds no PGN game")
    return game


@dataclasses.dataclass
class PlayedGame:
    """`declared` is an ending that the board does not show. `source` is the game as it was loaded,
    whose tags and annotations are written out again. Raises ValueError for a start that cannot be
    played from."""

    board: Board
    tags: dict[str, str] = dataclasses.field(default_factory=dict)
    declared: GameEnd | None = None
    source: Game | None = None

    def __post_init__(self) -> None:
        if obstacles(root := snapshot(self.board).root()):
            reasons = impossibilities(root)
            raise ValueError(f"that position is impossible: {'; '.join(reasons)}")
        if not self.board.move_stack:
            drop_unusable_rights(self.board)

    @classmethod
    def from_pgn(cls, text: str) -> "PlayedGame":
        """The first game."""
        game = read_source(text)
        result = game.headers["Result"]
        tags = {k: v for k, v in game.headers.items() if k not in _POSITION_TAGS and v != "?"}
        declared = GameEnd(result, "as recorded") if result in RESULTS else None
        return cls(game.end().board(), tags, declared, game)

    @property
    def ending(self) -> GameEnd | None:
        natural = natural_end(self.board)
        # A record may show a player resigning where a draw could have been claimed.
        if self.declared and natural and not self.board.is_game_over():
            return natural if natural.result == self.declared.result else self.declared
        return natural or self.declared

    def check_not_over(self) -> None:
        if self.ending:
            raise ValueError("the game is over")

    def play(self, text: str, read: Callable[[Board, str], Move] = read_typed) -> None:
        self.check_not_over()
        if not (move := read(self.board, text)):
            raise ValueError("a player cannot pass")
        self.board.push(move)

    def tree(self) -> Game:
        """Where the game has left its source, the old continuation becomes a variation."""
        if self.source is None or self.source.board().board_fen() != self.board.root().board_fen():
            game = Game.from_board(self.board)
            game.headers.update(Event="Casual game", Date=f"{datetime.date.today():%Y.%m.%d}")
            game.headers.update({k: v for k, v in self.tags.items() if k not in _POSITION_TAGS})
        else:
            node: GameNode = (game := copy.deepcopy(self.source))
            for move in self.board.move_stack:
                if not node.has_variation(move):
                    node.add_variation(move)
                node.promote_to_main(move)
                node = node.variations[0]
            node.variations = []
        if self.ending:
            game.headers["Result"] = self.ending.result
        elif game.headers["Result"] in RESULTS:
            game.headers["Result"] = "*"
        return game

    def pgn(self) -> str:
        return f"{self.tree()}\n"
