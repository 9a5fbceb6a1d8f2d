from chesscore._bitboard cimport Position
from chesscore._bits cimport NO_MOVE, NULL_MOVE, MoveCode, kind_of, origin_of, rarely, target_of
from chesscore._board.baseboard cimport BaseBoard
from chesscore._board.history cimport History
from chesscore._position cimport playable_move
from chesscore._rules.table cimport Held, Rules, State


cdef class Board(BaseBoard):
    cdef const Rules* rules  # NULL for standard chess
    cdef list listed_moves  # `move_stack`; None until a program asks for it
    cdef History history

    # Only for rules with an `extra`. A variant's class keeps what is held beside the position.
    cdef int read_held(self, Py_ssize_t ply, Held* held) except -1
    cdef int write_held(self, const Held* held) except -1
    cdef int remember_held(self, const Held* held) except -1
    cdef int copy_held(self, Board copy) except -1

cdef int play(Board board, MoveCode move) except -1
cdef bint replay(Board board, const MoveCode* fields, Py_ssize_t plies) except -1
cdef object iterate(Board board, const MoveCode* moves, int count)
cdef bint is_plain(Board board) except -1
cdef int require_standard_rules(Board board) except -1
cdef int refuse_changed_rules(Board board) except -1
cdef Board plain_copy(Board board)
cdef int load(Board board, State* state) except -1


cdef inline Board board_at(const Position* position, bint chess960):
    cdef Board board = Board.__new__(Board)
    board.setup.position, board.is_chess960 = position[0], chess960
    board.setup.castling_rights = position.castling
    return board


cdef inline MoveCode playable(const Position* position, MoveCode fields) noexcept:
    """The code for a Move's fields if it is playable or null, else NO_MOVE."""
    if rarely(fields == NULL_MOVE or fields == NO_MOVE):
        return fields
    return playable_move(position, origin_of(fields), target_of(fields), kind_of(fields))
