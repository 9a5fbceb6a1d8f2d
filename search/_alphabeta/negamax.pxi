# Principal-variation search. Part of worker.pyx.
# Scores are for the side to move, and mean nothing once the context is aborted.
# Nothing is pruned until a move has been found that avoids a sure loss, so no mate is false.

from chesscore._bitboard cimport Position
from chesscore._bits cimport NULL_MOVE, MoveCode, rarely
from chesscore.search._alphabeta.table cimport AT_LEAST, AT_MOST, EXACT, Entry, bound_of

cdef enum:
    MAX_TRIED = 32


cdef inline int search_child(
    Context* context, Frame* frame, int alpha, int beta, int depth, int reduction, bint first,
    bint expects_cut,
) noexcept nogil:
    """Searches the move just entered. After the first, it only has to prove itself better."""
    cdef int score = alpha + 1
    if reduction > 0:
        score = -search(context, frame + 1, -alpha - 1, -alpha, depth - reduction, True)
    if score > alpha and not (first and beta - alpha > 1):
        score = -search(context, frame + 1, -alpha - 1, -alpha, depth, not expects_cut)
    if score > alpha and beta - alpha > 1:
        score = -search(context, frame + 1, -beta, -alpha, depth, False)
    return score


cdef inline void conclude(
    Context* context, Frame* frame, MoveCode best_move, int best, int beta, int depth
) noexcept nogil:
    """Keeps what the search of a whole node has shown."""
    cdef int bound = AT_LEAST if best >= beta else AT_MOST if best_move == NULL_MOVE else EXACT
    cdef Frame* parent = frame - 1
    store(context, frame, best_move, best, depth, bound)
    # The evaluation is not to blame for missing a capture, and a bound may leave it room.
    if not frame.in_check and not is_decisive(best) and context.corrects:
        if best_move == NULL_MOVE or not is_noisy(&frame.position, best_move):
            if bound & (AT_LEAST if best > frame.evaluation else AT_MOST):
                learn_correction(context, frame, best, depth)
    # If nothing works here, the move that led here was a good one.
    if bound == AT_MOST and parent.move != NULL_MOVE:
        if not is_noisy(&parent.position, parent.move):
            update_histories(context, parent, parent.move, history_bonus(depth) // 2)


cdef int search(
    Context* context, Frame* frame, int alpha, int beta, int depth, bint expects_cut
) noexcept nogil:
    """Any node but the root."""
    cdef const Position* position = &frame.position
    cdef bint on_pv = beta - alpha > 1, whole = frame.excluded == NULL_MOVE
    frame.pv_length = 0
    if depth <= 0 or frame.ply >= MAX_PLY:
        return quiesce(context, frame, alpha, beta)
    if must_stop(context) or is_drawn(context, frame, frame.ply):
        return 0

    # Mate distance: nothing here can beat a mate already found nearer the root.
    alpha, beta = max(alpha, frame.ply - MATE), min(beta, MATE - frame.ply - 1)
    if alpha >= beta:
        return alpha

    cdef Entry entry = prepare_and_look_up(context, frame)
    if whole and not on_pv and cuts_off(frame, entry, depth, beta):
        return entry.score
    cdef int guess = estimate(context, frame, entry), score
    cdef bint improving = frame.evaluation > frame[-4 if frame[-2].in_check else -2].evaluation

    # Tablebases: a draw is final. A win or a loss is only a bound, since there may be a mate.
    cdef int known = tablebase_score(context, frame, depth) if whole else NO_SCORE
    cdef int best = -INFINITE, ceiling = INFINITE
    if rarely(known != NO_SCORE):
        if not is_decisive(known) or (known >= beta if known > 0 else known <= alpha):
            return known
        if known > 0:
            best, alpha = known, max(alpha, known)
        else:
            ceiling = known

    frame[1].killers[0] = frame[1].killers[1] = NULL_MOVE
    frame[1].cutoffs_below = 0
    if whole and not on_pv and not frame.in_check and not is_decisive(beta):
        score = cut_before_moving(context, frame, guess, beta, depth, improving)
        if score != NO_SCORE or context.aborted:
            return score
    if whole and not on_pv and is_far_above(frame, entry, beta, depth):
        return beta + tuned.FAR_ABOVE_MARGIN
    improving |= frame.evaluation >= beta + tuned.IMPROVING_LEAD

    # With no table move the ordering will be poor: a shallower search finds one more cheaply.
    if depth >= tuned.NO_TABLE_MOVE_DEPTH and entry.move == NULL_MOVE and (on_pv or expects_cut):
        depth -= tuned.USE_REDUCTIONS

    find_threats_and_checks(frame)
    cdef Picker picker = new_picker(entry.move, True)
    cdef MoveCode tried[MAX_TRIED]
    cdef MoveCode move, best_move = NULL_MOVE
    cdef int number = 0, tried_count = 0, extension, reduction, threshold, surprise
    cdef int late_number = (tuned.LATE_MOVE_BASE + depth * depth) // (2 - improving)
    cdef bint quiet, may_extend = frame.ply < 2 * context.root_depth
    cdef bint has_noisy_table_move = entry.move != NULL_MOVE and is_noisy(position, entry.move)
    while True:
        move = next_move(context, frame, &picker)
        if move == NULL_MOVE:
            break
        if move == frame.excluded:
            continue
        number += 1
        quiet = not is_noisy(position, move)
        reduction = reduction_by_record(context, frame, move, depth, number)

        if best > -DECISIVE and non_pawn_material(position):
            # Late-move pruning: this many moves in, the remaining quiet ones rarely matter.
            if number > late_number and depth <= tuned.LATE_MOVE_DEPTH and not on_pv:
                picker.wants_quiets = not tuned.USE_LATE_MOVE_PRUNING
            if is_hopeless(context, frame, move, alpha, depth, reduction):
                continue

        # Singular extension: if every other move falls well short, this one deserves a closer look.
        extension = 0
        if (
            move == entry.move and whole and may_extend and depth >= tuned.SINGULAR_DEPTH
            and entry.depth >= depth - tuned.SINGULAR_TABLE_SLACK and bound_of(entry) & AT_LEAST
            and not is_decisive(entry.score) and tuned.USE_SINGULAR_EXTENSION
        ):
            threshold = entry.score - tuned.SINGULAR_MARGIN * depth // 16
            frame.excluded = move
            score = search(context, frame, threshold - 1, threshold, (depth - 1) // 2, expects_cut)
            frame.excluded, frame.pv_length = NULL_MOVE, 0
            if context.aborted:
                return 0
            if score < threshold:
                extension = 1 + (not on_pv and score < threshold - tuned.DOUBLE_EXTENSION_MARGIN)
            elif threshold >= beta and tuned.USE_REDUCTIONS:  # two moves beat beta
                return threshold
            elif (entry.score >= beta or expects_cut) and tuned.USE_REDUCTIONS:
                extension = -2  # another move is likely to do as well

        enter(context, frame, move)
        # Check extension: forcing lines are cheap to follow and costly to cut short.
        if frame[1].in_check and may_extend and tuned.USE_CHECK_EXTENSION:
            extension = (
                extension or depth <= tuned.ANY_CHECK_DEPTH or see_at_least(frame, move, 0)
            )

        # Late-move reductions: moves ordered late get a shallow look first.
        if depth >= 2 and number > 1 + on_pv and tuned.USE_REDUCTIONS:
            reduction += (
                tuned.MORE_IF_CUT_EXPECTED * expects_cut
                + tuned.MORE_IF_NOT_IMPROVING * (not improving)
                + tuned.MORE_IF_NOISY_TABLE_MOVE * has_noisy_table_move
                + tuned.MORE_IF_OFTEN_REFUTED * (frame.cutoffs_below >= tuned.OFTEN_REFUTED)
                - tuned.LESS_ON_PV * on_pv
                - tuned.LESS_IF_CHECK * frame[1].in_check
                - tuned.LESS_IF_NOISY * (not quiet)
                - tuned.LESS_IF_ORDERED_EARLY * (picker.stage < QUIET)
                - tuned.LESS_ALWAYS
            )
            reduction = min(reduction, depth - 2)
        else:
            reduction = 0
        score = search_child(
            context, frame, alpha, beta, depth - 1 + extension, reduction, number == 1, expects_cut
        )
        if context.aborted:
            return 0
        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            if on_pv:
                extend_pv(frame, move)
            if score >= beta:
                frame[-1].cutoffs_below += 1
                # A cutoff teaches more if it was not expected, or if it came by a wide margin.
                surprise = (frame.evaluation <= beta) + (score > beta + tuned.SURPRISE_MARGIN)
                learn_from_cutoff(context, frame, move, tried, tried_count, depth + surprise)
                break
            # With one good move in hand, the rest get a shallower look.
            if tuned.SHALLOWER_FROM_DEPTH <= depth <= tuned.SHALLOWER_TO_DEPTH:
                depth -= not is_decisive(score) and tuned.USE_REDUCTIONS
        if tried_count < MAX_TRIED:
            tried[tried_count] = move
            tried_count += 1

    if not number:
        if not whole:
            return alpha
        return frame.ply - MATE if frame.in_check else 0
    best = min(best, ceiling)
    if whole:
        conclude(context, frame, best_move, best, beta, depth)
    return best
