"""The envelope that every chesscore pickle shares: the class, a format version and the fields."""

import copyreg
from types import BuiltinFunctionType, FunctionType, GetSetDescriptorType
from typing import Any

_PYTHON_CHESS_STACKS = {"_stack", "_crazyhouse_stack", "_three_check_stack"}


def publish(namespace: dict[str, Any]) -> None:
    """Makes a public module the home of what it offers, so that pickles name no private module."""
    for name, value in namespace.items():
        is_code = isinstance(value, type | FunctionType | BuiltinFunctionType)
        home = value.__module__ if is_code and not name.startswith("_") else ""
        if home.startswith("chesscore.") and "._" in home:
            value.__module__ = namespace["__name__"]


def reduction(instance: object, version: int, *fields: object) -> tuple[object, ...]:
    """A result for ``__reduce__``. The instance's own attributes travel with the fields."""
    attributes = getattr(instance, "__dict__", None) or None
    create = copyreg.__newobj__  # type: ignore[attr-defined]
    return create, (type(instance),), (version, attributes, *fields)


def restore(instance: object, state: object, version: int, field_count: int) -> tuple[Any, ...]:
    """Opens a state made by :func:`reduction`: sets the attributes and returns the fields."""
    name = type(instance).__name__
    if not isinstance(state, tuple) or not state or not isinstance(state[0], int):
        raise ValueError(f"damaged {name} pickle: it has no format version")
    if state[0] != version:
        raise ValueError(
            f"this {name} pickle has format version {state[0]}, "
            f"but this chesscore reads version {version}"
        )
    if len(state) != field_count + 2:
        raise ValueError(f"damaged {name} pickle: it has {len(state) - 2} of {field_count} fields")
    if state[1]:
        vars(instance).update(state[1])
    return state[2:]


def python_chess_fields(state: object) -> dict[str, Any] | None:
    """The fields by name, if python-chess wrote this state for a class with or without slots."""
    match state:
        case dict():
            return state
        case (None, dict() as fields):
            return fields
    return None


def python_chess_bitboards(fields: dict[str, Any]) -> list[int]:
    """The bitboards of a python-chess board, or of one ply of its history, in chesscore's order."""
    kinds = ["occupied", "pawns", "knights", "bishops", "rooks", "queens", "kings"]
    colors = fields.get("occupied_co") or [fields["occupied_b"], fields["occupied_w"]]
    return [*(fields[kind] for kind in kinds), *colors, fields["promoted"]]


def python_chess_game(board: object, fields: dict[str, Any]) -> tuple[object, list[Any], object]:
    """The fields of a Board pickle, from those of a python-chess board.

    Whatever else a program had set on that board is set on `board`.
    """
    for name in fields.keys() - _PYTHON_CHESS_STACKS:
        if not isinstance(getattr(type(board), name, None), GetSetDescriptorType):
            vars(board)[name] = fields[name]

    def state(ply: dict[str, Any]) -> tuple[object, ...]:
        names = ["turn", "castling_rights", "ep_square", "halfmove_clock", "fullmove_number"]
        return python_chess_bitboards(ply), *(ply[name] for name in names), fields["chess960"]

    moves = fields["move_stack"]
    plies = [(state(vars(ply)), move) for ply, move in zip(fields["_stack"], moves, strict=True)]
    return state(fields), plies, moves


def set_dataclass_state(instance: Any, state: dict[str, Any] | list[Any]) -> None:
    """A ``__setstate__`` that also takes python-chess 2's, which lists the fields in order."""
    if isinstance(state, list):
        state = dict(zip(instance.__match_args__, state, strict=True))
    vars(instance).update(state)
