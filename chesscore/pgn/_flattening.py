"""Pickling and copying a tree as a flat list, so that neither recurses on a game's length."""

from typing import Any

from chesscore.pgn._nodes import Node

VERSION = 1
_FIELDS = ("comments", "starting_comments", "nags", "starting_nags")


def _in_order(top: Node) -> list[Node]:
    """Parents before their children."""
    nodes = [top]
    for node in nodes:
        nodes += node.variations
    return nodes


def _place_among_siblings(node: Node) -> int | None:
    siblings = [] if node.parent is None else node.parent.variations
    return next((index for index, sibling in enumerate(siblings) if sibling is node), None)


def reduce(node: Node, factory: Any) -> tuple[Any, ...]:
    """A node is its place below the top of its tree; the top carries everything."""
    top, path = node, []
    while (place := _place_among_siblings(top)) is not None:
        assert top.parent
        path.append(place)
        top = top.parent
    if path:
        return factory._follow, (top, path[::-1])
    nodes = _in_order(top)
    shape = [(type(one), one.move, len(one.variations)) for one in nodes]
    contents = [([getattr(one, name) or None for name in _FIELDS], vars(one)) for one in nodes]
    return factory._grow, (VERSION, shape), (top.parent, contents)


def grow(version: int, shape: list[tuple[Any, Any, int]]) -> Any:
    if version != VERSION:
        raise ValueError(
            f"this game's pickle has format version {version}, but this chesscore reads {VERSION}"
        )
    nodes = [kind.__new__(kind) for kind, _, _ in shape]
    placed = 1
    for node, (_, move, children) in zip(nodes, shape, strict=True):
        node.move = move
        node.variations = nodes[placed : placed + children]
        placed += children
        for child in node.variations:
            child.parent = node
    return nodes[0]


def fill(top: Node, state: Any) -> None:
    if isinstance(state, dict):  # python-chess pickles node by node, since 2.0 under private names
        for name, value in state.items():
            is_field = name.removeprefix("_") in ("parent", "move", *_FIELDS)
            if not is_field or value is not None:
                setattr(top, name.removeprefix("_") if is_field else name, value)
        return
    top.parent, contents = state
    for node, (fields, attributes) in zip(_in_order(top), contents, strict=True):
        vars(node).update(attributes)
        for name, value in zip(_FIELDS, fields, strict=True):
            if value:
                setattr(node, name, value)
