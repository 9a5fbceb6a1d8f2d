# The root of the search: its moves, aspiration windows and several best lines. Part of worker.pyx.

from cpython.object cimport PyObject
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memmove

from chesscore._bitboard cimport MAX_MOVES
from chesscore._bits cimport ALL_SQUARES, NO_MOVE, NULL_MOVE, MoveCode
from chesscore.search._alphabeta.table cimport AGE_STEP
from chesscore.search._classical.evaluator cimport placement_of

cdef struct RootMove:
    int score  # NO_SCORE until the move has been best among those from its place on
    bint failed_high  # the score is only a lower bound
    int no_mate_within  # this many moves
    int depth
    uint64_t nodes
    int length
    MoveCode moves[MAX_PLY + 1]

# The last two are consulted after each iteration.
cdef struct Plan:
    int first_depth
    int last_depth
    int line_count
    int mate  # in so many moves, if one is being looked for
    uint64_t enough_nodes
    PyObject* is_enough  # a function of the depth, or NULL

# How the best line has behaved from one iteration to the next.
cdef struct Trend:
    MoveCode move
    int steady_for  # iterations
    int average  # of the recent scores
    int fall  # of the last score from that

cdef struct Root:
    Trend trend
    int count
    int proven  # lines whose shortest mate is known, which come first
    uint64_t proof_nodes
    MoveCode defence  # a move that is known to put off being mated
    int defended_for  # so many moves
    RootMove lines[MAX_MOVES]  # one for each move, best first


cdef void begin_search(Context* context, Root* root) noexcept nogil:
    """Readies a search of every move from the root frame's position."""
    cdef Frame* frame
    cdef RootMove* line
    cdef int index
    for index in range(LOOK_BACK + MAX_PLY + 2):
        frame = &context.frames[index]
        frame.ply, frame.evaluation, frame.move = index - LOOK_BACK, NO_SCORE, NO_MOVE
        frame.excluded = frame.killers[0] = frame.killers[1] = NULL_MOVE
        frame.continuation = context.histories.continuation[0]
    frame = &context.frames[<int>LOOK_BACK]
    read_types(frame, ALL_SQUARES)
    frame.placement = placement_of(context.model, &frame.position)
    frame.in_check, frame.is_prepared = is_in_check(&frame.position), True
    if context.net:
        context.kernel.update(
            context.net, context.refresh_cache, NULL, NULL, &frame.position, context.accumulators
        )
    context.nodes = context.reported_nodes = context.selective_depth = 0
    context.next_poll = min(context.signals.node_limit, <uint64_t>POLL_NODES)
    context.table.age += AGE_STEP

    root.trend.move = NULL_MOVE
    find_threats_and_checks(frame)
    cdef MoveCode move = look_up(context, frame).move if context.table.slots else NULL_MOVE
    cdef Picker picker = new_picker(move, True)
    root.count = root.proven = root.proof_nodes = root.defended_for = context.tablebase_hits = 0
    context.proof_salt = (frame.position.key + context.table.age) * 0x9E3779B97F4A7C15ULL | 1
    while True:
        move = next_move(context, frame, &picker)
        if move == NULL_MOVE:
            return
        line = &root.lines[root.count]
        line.score, line.depth, line.nodes, line.length, line.moves[0] = NO_SCORE, 0, 0, 1, move
        line.failed_high, line.no_mate_within = False, 0
        root.count += 1


cdef void promote(Root* root, int index, int place) noexcept nogil:
    cdef RootMove line = root.lines[index]
    memmove(&root.lines[place + 1], &root.lines[place], (index - place) * sizeof(RootMove))
    root.lines[place] = line


cdef int search_root(
    Context* context, Root* root, int place, int alpha, int beta, int depth
) noexcept nogil:
    """Searches the moves from `place` on, and brings the best to that place."""
    cdef Frame* frame = &context.frames[<int>LOOK_BACK]
    cdef int best = -INFINITE, index, score, reduction
    cdef uint64_t nodes_before
    cdef MoveCode move
    cdef RootMove* line
    frame.cutoffs_below = frame[1].cutoffs_below = 0
    for index in range(place, root.count):
        line, nodes_before = &root.lines[index], context.nodes
        move, reduction = line.moves[0], 0
        if must_stop(context):
            break
        enter(context, frame, move)
        if depth >= 3 and index - place >= 3 and tuned.USE_REDUCTIONS:
            if not is_noisy(&frame.position, move) and not frame[1].in_check:
                reduction = reduction_by_record(context, frame, move, depth, index)
                reduction = min(reduction - tuned.LESS_AT_ROOT, depth - 2)
        score = search_child(
            context, frame, alpha, beta, depth - 1 + (
                frame[1].in_check and tuned.USE_CHECK_EXTENSION
            ), reduction, index == place, False,
        )
        line.nodes += context.nodes - nodes_before
        if context.aborted:
            break
        best = max(best, score)
        if score > alpha:
            alpha = score
            extend_pv(frame, move)
            line.score, line.depth, line.failed_high = score, context.root_depth, score >= beta
            if score < beta or is_decisive(score):  # a cutoff leaves no line, so the last one stays
                line.length = frame.pv_length
                memcpy(line.moves, frame.pv, frame.pv_length * sizeof(MoveCode))
            promote(root, index, place)
            update_histories(context, frame, move, history_bonus(depth))
            if score >= beta:
                break
    return best


cdef void search_line(Context* context, Root* root, int place, int depth) noexcept nogil:
    """Aspiration: starts with a narrow window round the last score, and widens it on a miss."""
    cdef int window = tuned.ASPIRATION_WINDOW, alpha = -INFINITE, beta = INFINITE
    cdef int score = root.lines[place].score, shallower = 0
    if depth >= tuned.ASPIRATION_DEPTH and not is_decisive(score) and tuned.USE_ASPIRATION:
        alpha, beta = score - window, score + window
    while not context.aborted:
        score = search_root(context, root, place, alpha, beta, max(1, depth - shallower))
        window *= 2
        if score <= alpha:
            shallower = 0
            alpha = -INFINITE if is_decisive(score) else max(score - window, -<int>INFINITE)
        elif score >= beta:
            # A move that is better than expected needs less checking than one that is worse.
            shallower += shallower < tuned.RETRY_PLIES and not is_decisive(score)
            beta = INFINITE if is_decisive(score) else min(score + window, <int>INFINITE)
        else:
            return


cdef void reinstate(Root* root, const RootMove* line, int place) noexcept nogil:
    """Puts an earlier iteration's line back in its place."""
    cdef int index = place
    while root.lines[index].moves[0] != line.moves[0]:
        index += 1
    root.lines[index] = line[0]
    promote(root, index, place)


cdef void deepen(Context* context, Root* root, int depth, int line_count) noexcept nogil:
    """One iteration of iterative deepening."""
    cdef int place, better
    cdef RootMove before
    cdef Frame* frame = &context.frames[<int>LOOK_BACK]
    if frame.evaluation == NO_SCORE and not frame.in_check:
        frame.evaluation = evaluate_frame(context, frame)
    context.root_depth = depth
    for place in range(root.proven):
        root.lines[place].depth = depth
    for place in range(root.proven, min(line_count, root.count)):
        before = root.lines[place]
        search_line(context, root, place, depth)
        if context.aborted:
            # Being mated is proved only by trying every move: one not reached may hold out longer.
            if root.lines[place].score <= -DECISIVE:
                reinstate(root, &before, place)
            return
        better = place
        while better > root.proven and root.lines[better - 1].score < root.lines[place].score:
            better -= 1
        promote(root, place, better)


cdef bint python_has_enough(Context* context, PyObject* is_enough, int depth) noexcept with gil:
    try:
        return (<object>is_enough)(depth)
    except BaseException as error:
        fail(context, error)
        return True


cdef void iterate(Context* context, Root* root, Plan plan) noexcept nogil:
    """Iterative deepening."""
    cdef int depth
    prove_mates(context, root, 1, plan.line_count, 0)  # however wild the first iteration may be
    for depth in range(plan.first_depth, plan.last_depth + 1):
        deepen(context, root, depth, plan.line_count)
        if context.aborted or context.nodes >= plan.enough_nodes:
            return
        follow_trend(root)
        look_for_mates(context, root, plan, depth)
        if plan.is_enough and python_has_enough(context, plan.is_enough, depth):
            return
