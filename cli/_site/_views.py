"""All that the page draws, worked out from the library's objects."""

import datetime
import itertools

from chesscore import (
    COLOR_NAMES,
    COLORS,
    WHITE,
    Board,
    Move,
    SquareSet,
    parse_square,
    search,
    square_name,
)
from chesscore._explain.moves import side_name
from chesscore._explain.overlays import overlays
from chesscore.cli._output import score_text
from chesscore.cli._site._edits import start_of_variation
from chesscore.cli._site._fields import Json
from chesscore.cli._site._move_list import move_list, numbered
from chesscore.cli._site._results import ending_of
from chesscore.cli._site._setup import setup_of
from chesscore.cli._site._tree import Tree
from chesscore.pgn import ChildNode, Game, GameNode
from chesscore.pgn._door import captured_pieces, natural_end
from chesscore.search._players.book import opening_name
from chesscore.search._review.accuracy import expected_points
from chesscore.search._review.marking import better_line, read_review, users_comments

_LINE_PLIES = 16
_SUMMARY_PLIES = 6


def _move(move: Move) -> Json:
    squares = {"from": square_name(move.from_square), "to": square_name(move.to_square)}
    return {"uci": move.uci(), **squares, "promotion": move.promotion and move.uci()[4]}


def _names(game: Game) -> dict[str, str]:
    tags = {color: game.headers[side_name(color)].strip("? ") for color in COLORS}
    return {COLOR_NAMES[color]: tags[color] or side_name(color) for color in COLORS}


def _summary(game: Game, result: str, plies: int) -> Json:
    """What the shelf shows of a game."""
    first_moves = itertools.islice(game.mainline_moves(), _SUMMARY_PLIES)
    return {
        "title": "{white} - {black}".format_map(_names(game))[:200],
        "opening": game.board().variation_san(first_moves) or game.board().fen(),
        "plies": plies,
        "result": result,
    }


def _review(tree: Tree) -> Json | None:
    """From the evaluations of the main line, whoever wrote them."""
    game = tree.game
    if not any(node.eval() for node in game.mainline()):
        return None
    review, nodes = read_review(game), list(game.mainline())
    worst = None if (index := review.worst()) is None else nodes[index]
    return {
        "names": [tree.names[node] for node in (game, *nodes)],
        "shares": [score and round(expected_points(score, WHITE), 3) for score in review.scores],
        "marks": ["", *(move.mark for move in review.moves)],
        "accuracy": {COLOR_NAMES[color]: review.accuracy(color) for color in COLORS},
        "worst": worst and {"name": tree.names[worst], "move": numbered(worst)},
    }


def _about_game(tree: Tree) -> Json:
    game = tree.game
    ending, board = ending_of(game), game.end().board()
    draw = None if ending else natural_end(board)
    return {
        "end": tree.names[game.end()],
        "toMove": COLOR_NAMES[board.turn],
        "ending": ending and str(ending),
        "claimable": draw and draw.reason,
        "names": _names(game),
        "list": move_list(tree),
        "review": _review(tree),
        "summary": _summary(game, ending.result if ending else "*", len(board.move_stack)),
    }


def _steps(tree: Tree, node: GameNode) -> Json:
    """Where the page can go from a node."""
    choices: list[GameNode] = [*node.parent.variations] if node.parent else [node]
    place = choices.index(node)
    steps = {
        "first": tree.game,
        "previous": node.parent,
        "next": node.next(),
        "last": tree.game.end() if node.is_end() else node.end(),
        "above": choices[place - 1] if place else None,
        "below": choices[place + 1] if place + 1 < len(choices) else None,
        "better": better_line(node) if isinstance(node, ChildNode) else None,
    }
    return {step: tree.names[to] for step, to in steps.items() if to and to is not node}


def _clocks(node: GameNode) -> dict[str, str]:
    return {
        COLOR_NAMES[not one.turn()]: str(datetime.timedelta(seconds=int(left))).removeprefix("0:")
        for one in (node, node.parent)
        if isinstance(one, ChildNode) and (left := one.clock()) is not None and 0 <= left < 1e9
    }


def _about_node(tree: Tree, node: GameNode) -> Json:
    score = node.eval()
    return {
        "at": tree.names[node],
        "move": numbered(node) if isinstance(node, ChildNode) else None,
        "isVariation": start_of_variation(node) is not None,
        "steps": _steps(tree, node),
        "comment": users_comments(node),
        "clocks": _clocks(node),
        "evaluation": score
        and {"score": score_text(score.white()), "whiteShare": expected_points(score, WHITE)},
    }


def _about_position(board: Board) -> Json:
    king = board.king(board.turn)
    return {
        "fen": board.fen(),
        "turn": COLOR_NAMES[board.turn],
        "setup": setup_of(board),
        "legal": list(map(_move, board.legal_moves)),
        "last": _move(board.peek()) if board.move_stack and board.peek() else None,
        "check": square_name(king) if king is not None and board.is_check() else None,
        "captured": {
            COLOR_NAMES[color]: [piece.symbol() for piece in pieces]
            for color, pieces in captured_pieces(board).items()
        },
        "opening": opening_name(board),
    }


def game_view(tree: Tree, node: GameNode) -> Json:
    return _about_game(tree) | _about_node(tree, node) | _about_position(node.board())


def result_view(board: Board, result: search.Result) -> Json:
    lines = [
        {
            "score": score_text(line.score.white()),
            "line": board.variation_san(line.pv[:_LINE_PLIES]),
        }
        for line in result.lines
    ]
    is_scored = result.depth or not result.move
    return {
        "depth": result.depth,
        "score": lines[0]["score"] if is_scored else None,
        "whiteShare": expected_points(result.score, WHITE) if is_scored else None,
        "line": lines[0]["line"],
        "lines": lines,
        "nodes": result.nodes,
        "nps": result.nps,
        "opening": result.opening,
    }


def bitboards_view(board: Board, square: str) -> Json:
    """Values are text, because JavaScript's numbers have only 53 bits."""
    masks = {**overlays(board), "one piece's attacks": board.attacks_mask(parse_square(square))}
    return {
        name: {
            "hex": f"{mask:#018x}",
            "decimal": str(mask),
            "squares": list(map(square_name, SquareSet(mask))),
        }
        for name, mask in masks.items()
    }
