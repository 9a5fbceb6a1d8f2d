"""Taking a caller's board for long work."""

from chesscore._board.board cimport Board, copy_state


def snapshot(board):
    """A copy on a plain Board, which no other thread and no subclass's override can affect."""
    if not isinstance(board, Board):
        raise TypeError(f"expected a chesscore.Board, not {type(board).__name__}")
    cdef Board copy = Board.__new__(Board)
    copy_state(copy, board, 0)
    return copy
