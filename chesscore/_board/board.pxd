from chesscore._bits cimport MoveCode
from chesscore._board.baseboard cimport BaseBoard
from chesscore._board.history cimport History


cdef class Board(BaseBoard):
    cdef list listed_moves  # `move_stack`; None until a program asks for it
    cdef History history  # last: see pool.pxi

cdef int play(Board board, MoveCode move) except -1
cdef int copy_state(Board copy, Board board, Py_ssize_t first_ply) except -1
