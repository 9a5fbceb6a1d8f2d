# The pieces of move ordering that our search and users' searches share.

from libc.stdint cimport int16_t

from chesscore._bitboard cimport Position, list_captures, list_moves, pieces_of
from chesscore._bits cimport (
    NO_MOVE,
    NULL_MOVE,
    PAWN,
    QUEEN,
    MoveCode,
    kind_of,
    origin_of,
    promotion_of,
    relative_rank,
    target_of,
)
from chesscore._exchange cimport immediate_gain
from chesscore._position cimport is_capture, legal_move

cdef enum:
    HISTORY_LIMIT = 16384


cdef inline bint is_legal(const Position* position, MoveCode move) noexcept nogil:
    """For a move remembered from what may have been another position."""
    return NULL_MOVE < move < NO_MOVE and move == legal_move(
        position, origin_of(move), target_of(move), promotion_of(move), True
    )


cdef inline bint is_noisy(const Position* position, MoveCode move) noexcept nogil:
    return is_capture(position, move) or kind_of(move) == QUEEN


cdef inline int list_noisy(const Position* position, MoveCode* moves) noexcept nogil:
    cdef int kept = 0, index
    if not pieces_of(position, PAWN, position.turn) & relative_rank(position.turn, 6):
        return list_captures(position, moves)
    for index in range(list_moves(position, moves)):
        moves[kept] = moves[index]
        kept += is_noisy(position, moves[index])
    return kept


cdef inline int capture_appeal(MoveCode move, int mover, int captured) noexcept nogil:
    """MVV-LVA: the most valuable victim first, and for each its least valuable attacker."""
    return 16 * immediate_gain(move, captured) - 32 * mover


cdef inline void add_bonus(int16_t* value, int bonus) noexcept nogil:
    """Moves a history towards a limit, more slowly the nearer it is."""
    value[0] += bonus - value[0] * abs(bonus) // HISTORY_LIMIT


cdef inline void note_killer(MoveCode* killers, MoveCode move) noexcept nogil:
    if move != killers[0]:
        killers[0], killers[1] = move, killers[0]
