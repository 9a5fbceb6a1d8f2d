# Principal-variation search and quiescence. Part of worker.pyx.
# Scores are for the side to move, and mean nothing once the context is aborted.
# Nothing is pruned until a move has been found that avoids a sure loss, so no mate is false.

from libc.math cimport log

from chesscore._bitboard cimport Position, has_moves
from chesscore._bits cimport KING, NULL_MOVE, PAWN, Bitboard, MoveCode, rarely, several
from chesscore.search._alphabeta.table cimport (
    AT_LEAST,
    AT_MOST,
    EXACT,
    Entry,
    bound_of,
    probe,
    remember,
)

cdef enum:
    MAX_TRIED = 32

cdef int LATE_REDUCTION[64][64]  # by depth and move number


cdef void fill_reductions() noexcept:
    cdef int depth, number
    for depth in range(1, 64):
        for number in range(1, 64):
            LATE_REDUCTION[depth][number] = <int>(
                tuned.REDUCTION_BASE / 100.0
                + log(depth) * log(number) * 100 / tuned.REDUCTION_DIVISOR
            )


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


cdef inline Entry look_up_later(Context* context, Frame* frame) noexcept nogil:
    """The entry is still on its way from memory, so the network costs little now."""
    if not frame.is_prepared:
        frame.is_prepared = True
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


cdef inline bint cuts_off(
    const Context* context, const Frame* frame, Entry entry, int depth, int beta
) noexcept nogil:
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


cdef int quiesce(Context* context, Frame* frame, int alpha, int beta) noexcept nogil:
    """Plays out captures and check evasions, so that only calm positions are evaluated."""
    cdef const Position* position = &frame.position
    if must_stop(context) or is_drawn(context, frame, frame.ply) or is_stalemate(frame):
        return 0
    if frame.ply >= MAX_PLY:
        return 0
    context.selective_depth = max(context.selective_depth, frame.ply)
    cdef Entry entry = look_up_later(context, frame)
    if beta - alpha == 1 and cuts_off(context, frame, entry, 0, beta):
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
        find_threats(frame)
    cdef Picker picker = new_picker(entry.move, frame.in_check)
    cdef MoveCode move, best_move = NULL_MOVE
    while True:
        move = next_move(context, frame, &picker)
        if move == NULL_MOVE or picker.stage == BAD_NOISY and best > -DECISIVE:
            break
        if not frame.in_check and tuned.USE_FUTILITY:
            # Delta pruning: even a free capture would not be enough.
            score = frame.evaluation + material_gain(frame, move) + tuned.DELTA_MARGIN
            if score <= alpha and not is_checking(frame, move):
                best = max(best, score)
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
            return not is_checking(frame, move)
    # The move has a poor record in positions like this one.
    if not noisy and depth <= tuned.BAD_HISTORY_DEPTH and tuned.USE_LATE_MOVE_PRUNING:
        if quiet_history(context, frame, move) < -tuned.BAD_HISTORY * depth:
            return not is_checking(frame, move)
    # The move loses more material than the remaining plies could justify.
    cdef int allowed = (
        tuned.SEE_NOISY_MARGIN * depth if noisy
        else tuned.SEE_QUIET_MARGIN * reduced * reduced + tuned.SEE_QUIET_BASE
    )
    return (
        (depth if noisy else reduced) <= tuned.SEE_DEPTH and tuned.USE_SEE_PRUNING
        and not see_at_least(frame, move, -allowed) and not is_checking(frame, move)
    )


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

    cdef Entry entry = look_up_later(context, frame)
    if whole and not on_pv and cuts_off(context, frame, entry, depth, beta):
        return entry.score
    cdef int guess = estimate(context, frame, entry), score
    cdef bint improving = frame.evaluation > frame[-2].evaluation

    # Tablebases: a draw is final. A win or a loss is only a bound, since there may be a mate.
    cdef int known = tablebase_score(context, frame) if whole else NO_SCORE
    cdef int best = -INFINITE, ceiling = INFINITE
    if rarely(known != NO_SCORE):
        if not is_decisive(known) or (known >= beta if known > 0 else known <= alpha):
            return known
        if known > 0:
            best, alpha = known, max(alpha, known)
        else:
            ceiling = known

    frame[1].killers[0] = frame[1].killers[1] = NULL_MOVE
    if whole and not on_pv and not frame.in_check and not is_decisive(beta):
        score = cut_before_moving(context, frame, guess, beta, depth, improving)
        if score != NO_SCORE or context.aborted:
            return score

    # With no table move the ordering will be poor: a shallower search finds one more cheaply.
    if depth >= tuned.NO_TABLE_MOVE_DEPTH and entry.move == NULL_MOVE and (on_pv or expects_cut):
        depth -= tuned.USE_REDUCTIONS

    find_threats(frame)
    cdef Picker picker = new_picker(entry.move, True)
    cdef MoveCode tried[MAX_TRIED]
    cdef MoveCode move, best_move = NULL_MOVE
    cdef int number = 0, tried_count = 0, extension, reduction, threshold
    cdef int late_number = (tuned.LATE_MOVE_BASE + depth * depth) // (2 - improving)
    cdef bint quiet, may_extend = frame.ply < 2 * context.root_depth
    while True:
        move = next_move(context, frame, &picker)
        if move == NULL_MOVE:
            break
        if move == frame.excluded:
            continue
        number += 1
        quiet = not is_noisy(position, move)
        reduction = LATE_REDUCTION[min(depth, 63)][min(number, 63)]
        if quiet:
            reduction -= quiet_history(context, frame, move) // tuned.HISTORY_PER_PLY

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
                extension = -1  # another move is likely to do as well

        enter(context, frame, move)
        # Check extension: forcing lines are cheap to follow and costly to cut short.
        if frame[1].in_check and may_extend and tuned.USE_CHECK_EXTENSION:
            extension = (
                extension or depth <= tuned.ANY_CHECK_DEPTH or see_at_least(frame, move, 0)
            )

        # Late-move reductions: moves ordered late get a shallow look first.
        if depth >= 2 and number > 1 + on_pv and tuned.USE_REDUCTIONS and (
            quiet or picker.stage == BAD_NOISY
        ):
            reduction += expects_cut + (not improving) - on_pv - frame[1].in_check - (not quiet)
            reduction += entry.move != NULL_MOVE and is_noisy(position, entry.move)
            reduction = min(reduction - (picker.stage < QUIET), depth - 2)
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
                learn_from_cutoff(context, frame, move, tried, tried_count, depth)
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
