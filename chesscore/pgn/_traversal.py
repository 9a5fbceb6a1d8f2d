"""Showing a tree to a visitor, with a stack of its own so that no game is too long."""

from collections.abc import Iterator, Sequence
from typing import Any

from chesscore import Board
from chesscore.pgn._nodes import Node
from chesscore.pgn._visitor import SKIP, BaseVisitor


def visit_annotations(node: Node, visitor: BaseVisitor[Any]) -> None:
    for nag in sorted(node.nags):
        visitor.visit_nag(nag)
    if node.comments:
        visitor.visit_comment(node.comments)


def visit_node(node: Node, board: Board, visitor: BaseVisitor[Any]) -> None:
    """`board` is before the node's move, and is left that way."""
    assert node.move is not None
    if node.starting_comments:
        visitor.visit_comment(node.starting_comments)
    for nag in sorted(node.starting_nags):
        visitor.visit_nag(nag)
    visitor.visit_move(board, node.move)
    board.push(node.move)
    visitor.visit_board(board)
    board.pop()
    visit_annotations(node, visitor)


def _line(
    choices: Sequence[Node], board: Board, visitor: BaseVisitor[Any]
) -> Iterator[Sequence[Node]]:
    """Visits a line, and yields the start of each variation for the caller to visit."""
    while choices:
        main, *alternatives = choices
        visit_node(main, board, visitor)
        for alternative in alternatives:
            if visitor.begin_variation() is not SKIP:
                plies = len(board.move_stack)
                yield [alternative]
                while len(board.move_stack) > plies:
                    board.pop()
            visitor.end_variation()
        board.push(main.move)  # type: ignore[arg-type]
        choices = main.variations


def visit_moves(choices: Sequence[Node], board: Board, visitor: BaseVisitor[Any]) -> None:
    """Visits the first of the choices as the main line, and the others as its variations.

    `board` is left at the main line's end, where a visitor that has kept it expects it.
    """
    lines = [_line(choices, board, visitor)]
    while lines:
        if variation := next(lines[-1], None):
            lines.append(_line(variation, board, visitor))
        else:
            lines.pop()
