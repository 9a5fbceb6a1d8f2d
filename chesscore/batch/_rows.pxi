# One position's planes and mask, as a row of a batch. Part of _shuffling.pyx.
#
# A row is 6 KB or more, and waiting for that memory takes as long as the work. The next row is
# therefore fetched between the steps, a few lines at a time: a longer burst stalls the processor.

from libc.stdint cimport int16_t, uint8_t, uintptr_t
from libc.string cimport memset

from chesscore._bitboard cimport MAX_MOVES, Position, list_moves, pieces_of
from chesscore._bits cimport (
    ALL_SQUARES,
    BACK_RANKS,
    CASTLING,
    KING,
    Bitboard,
    MoveCode,
    bit,
    highest,
    lowest,
    move_code,
    pawn_step,
    pop_lowest,
    popcount,
)
from chesscore._machine.intrinsics cimport prefetch
from chesscore._moveset cimport EVERY_MOVE, MoveSet, find_moves
from chesscore.batch._actions cimport GEOMETRY
from chesscore.batch._planes cimport LEELA, Format, PlaneLayout, policy_index, write_planes
from chesscore.batch._state cimport BoardState

cdef enum:
    CACHE_LINE = 64


cdef inline uintptr_t fetch(uintptr_t address, int lines) noexcept nogil:
    """Returns the address after them. Fetching beyond an array's end does no harm."""
    cdef int line
    for line in range(lines):
        prefetch(<const void*>(address + CACHE_LINE * line))
    return address + CACHE_LINE * lines


cdef inline void fetch_up_to(uintptr_t address, uintptr_t end) noexcept nogil:
    while address < end:
        address = fetch(address, 4)


cdef inline void mark_targets(
    uint8_t* mask, const int16_t* indices, int base, int stride, Bitboard targets, int at_once
) noexcept nogil:
    """Each move's code is `base + stride * target`. A code is the origin plus 64 times the target,
    so for pawns, whose origin moves along with the target, the stride is 65.

    The last move is marked again until a round is full, which costs less than a loop whose end the
    processor cannot foresee.
    """
    cdef Bitboard last = bit(highest(targets | 1))
    while targets:
        for _ in range(at_once):
            mask[indices[base + stride * lowest(targets | last)]] = True
            targets &= targets - 1


cdef inline bint mark_usual_moves(
    const BoardState* state, PlaneLayout layout, uint8_t* mask, uintptr_t* upcoming
) noexcept nogil:
    """It marks nothing, and is False, if there is a promotion, en passant or not just one king."""
    cdef const Position* position = &state.position
    cdef const int16_t* indices = GEOMETRY.action[position.turn]
    cdef Bitboard kings = pieces_of(position, KING, position.turn)
    cdef int step = pawn_step(position.turn), mover
    cdef MoveCode castling
    cdef MoveSet found
    if layout == LEELA:
        indices = GEOMETRY.leela_index[position.turn]
    if popcount(kings) != 1:
        return False
    find_moves(position, True, ALL_SQUARES, ALL_SQUARES, EVERY_MOVE, &found)
    if found.ep_capturers | (found.pushes | found.west_captures | found.east_captures) & BACK_RANKS:
        return False
    while found.castling_rooks:
        castling = move_code(lowest(kings), pop_lowest(&found.castling_rooks), CASTLING)
        mask[policy_index(state, layout, castling)] = True
    for mover in range(found.movers):
        upcoming[0] = fetch(upcoming[0], 4)
        mark_targets(mask, indices, found.origins[mover], 64, found.targets[mover], 8)
    upcoming[0] = fetch(upcoming[0], 4)
    mark_targets(mask, indices, -step, 65, found.pushes, 8)
    mark_targets(mask, indices, -2 * step, 65, found.double_pushes, 8)
    upcoming[0] = fetch(upcoming[0], 4)
    mark_targets(mask, indices, 1 - step, 65, found.west_captures, 2)
    mark_targets(mask, indices, -1 - step, 65, found.east_captures, 2)
    return True


cdef inline void write_row(
    const BoardState* state, const Format* format, uint8_t* cells, uint8_t* mask
) noexcept nogil:
    cdef Py_ssize_t width = format.mask_size
    cdef uintptr_t next_mask = <uintptr_t>mask + width
    cdef MoveCode moves[MAX_MOVES]
    cdef int move
    cdef uintptr_t upcoming = fetch(next_mask, 16)
    memset(mask, 0, width)
    upcoming = fetch(upcoming, 16)
    if not mark_usual_moves(state, format.layout, mask, &upcoming):
        for move in range(list_moves(&state.position, moves)):
            mask[policy_index(state, format.layout, moves[move])] = True
    fetch_up_to(upcoming, next_mask + width)
    write_planes(state, format, cells)
