"""Taking a position from a caller: a private copy of a board, or a FEN of either kind."""

from chesscore._board.board cimport Board, plain_copy, refuse_changed_rules, require_standard_rules
from chesscore._position cimport settle_as_either

from chesscore._values.errors import type_name


def snapshot(board):
    """A copy on a plain Board, which no other thread and no subclass's override can affect.

    Raises ValueError for a board whose class changes the rules.
    """
    require_standard_rules(as_board(board))
    return plain_copy(board)


def any_snapshot(board):
    """Like `snapshot`, but a variant's board is copied on the variant's own class."""
    refuse_changed_rules(as_board(board))
    return plain_copy(board)


cdef Board as_board(board):
    if not isinstance(board, Board):
        raise TypeError(f"expected a chesscore.Board, not {type_name(board)}")
    return board


def board_from_fen(fen, bint chess960=False, kind=Board):
    """Chess960 if that is declared, or if the castling rights need it."""
    cdef Board board = <Board?>kind(fen)
    if kind is Board:
        board.is_chess960 = settle_as_either(&board.setup, chess960)
    else:
        board.chess960 = chess960 or board.has_chess960_castling_rights()
    return board
