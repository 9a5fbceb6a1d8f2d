"""The game of a request, and the names by which the page points at its positions."""

import hashlib

from chesscore.cli._site._fields import Json, field
from chesscore.pgn import Game, GameNode
from chesscore.pgn._door import PlayedGame, read_source

MAX_BYTES = 1_000_000
MAX_PLIES = 20_000  # more than any legal game has


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def check_size(text: str) -> str:
    if len(text.encode()) > MAX_BYTES:
        raise ValueError(f"a game may have at most {MAX_BYTES // 10**6} MB")
    return text


def export(game: Game) -> str:
    return check_size(f"{game}\n")


def read_game(text: str) -> Game:
    game = read_source(check_size(text))
    PlayedGame(game.board())  # refuses variants, and positions that cannot be played
    return game


class Tree:
    """A node's name comes from the moves that lead to it, so it outlasts changes elsewhere."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.names: dict[GameNode, str] = {game: "start"}
        pending: list[tuple[GameNode, int]] = [(game, 0)]
        for node, plies in pending:
            if plies > MAX_PLIES:
                raise ValueError(f"a game may have at most {MAX_PLIES:,} plies")
            # A variation may begin with the same move as another.
            latest: dict[str, str] = {}
            for child in node.variations:
                move = child.move.uci()
                path = f"{latest[move]} again" if move in latest else self.names[node] + move
                self.names[child] = latest[move] = digest(path)
                pending.append((child, plies + 1))

    def find(self, name: str) -> GameNode | None:
        return next((node for node, its_name in self.names.items() if its_name == name), None)


def read_tree(body: Json) -> Tree:
    """Without a PGN, an empty game."""
    text = field(body, "pgn", str, "")
    return Tree(read_game(text) if text else Game())


def node_shown(tree: Tree, body: Json) -> GameNode:
    """The end of the game stands in for a position that it does not have."""
    return tree.find(field(body, "at", str, "")) or tree.game.end()
