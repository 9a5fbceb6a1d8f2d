"""The exceptions raised for bad moves, and how a message names the wrong type."""


class InvalidMoveError(ValueError):
    """The text is not a move in the notation asked for."""


class IllegalMoveError(ValueError):
    """The move cannot be played in this position."""


class AmbiguousMoveError(ValueError):
    """The text fits more than one legal move."""


def type_name(value: object) -> str:
    """With its module, since python-chess's classes have the same names as ours."""
    return f"{type(value).__module__}.{type(value).__name__}".removeprefix("builtins.")
