"""Requests that begin, change or show a game. Each is answered with the game and its view."""

from collections.abc import Callable

from chesscore.cli._site import _starts
from chesscore.cli._site._edits import apply_edit
from chesscore.cli._site._fields import Json, field
from chesscore.cli._site._old_formats import from_old_record
from chesscore.cli._site._results import claim_draw
from chesscore.cli._site._tree import Tree, digest, export, node_shown, read_tree
from chesscore.cli._site._views import game_view
from chesscore.pgn import Game

_STARTS: dict[str, Callable[[Json], Game]] = {
    "position": _starts.from_position,
    "text": _starts.from_text,
    "moves": _starts.from_moves_shown,
    "old record": from_old_record,
}


def _answer(text: str, tree: Tree, body: Json) -> Json:
    return {"pgn": text, "digest": digest(text), **game_view(tree, node_shown(tree, body))}


def _seat_players(game: Game, body: Json) -> None:
    """An engine claims every draw. People may play on."""
    for color, name in field(body, "names", dict, {}).items():
        game.headers["White" if color == "white" else "Black"] = str(name)
    if field(body, "hasEngine", bool, False):
        claim_draw(game)


def show_game(body: Json) -> Json:
    return _answer(field(body, "pgn", str, ""), read_tree(body), body)


def start_game(body: Json) -> Json:
    if (origin := field(body, "from", str, "position")) not in _STARTS:
        raise ValueError(f"a game cannot start from {origin!r}")
    game = _STARTS[origin](body)
    _seat_players(game, body)
    return _answer(export(game), Tree(game), body)


def edit_game(body: Json) -> Json:
    """Without an `edit`, only the players change. `thenAt` is the position to show afterwards."""
    tree = read_tree(body)
    game, node = tree.game, node_shown(tree, body)
    if body.get("at") not in (None, tree.names[node]):
        raise ValueError("that position is no longer in the game")
    if edit := field(body, "edit", dict, {}):
        node = apply_edit(node, edit)
    _seat_players(game, body)
    tree = Tree(game)
    return _answer(export(game), tree, {"at": body.get("thenAt") or tree.names.get(node)})
