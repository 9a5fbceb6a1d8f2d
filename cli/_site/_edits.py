"""The changes that the page can make to a game. Each returns the node to show afterwards."""

import dataclasses
from collections.abc import Callable

from chesscore.cli._site import _results
from chesscore.cli._site._fields import Json, field
from chesscore.pgn import ChildNode, GameNode
from chesscore.pgn._door import read_typed, read_uci, resignation
from chesscore.search._review.judging import from_record
from chesscore.search._review.marking import set_users_comment, users_comments, write_review

_BRACES = str.maketrans("{}", "()")  # a comment in PGN cannot hold them


def _after_the_end(end: GameNode) -> GameNode:
    """A finished game stays as it is, so what follows it is a variation on its last move."""
    if not isinstance(end, ChildNode):
        raise ValueError("the game is over")
    twins = (node for node in end.parent.variations[1:] if node.move == end.move)
    return next(twins, None) or end.parent.add_variation(end.move)


def _move(node: GameNode, edit: Json) -> GameNode:
    board, game = node.board(), node.game()
    if not any(board.legal_moves):
        raise ValueError("no move is left in this position")
    if "uci" in edit:
        move = read_uci(board, field(edit, "uci", str, ""))
    elif not (move := read_typed(board, field(edit, "text", str, ""))):
        raise ValueError("a player cannot pass")
    if node is game.end() and _results.ending_of(game):
        node = _after_the_end(node)
    return node[move] if move in node else node.add_variation(move)


def _replies(node: GameNode, edit: Json) -> GameNode:
    """An engine's moves go at the end of the game, whichever position is shown."""
    was_at_end = node is (end := node.game().end())
    for move in field(edit, "moves", list, []):
        end = end.add_variation(read_uci(end.board(), str(move)))
    return end if was_at_end else node


def start_of_variation(node: GameNode) -> ChildNode | None:
    """The first move of the innermost variation that a node is in."""
    while isinstance(node, ChildNode):
        if node.starts_variation():
            return node
        node = node.parent
    return None


def _promote(node: GameNode, edit: Json) -> GameNode:
    """By one level, or `fully` to the main line."""
    if not start_of_variation(node):
        raise ValueError("this is the main line already")
    while first := start_of_variation(node):
        # Not promote_to_main, which would take an earlier variation with the same move.
        first.parent.variations.remove(first)
        first.parent.variations.insert(0, first)
        if not field(edit, "fully", bool, False):
            break
    return node


def _delete(node: GameNode, edit: Json) -> GameNode:
    if not isinstance(node, ChildNode):
        raise ValueError("choose the first move to delete")
    node.parent.variations.remove(node)
    return node.parent


def _comment(node: GameNode, edit: Json) -> GameNode:
    """Words that another tab has written since the user began are kept."""
    text, present = field(edit, "text", str, "").translate(_BRACES), users_comments(node)
    is_as_seen = present == field(edit, "seen", str, present)
    set_users_comment(node, (text if is_as_seen else f"{present} {text}").strip())
    return node


def _resign(node: GameNode, edit: Json) -> GameNode:
    if _results.ending_of(game := node.game()):
        raise ValueError("the game is over")
    _results.declare(game, resignation(edit.get("color") == "white"))
    return game.end()


def _claim(node: GameNode, edit: Json) -> GameNode:
    if not _results.claim_draw(game := node.game()):
        raise ValueError("there is no draw to claim")
    return game.end()


def _review(node: GameNode, edit: Json) -> GameNode:
    """The game may have changed during the search. The moves that it still has are marked."""
    game = node.game()
    board = game.board()
    moves = [board.push_uci(str(move)) for move in field(edit, "moves", list, [])]
    review, reached, kept = from_record(board, edit.get("record")), game.root(), 0
    while kept < len(moves) and moves[kept] in reached:
        reached, kept = reached[moves[kept]], kept + 1
    if not kept:
        raise ValueError("the moves that were reviewed are no longer in the game")
    write_review(game, dataclasses.replace(review, moves=review.moves[:kept]))
    return node


_EDITS: dict[str, Callable[[GameNode, Json], GameNode]] = {
    "move": _move,
    "replies": _replies,
    "promote": _promote,
    "delete": _delete,
    "comment": _comment,
    "resign": _resign,
    "claim": _claim,
    "review": _review,
}


def apply_edit(node: GameNode, edit: Json) -> GameNode:
    if (kind := field(edit, "kind", str, "")) not in _EDITS:
        raise ValueError(f"there is no edit called {kind!r}")
    game = node.game()
    old_end, old_ending = game.end(), _results.ending_of(game)
    shown = _EDITS[kind](node, edit)
    _results.follow_main_line(game, old_end, old_ending)
    return shown
