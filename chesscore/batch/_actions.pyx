"""Moves to action indices, and back."""

from libc.string cimport memset

from chesscore._bitboard cimport Position
from chesscore._bits cimport NULL_MOVE
from chesscore._board.baseboard cimport position_copy
from chesscore._board.board cimport Board, playable, require_standard_rules
from chesscore._position cimport is_safe
from chesscore._values.arguments cimport as_color
from chesscore._values.move cimport fields_of, shared_move, spoken

from chesscore._values.errors import IllegalMoveError


cdef void set_for_both(int16_t[2][4096] table, int origin, int target, int value) noexcept:
    table[1][origin | target << 6] = table[0][origin ^ 56 | (target ^ 56) << 6] = value


cdef void fill_geometry() noexcept:
    cdef int origin, target, kind, file, rank, action, index = 0
    lines = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
    steps = [(x * distance, y * distance) for distance in range(1, 8) for x, y in lines]
    steps += [(x, y) for x in range(-2, 3) for y in range(-2, 3) if abs(x * y) == 2]
    steps += [(x, 1) for x in (-1, 0, 1) for _ in range(3)]
    memset(&GEOMETRY, -1, sizeof(GEOMETRY))
    for kind, (files, ranks) in enumerate(steps):
        for origin in range(64):
            file, rank = (origin & 7) + files, (origin >> 3) + ranks
            if 0 <= file < 8 and 0 <= rank < 8:
                GEOMETRY.target[origin][kind] = 8 * rank + file
                if kind < FIRST_UNDERPROMOTION:
                    action = (8 * (origin & 7) + (origin >> 3)) * KINDS + kind
                    set_for_both(GEOMETRY.action, origin, 8 * rank + file, action)
    for origin in range(64):
        for target in range(64):
            if GEOMETRY.action[1][origin | target << 6] >= 0:
                set_for_both(GEOMETRY.leela_index, origin, target, index)
                index += 1


fill_geometry()


def move_to_index(move, turn):
    """The action for a move. `turn` is the board that it is played on, or only the side to move.

    A board takes castling as two king steps or as king takes rook, and raises IllegalMoveError
    unless the move is legal. A side takes the squares as they are, so there e1h1 is a rook's move,
    and raises ValueError if no piece moves that way.
    """
    cdef MoveCode fields = fields_of(move)
    cdef Position position
    if isinstance(turn, Board):
        require_standard_rules(turn)
        position = position_copy(turn)
        fields = playable(&position, fields)
        if fields == NO_MOVE or fields == NULL_MOVE or not is_safe(&position, fields):
            raise IllegalMoveError(f"{move!r} is not legal in {turn.fen()}")
        return action_of(spoken(fields, (<Board>turn).is_chess960), position.turn)
    cdef int action = -1 if fields == NO_MOVE else action_of(fields, as_color(turn))
    if action < 0:
        raise ValueError(f"{move!r} has no action index")
    return action


def index_to_move(long long index, Board board not None):
    """The move for an action. Raises IllegalMoveError unless it is legal on the board."""
    require_standard_rules(board)
    cdef Position position = position_copy(board)
    cdef MoveCode move = move_of(&position, index, board.is_chess960)
    if move == NO_MOVE:
        raise IllegalMoveError(f"action {index} is not legal in {board.fen()}")
    return shared_move(move, board.is_chess960)
