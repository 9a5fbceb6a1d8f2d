# AlphaZero's 4,672 actions: 73 kinds of move for each of 64 origins, seen from the mover's side.

from libc.stdint cimport int8_t

from chesscore._bitboard cimport Position, piece_on
from chesscore._bits cimport (
    KNIGHT,
    NO_MOVE,
    PAWN,
    QUEEN,
    MoveCode,
    origin_of,
    promotion_of,
    target_of,
)
from chesscore._position cimport legal_move
from chesscore._values.move cimport spoken

cdef enum:
    KINDS = 73
    ACTION_COUNT = 64 * KINDS
    FIRST_UNDERPROMOTION = 64

cdef struct Geometry:
    int8_t kind[64][64]  # by origin and target; -1 if no piece moves that way
    int8_t target[64][KINDS]  # -1 if off the board

cdef Geometry GEOMETRY


cdef inline int action_of(MoveCode move, int turn) noexcept nogil:
    """The index of a move in the spelling that users see, or -1."""
    cdef int flip = 56 * (turn ^ 1)
    cdef int origin = origin_of(move) ^ flip, target = target_of(move) ^ flip
    cdef int kind = GEOMETRY.kind[origin][target]
    if KNIGHT <= promotion_of(move) < QUEEN:
        if not 7 <= target - origin <= 9 or kind < 0 or kind >= 8:
            return -1
        kind = FIRST_UNDERPROMOTION + 3 * (target - origin - 7) + promotion_of(move) - KNIGHT
    return -1 if kind < 0 else (8 * (origin & 7) + (origin >> 3)) * KINDS + kind


cdef inline MoveCode move_of(
    const Position* position, long long action, bint chess960
) noexcept nogil:
    """The legal move with that index, or NO_MOVE."""
    if not 0 <= action < ACTION_COUNT:
        return NO_MOVE
    cdef int flip = 56 * (position.turn ^ 1), place = action // KINDS, kind = action % KINDS
    cdef int origin = 8 * (place & 7) + (place >> 3), target = GEOMETRY.target[origin][kind]
    cdef int promotion = 0
    if target < 0:
        return NO_MOVE
    if kind >= FIRST_UNDERPROMOTION:
        promotion = KNIGHT + (kind - FIRST_UNDERPROMOTION) % 3
    elif target >= 56 and piece_on(position, origin ^ flip) == PAWN:
        promotion = QUEEN
    cdef MoveCode move = legal_move(position, origin ^ flip, target ^ flip, promotion, chess960)
    # Standard castling has one index, though it has two spellings.
    if move == NO_MOVE or action_of(spoken(move, chess960), position.turn) != action:
        return NO_MOVE
    return move
