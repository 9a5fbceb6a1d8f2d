"""Perft on an NVIDIA card, through CuPy."""

from chesscore import Board, Status

_IRREGULAR = (
    Status.NO_WHITE_KING
    | Status.NO_BLACK_KING
    | Status.TOO_MANY_KINGS
    | Status.PAWNS_ON_BACKRANK
    | Status.INVALID_EP_SQUARE
    | Status.OPPOSITE_CHECK
).value


class DeviceError(OSError):
    """The card that was asked for is missing, is too old, or has failed."""


def is_irregular(board: Board) -> bool:
    return bool(board.status().value & _IRREGULAR)
