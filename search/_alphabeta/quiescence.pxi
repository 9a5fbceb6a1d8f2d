# The search beyond the horizon. Part of worker.pyx.

from chesscore._bitboard cimport Position
from chesscore._bits cimport NULL_MOVE, MoveCode
from chesscore._position cimport gives_check
from chesscore.search._alphabeta.table cimport AT_LEAST, AT_MOST, Entry, bound_of


cdef int quiesce(Context* context, Frame* frame, int alpha, int beta) noexcept nogil:
    """Plays out captures and check evasions, so that only calm positions are evaluated."""
    cdef const Position* position = &frame.position
    if must_stop(context) or is_drawn(context, frame, frame.ply) or is_stalemate(frame):
        return 0
    if frame.ply >= MAX_PLY:
        return 0
    context.selective_depth = max(context.selective_depth, frame.ply)
    cdef Entry entry = prepare_and_look_up(context, frame)
    if beta - alpha == 1 and cuts_off(frame, entry, 0, beta):
        return entry.score
    cdef int best = estimate(context, frame, entry), score
    if context.aborted:
        return 0
    if best >= beta:
        if not bound_of(entry):
            store(context, frame, NULL_MOVE, best, 0, AT_LEAST)
        return best
    alpha = max(alpha, best)

    if frame.in_check:
        find_threats_and_checks(frame)
    cdef Picker picker = new_picker(entry.move, frame.in_check)
    cdef MoveCode move, best_move = NULL_MOVE
    while True:
        move = next_move(context, frame, &picker)
        if move == NULL_MOVE or picker.stage == BAD_NOISY and best > -DECISIVE:
            break
        if not frame.in_check and tuned.USE_FUTILITY:
            # Delta pruning: even a free capture would not be enough.
            score = frame.evaluation + material_gain(frame, move) + tuned.DELTA_MARGIN
            if score <= alpha and not gives_check(position, move):
                best = max(best, score)
                continue
            # Nor does an even trade make up any ground.
            if frame.evaluation + tuned.TRADE_MARGIN <= alpha and not see_at_least(frame, move, 1):
                if not gives_check(position, move):
                    continue
        enter(context, frame, move)
        score = -quiesce(context, frame + 1, -beta, -alpha)
        if context.aborted:
            return 0
        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            extend_pv(frame, move)
            if score >= beta:
                break
        if best > -DECISIVE:
            picker.wants_quiets = False
    if best == -INFINITE:
        return frame.ply - MATE
    store(context, frame, best_move, best, 0, AT_LEAST if best >= beta else AT_MOST)
    return best
