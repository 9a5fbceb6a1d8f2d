"""What is wrong with a position, and whether it can be played all the same."""

from collections.abc import Iterator

from chesscore._board.board import Board
from chesscore._board.intake import snapshot
from chesscore._explain.moves import piece_names, side_name
from chesscore._values.constants import BB_BACKRANKS, BB_RANK_1, BB_RANK_8, COLORS, KING
from chesscore._values.geometry import square_name
from chesscore._values.outcome import Status
from chesscore._values.squareset import SquareSet

_HARMLESS = Status.INVALID_CASTLING_RIGHTS | Status.INVALID_EP_SQUARE | Status.TOO_MUCH_MATERIAL


def _about_one_side(board: Board, color: bool) -> Iterator[str]:
    side, own = side_name(color), board.occupied_co[color]
    if (kings := len(board.pieces(KING, color))) != 1:
        yield f"{side} has {kings} kings" if kings else f"{side} has no king"
    for square in SquareSet(board.pawns & own & BB_BACKRANKS):
        yield f"{side} has a pawn on {square_name(square)}, where no pawn can stand"
    home = BB_RANK_1 if color else BB_RANK_8
    for rook in SquareSet(board.castling_rights & ~board.clean_castling_rights() & home):
        yield f"{side} cannot castle without its king at home and a rook on {square_name(rook)}"
    if board.transform(lambda squares: squares & own).status() & Status.TOO_MUCH_MATERIAL:
        yield f"{side} has more pieces than its eight pawns could account for"


def impossibilities(board: Board) -> list[str]:
    """Each reason why the position could not arise in a game; none if `status` finds none."""
    status, mover, waiter = board.status(), board.turn, not board.turn
    if status & Status.EMPTY_BOARD:
        return ["the board is empty"]
    found = [reason for color in COLORS for reason in _about_one_side(board, color)]
    if status & Status.OPPOSITE_CHECK:
        found += [
            f"it is {side_name(mover)}'s turn, but {side_name(waiter)} is in check "
            f"from {piece_names(board, attackers)}"
            for king in board.pieces(KING, waiter)
            if (attackers := board.attackers(mover, king))
        ]
    if status & Status.IMPOSSIBLE_CHECK:
        checkers = piece_names(board, board.checkers())
        found.append(f"no move could have left {side_name(mover)} in check from {checkers}")
    if status & Status.INVALID_EP_SQUARE:
        found.append(f"no pawn can just have passed over {square_name(board.ep_square or 0)}")
    return found if status else []


def drop_unusable_rights(board: Board) -> None:
    board.castling_rights = board.clean_castling_rights()
    if board.status() & Status.INVALID_EP_SQUARE:
        board.ep_square = None


def obstacles(board: Board) -> Status:
    """What keeps a position from being played. Odds games and puzzles have the other faults."""
    return board.status() & ~_HARMLESS


def playable_copy(board: Board) -> Board:
    """A private copy, with its history. Raises ValueError for an impossible position."""
    copy = snapshot(board)
    if status := obstacles(copy):
        reasons = ", ".join(str(flag.name) for flag in status)
        raise ValueError(f"impossible position ({reasons}): {copy.fen(en_passant='fen')}")
    drop_unusable_rights(copy)
    return copy
