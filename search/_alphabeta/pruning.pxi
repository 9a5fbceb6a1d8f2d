# What the search skips, or looks at less deeply. Part of worker.pyx.

from libc.math cimport log, lround

from chesscore._bitboard cimport Position
from chesscore._bits cimport NULL_MOVE, MoveCode, several
from chesscore._checks cimport is_check
from chesscore.search._alphabeta.table cimport Entry

cdef int LATE_REDUCTION[64][64]  # by depth and move number


cdef void fill_reductions() noexcept:
    cdef int depth, number
    for depth in range(1, 64):
        for number in range(1, 64):
            LATE_REDUCTION[depth][number] = lround(
                (tuned.REDUCTION_BASE + tuned.REDUCTION_SLOPE * log(depth) * log(number)) / 100
            )


cdef inline int cut_before_moving(
    Context* context, Frame* frame, int guess, int beta, int depth, bint improving
) noexcept nogil:
    """A score if the position is so lopsided that no move need be searched, else NO_SCORE."""
    cdef bint has_pieces = several(non_pawn_material(&frame.position))
    cdef int score
    # Reverse futility: this far ahead near the horizon, the lead will hold.
    if depth <= tuned.REVERSE_FUTILITY_DEPTH and tuned.USE_FUTILITY:
        score = guess - tuned.REVERSE_FUTILITY_MARGIN * (depth - improving)
        score -= tuned.REVERSE_FUTILITY_BASE
        if beta <= score < beta + tuned.HANGING_MARGIN and has_hanging_piece(frame):
            score -= tuned.HANGING_MARGIN
        if score >= beta and not is_stalemate(frame):
            return (guess + beta) // 2

    # Razoring: this far behind, only a capture could help. With few pieces, quiet moves decide.
    if depth <= tuned.RAZOR_DEPTH and has_pieces and tuned.USE_FUTILITY:
        score = guess + tuned.RAZOR_MARGIN * depth
        if score < beta:
            score = quiesce(context, frame, beta - 1, beta)
        if score < beta:
            return score

    # Null move: if passing keeps the lead, a real move will. Not with only pawns (zugzwang).
    if guess < beta or depth < tuned.NULL_MOVE_DEPTH or frame[-1].move == NULL_MOVE:
        return NO_SCORE
    if not non_pawn_material(&frame.position) or frame.may_not_pass:
        return NO_SCORE
    if not tuned.USE_NULL_MOVES:
        return NO_SCORE
    depth -= tuned.NULL_MOVE_REDUCTION + depth // tuned.NULL_MOVE_DEPTH_PER_PLY
    depth -= min(tuned.NULL_MOVE_LEAD_PLIES, (guess - beta) // tuned.NULL_MOVE_LEAD)
    enter(context, frame, NULL_MOVE)
    score = -search(context, frame + 1, -beta, 1 - beta, depth, False)
    # With one piece zugzwang is still common, so a real move must do as well.
    if score >= beta and depth > 0 and not has_pieces:
        frame.may_not_pass = True
        score = search(context, frame, beta - 1, beta, depth + 1, False)
        frame.may_not_pass = False
    if score < beta:
        return NO_SCORE
    return beta if is_decisive(score) else score


cdef inline bint is_far_above(const Frame* frame, Entry entry, int beta, int depth) noexcept nogil:
    """Whether a search that was nearly as deep beat beta by so much that this one will too."""
    cdef int bar = beta + tuned.FAR_ABOVE_MARGIN
    return (
        entry.score >= bar and cuts_off(frame, entry, depth - tuned.FAR_ABOVE_SLACK, bar)
        and not is_decisive(entry.score) and not is_decisive(beta)
    )


cdef inline bint is_hopeless(
    Context* context, const Frame* frame, MoveCode move, int alpha, int depth, int reduction
) noexcept nogil:
    """Whether a move near the horizon is too unpromising to search."""
    cdef const Position* position = &frame.position
    cdef bint noisy = is_noisy(position, move)
    cdef int reduced = max(0, depth - reduction)
    # Futility: a quiet move does not make up this much ground.
    if not noisy and reduced <= tuned.FUTILITY_DEPTH and not frame.in_check and tuned.USE_FUTILITY:
        if frame.evaluation + tuned.FUTILITY_BASE + tuned.FUTILITY_MARGIN * reduced <= alpha:
            return not is_check(position, &frame.checks, move)
    # The move has a poor record in positions like this one.
    if not noisy and depth <= tuned.BAD_HISTORY_DEPTH and tuned.USE_LATE_MOVE_PRUNING:
        if quiet_history(context, frame, move) < -tuned.BAD_HISTORY * depth:
            return not is_check(position, &frame.checks, move)
    # The move loses more material than the remaining plies could justify.
    cdef int allowed = (
        tuned.SEE_NOISY_MARGIN * depth if noisy
        else tuned.SEE_QUIET_MARGIN * reduced * reduced + tuned.SEE_QUIET_BASE
    )
    return (
        (depth if noisy else reduced) <= tuned.SEE_DEPTH and tuned.USE_SEE_PRUNING
        and not see_at_least(frame, move, -allowed) and not is_check(position, &frame.checks, move)
    )


cdef inline int rounded_plies(int history, int per_ply) noexcept nogil:
    return (history + (per_ply if history > 0 else -per_ply) // 2) // per_ply


cdef inline int reduction_by_record(
    Context* context, const Frame* frame, MoveCode move, int depth, int number
) noexcept nogil:
    """More plies for a move that is ordered late, or has a poor history."""
    cdef int reduction = LATE_REDUCTION[min(depth, 63)][min(number, 63)], history
    if is_noisy(&frame.position, move):
        history = capture_history(context, frame, move)[0]
        return reduction - rounded_plies(history, tuned.CAPTURE_HISTORY_PER_PLY)
    return reduction - rounded_plies(quiet_history(context, frame, move), tuned.HISTORY_PER_PLY)
