"""Where a game comes from: a position, a PGN, or the moves of another game."""

import collections
import io

from chesscore import STARTING_FEN, Board
from chesscore._position_files import split_epd
from chesscore.cli._site._fields import Json, field
from chesscore.cli._site._tree import node_shown, read_game, read_tree
from chesscore.pgn import Game
from chesscore.pgn._door import PlayedGame, read_blocks, read_tags

MAX_GAMES = 10_000


def read_position(fen: str, chess960: bool) -> Board:
    board = split_epd(fen.strip())[0]
    board.chess960 |= chess960
    return PlayedGame(board).board


def _unfinished(board: Board) -> Game:
    game = PlayedGame(board).tree()
    game.headers["Result"] = board.result()  # no one has claimed a draw
    return game


def from_position(body: Json) -> Game:
    fen, chess960 = field(body, "fen", str, STARTING_FEN), field(body, "chess960", bool, False)
    return _unfinished(read_position(fen, chess960))


def from_moves_shown(body: Json) -> Game:
    return _unfinished(node_shown(read_tree(body), body).board())


def _as_comments(text: str) -> list[str]:
    lines = [line for line in text.splitlines() if not line.startswith("%")]
    return [words] if (words := "\n".join(lines).strip("\ufeff\x1a{}; \t\n")) else []


def from_text(body: Json) -> Game:
    """The reader passes over words outside a game, but here they may be a note of the user's."""
    text = io.StringIO(field(body, "text", str, ""), newline=None).read()
    game, games = read_game(text), games_of(text)
    if len(games) > 1:
        raise ValueError(f"that text reads as {len(games)} games")
    before, found, after = text.partition(games[0]["text"])
    if found:
        game.comments[:0] = _as_comments(before)
        game.end().comments += _as_comments(after)
    return game


def games_of(text: str) -> list[Json]:
    """Each game of a text, to choose from."""
    games: list[Json] = []
    for block in read_blocks(io.StringIO(text), name="the PGN"):
        if len(games) + len(block) > MAX_GAMES:
            raise ValueError(f"that is over {MAX_GAMES:,} games; choose some with chesscore pgn")
        for index in range(len(block)):
            tags = collections.defaultdict(str, read_tags(block, index))
            facts = [tags[name] for name in ("Result", "Event", "Date") if tags[name].strip("?.*")]
            label = ", ".join([f"{tags['White'] or '?'} - {tags['Black'] or '?'}", *facts])
            games.append({"label": label[:200], "text": block.text(index)})
    return games
