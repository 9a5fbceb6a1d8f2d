from chesscore._board.board cimport Board, require_standard_rules

cdef Board as_board(board)


cdef inline Board standard_board(board):
    """The board itself, for a call too short to copy it. Raises what `snapshot` would."""
    if not isinstance(board, Board):
        as_board(board)
    require_standard_rules(<Board>board)
    return <Board>board
