"""A game's tree as a flat list, in the order in which a book prints it."""

from chesscore import COLOR_NAMES, Board, pgn
from chesscore.cli._output import score_text
from chesscore.cli._site._fields import Json
from chesscore.cli._site._tree import Tree
from chesscore.pgn import ChildNode, GameNode
from chesscore.search._review.marking import mark_of, users_comments, verdict_of

MAX_NESTING = 500  # below the reader's limit, so that whatever is shown can be read again
_GLYPHS = {
    pgn.NAG_FORCED_MOVE: "□",
    pgn.NAG_DRAWISH_POSITION: "=",
    pgn.NAG_UNCLEAR_POSITION: "∞",
    pgn.NAG_WHITE_SLIGHT_ADVANTAGE: "+=",
    pgn.NAG_BLACK_SLIGHT_ADVANTAGE: "=+",
    pgn.NAG_WHITE_MODERATE_ADVANTAGE: "±",
    pgn.NAG_BLACK_MODERATE_ADVANTAGE: "∓",
    pgn.NAG_WHITE_DECISIVE_ADVANTAGE: "+-",
    pgn.NAG_BLACK_DECISIVE_ADVANTAGE: "-+",
    pgn.NAG_NOVELTY: "N",
}


def numbered(node: ChildNode) -> str:
    """Such as ``9… b5?``."""
    board = node.parent.board()
    return f"{_number(board)} {board.san(node.move)}{mark_of(node)}"


def _number(board: Board) -> str:
    return f"{board.fullmove_number}{'.' if board.turn else '…'}"


def _words(node: GameNode) -> str:
    return f"{verdict_of(node)} {users_comments(node)}".strip() if node.comments else ""


def _move(node: ChildNode, board: Board, tree: Tree) -> Json:
    """Plays the move on the board. Fields that would be empty are left out."""
    move = {"name": tree.names[node], "number": _number(board), "color": COLOR_NAMES[board.turn]}
    move["san"] = board.san_and_push(node.move)
    if node.nags:
        others = sorted(nag for nag in node.nags if nag > pgn.NAG_DUBIOUS_MOVE)
        move["mark"] = mark_of(node)
        move["glyphs"] = "".join(f" {_GLYPHS.get(nag, f'${nag}')}" for nag in others)
    if node.starting_comments:
        move["before"] = pgn.Comment.from_pgn(" ".join(node.starting_comments)).text
    if words := _words(node):
        move["after"] = words
    if score := node.eval():
        move["score"] = score_text(score.white())
    return move


def move_list(tree: Tree) -> list[Json]:
    """Each item is a comment on the game, a move of the main line, or an unbroken stretch of a
    variation with its `depth`. A move's alternatives come straight after it."""
    game = tree.game
    items: list[Json] = [{"comment": words}] if (words := _words(game)) else []
    pending = [(game.variations, game.board(), 0, True)]
    while pending:
        choices, board, depth, is_first = pending.pop()
        if depth > MAX_NESTING:
            raise ValueError(f"variations may be nested at most {MAX_NESTING} deep")
        stretch, others = list[Json](), list[ChildNode]()
        while choices and not others:
            node, *others = choices
            before = board.copy(stack=False) if others else board
            stretch.append(_move(node, board, tree))
            choices = node.variations
        for previous, move in zip([None, *stretch], stretch, strict=False):
            move["follows"] = previous and "after" not in previous and "before" not in move
        if depth == 0:
            items += stretch
        elif stretch:
            items.append({"depth": depth, "isFirst": is_first, "moves": stretch})
        if others:
            pending.append((choices, board, depth, False))
            pending += [([one], before.copy(), depth + 1, True) for one in reversed(others)]
    return items
