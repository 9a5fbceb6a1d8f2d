"""The exceptions raised for bad moves."""


class InvalidMoveError(ValueError):
    """The text is not a move in the notation asked for."""


class IllegalMoveError(ValueError):
    """The move cannot be played in this position."""


class AmbiguousMoveError(ValueError):
    """The text fits more than one legal move."""
