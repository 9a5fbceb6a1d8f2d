# What is known of a node before any move is tried: its table entry and its evaluation.
# Part of worker.pyx.

from chesscore._bitboard cimport Position, has_moves
from chesscore._bits cimport KING, PAWN, Bitboard, MoveCode, several
from chesscore.search._alphabeta.table cimport AT_LEAST, AT_MOST, Entry, bound_of, probe, remember


cdef inline bint is_decisive(int score) noexcept nogil:
    """Whether it is a mate or a tablebase's win, which nothing may prune or correct."""
    return abs(score) >= DECISIVE


cdef inline int shift_win(int score, int plies) noexcept nogil:
    """The table counts wins from the position itself, and the search from the root."""
    if is_decisive(score):
        return score + plies if score > 0 else score - plies
    return score


cdef inline Entry look_up(const Context* context, const Frame* frame) noexcept nogil:
    cdef Entry entry = probe(&context.table, frame.position.key)
    entry.score = shift_win(entry.score, -frame.ply)
    return entry


cdef inline Entry prepare_and_look_up(Context* context, Frame* frame) noexcept nogil:
    """Consults the network first, while the entry is still on its way from memory."""
    if not frame.is_prepared:
        frame.is_prepared = True
        if not frame.in_check:
            find_corrections(context, frame)
        if context.net:
            update_accumulator(context, frame)
            if not frame.in_check:
                frame.raw_evaluation = consult_network(context, frame)
    return look_up(context, frame)


cdef inline void store(
    const Context* context, const Frame* frame, MoveCode move, int score, int depth, int bound
) noexcept nogil:
    remember(
        &context.table,
        frame.position.key,
        Entry(move, shift_win(score, frame.ply), frame.raw_evaluation, depth, bound),
    )


cdef inline bint settles(Entry entry, int threshold) noexcept nogil:
    """Whether the stored bound says on which side of the threshold the score lies."""
    return bound_of(entry) & (AT_LEAST if entry.score >= threshold else AT_MOST) != 0


cdef inline bint cuts_off(const Frame* frame, Entry entry, int depth, int beta) noexcept nogil:
    # The key ignores the half-move clock, so stored scores go stale as it nears 100.
    return (
        entry.depth >= depth
        and settles(entry, beta)
        and frame.position.halfmove_clock < 90
        and tuned.USE_TABLE_CUTOFFS
    )


cdef inline int estimate(Context* context, Frame* frame, Entry entry) noexcept nogil:
    """Sets the frame's static evaluation, and returns it as corrected by any stored score."""
    if frame.in_check:
        frame.evaluation = frame.raw_evaluation = NO_SCORE
        return -INFINITE
    if not context.net:
        frame.raw_evaluation = entry.evaluation
        if not bound_of(entry):
            frame.raw_evaluation = evaluate_frame(context, frame)
    frame.evaluation = corrected(context, frame, frame.raw_evaluation)
    if settles(entry, frame.evaluation) and not is_decisive(entry.score):
        return entry.score
    return frame.evaluation


cdef inline Bitboard non_pawn_material(const Position* position) noexcept nogil:
    """The mover's pieces other than pawns and the king."""
    return position.colors[position.turn] & ~(
        position.pieces[<int>PAWN] | position.pieces[<int>KING]
    )


cdef inline bint is_stalemate(const Frame* frame) noexcept nogil:
    """Only looked for near the root or with few pieces: elsewhere it is too rare to pay for."""
    if frame.in_check or frame.ply > 2 and several(non_pawn_material(&frame.position)):
        return False
    return not has_moves(&frame.position)
