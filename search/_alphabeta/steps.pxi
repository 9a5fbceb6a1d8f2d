# The steps that every kind of search shares: moving, draws and the PV. Part of worker.pyx.

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from chesscore._bitboard cimport Position, attackers_of, has_moves, occupancy, piece_on, pieces_of
from chesscore._bits cimport (
    KING,
    NULL_MOVE,
    PLAIN,
    Bitboard,
    MoveCode,
    bit,
    kind_of,
    lowest,
    origin_of,
    pop_lowest,
    rarely,
    target_of,
)
from chesscore._machine.intrinsics cimport prefetch
from chesscore._position cimport ZOBRIST, make_move, make_null_move
from chesscore._status cimport is_dead_material
from chesscore.search._alphabeta.table cimport bucket_for
from chesscore.search._classical.evaluator cimport placement_change


cdef inline int mover(const Frame* frame, MoveCode move) noexcept nogil:
    return frame.types[origin_of(move)]


cdef void read_types(Frame* frame, Bitboard squares) noexcept nogil:
    cdef int square
    while squares:
        square = pop_lowest(&squares)
        frame.types[square] = piece_on(&frame.position, square)


cdef inline uint64_t likely_key(const Frame* frame, MoveCode move) noexcept nogil:
    """The key after the move, unless it is special or changes castling or en passant rights."""
    cdef int us = frame.position.turn, piece = mover(frame, move), target = target_of(move)
    return (
        frame.position.key ^ ZOBRIST.white_to_move
        ^ ZOBRIST.piece[us][piece][origin_of(move)] ^ ZOBRIST.piece[us][piece][target]
        ^ ZOBRIST.piece[us ^ 1][frame.types[target]][target]
    )


cdef inline void enter(Context* context, Frame* frame, MoveCode move) noexcept nogil:
    """Makes a legal or null move into the next frame. Each one counts as a node."""
    cdef Frame* child = frame + 1
    cdef const Position* position = &frame.position
    frame.move = move
    memcpy(child.types, frame.types, sizeof(frame.types))
    if move == NULL_MOVE:
        make_null_move(position, &child.position)
        prefetch(bucket_for(&context.table, child.position.key))
        frame.piece, child.placement, child.reversible = 0, frame.placement, 0
    else:
        prefetch(bucket_for(&context.table, likely_key(frame, move)))
        make_move(position, &child.position, move)
        frame.piece = 7 * position.turn + mover(frame, move)
        child.types[origin_of(move)], child.types[target_of(move)] = 0, mover(frame, move)
        if rarely(kind_of(move) != PLAIN):
            read_types(child, bit(origin_of(move)) | bit(target_of(move)))
            read_types(child, occupancy(position) ^ occupancy(&child.position))
        if not context.net and not context.calls_function:
            child.placement = frame.placement + placement_change(context.model, position, move)
        child.reversible = frame.reversible + 1 if child.position.halfmove_clock else 0
    frame.continuation = context.histories.continuation[64 * frame.piece + target_of(move)]
    child.in_check = is_in_check(&child.position)
    child.pv_length, child.is_prepared = 0, False
    context.keys[PAST_PLIES + child.ply] = child.position.key
    context.nodes += 1


cdef inline bint is_in_check(const Position* position) noexcept nogil:
    cdef int king = lowest(pieces_of(position, KING, position.turn))
    return attackers_of(position, position.turn ^ 1, king, occupancy(position)) != 0


cdef inline bint is_drawn(const Context* context, const Frame* frame, int horizon) noexcept nogil:
    """A repetition of a position up to `horizon` plies back draws at once; others at the third."""
    cdef const Position* position = &frame.position
    cdef const uint64_t* keys = &context.keys[PAST_PLIES + frame.ply]
    cdef int back, seen = 0
    for back from 4 <= back <= frame.reversible by 2:
        if keys[-back] == position.key:
            seen += 1
            if back <= horizon or seen == 2:
                return True
    if rarely(position.halfmove_clock >= 100):
        return not frame.in_check or has_moves(position)
    return is_dead_material(position)


cdef inline void extend_pv(Frame* frame, MoveCode move) noexcept nogil:
    frame.pv[0] = move
    frame.pv_length = frame[1].pv_length + 1
    memcpy(&frame.pv[1], frame[1].pv, frame[1].pv_length * sizeof(MoveCode))
