"""How a game has ended. Its tags say so, and they follow the main line as that changes."""

import re

from chesscore.pgn import Game, GameNode
from chesscore.pgn._door import RESULTS, GameEnd, natural_end

_NO_REASON = "as recorded"
_AS_COMMENT = re.compile(r"(?:White wins|Black wins|Draw): (.+) \((1-0|0-1|1/2-1/2)\)")


def _reason(game: Game) -> str:
    reason = game.headers.get("Termination", "")
    return _NO_REASON if reason.lower() in ("", "?", "normal") else reason


def ending_of(game: Game) -> GameEnd | None:
    """A draw that could be claimed ends the game only once it is the result."""
    board, result = game.end().board(), game.headers["Result"]
    natural = natural_end(board)
    if natural and (natural.result == result or board.is_game_over()):
        return natural
    return GameEnd(result, _reason(game)) if result in RESULTS else None


def declare(game: Game, ending: GameEnd) -> None:
    """For an ending that the board does not show."""
    game.headers["Result"] = ending.result
    if ending.reason != _NO_REASON:
        game.headers["Termination"] = ending.reason


def claim_draw(game: Game) -> bool:
    """Whether there was one to claim."""
    draw = None if ending_of(game) else natural_end(game.end().board())
    if draw:
        game.headers["Result"] = draw.result
    return bool(draw)


def follow_main_line(game: Game, old_end: GameNode, old_ending: GameEnd | None) -> None:
    """A declared result stays with its own line as a comment, and comes back with that line."""
    end = game.end()
    if end is old_end:
        return
    if old_ending and not old_end.board().is_game_over():
        old_end.comments.append(str(old_ending))
        if _reason(game) != _NO_REASON:
            del game.headers["Termination"]
    game.headers["Result"] = end.board().result()
    if found := next(filter(None, map(_AS_COMMENT.fullmatch, end.comments)), None):
        end.comments.remove(found[0])
        declare(game, GameEnd(found[2], found[1]))
