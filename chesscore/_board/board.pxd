from chesscore._bitboard cimport Position
from chesscore._bits cimport MoveCode
from chesscore._board.baseboard cimport BaseBoard
from chesscore._board.history cimport History


cdef class Board(BaseBoard):
    cdef list listed_moves  # `move_stack`; None until a program asks for it
    cdef History history  # last: see field_order.pxd

cdef int play(Board board, MoveCode move) except -1
cdef int require_standard_rules(Board board) except -1
cdef int copy_state(Board copy, Board board, Py_ssize_t first_ply) except -1


cdef inline Board board_at(const Position* position, bint chess960):
    cdef Board board = Board.__new__(Board)
    board.setup.position, board.is_chess960 = position[0], chess960
    board.setup.castling_rights = position.castling
    return board
