# What one thread knows while it searches, and the steps that every kind of search shares.
# Part of worker.pyx.

cdef enum:
    MAX_PLY = 128
    MAX_SEARCH_DEPTH = 100
    LOOK_BACK = 4  # blank frames before the root, so that no node has to check its ply
    PAST_PLIES = 100  # the fifty-move rule ends any longer wait for a repetition
    POLL_NODES = 1024
    CORRECTION_KINDS = 4
    CORRECTION_BITS = 13

    MATE = 32000  # less one for each ply to the mate
    MATE_FOUND = MATE - 2 * MAX_PLY
    INFINITE = MATE + 1
    NO_SCORE = -32768

    # Techniques that can be switched off, to measure them or to search exhaustively.
    ASPIRATION = 1 << 0
    TABLE_CUTOFFS = 1 << 1
    SEE_ORDERING = 1 << 2
    KILLERS = 1 << 3
    HISTORY = 1 << 4
    CONTINUATION = 1 << 5
    NULL_MOVES = 1 << 6
    REDUCTIONS = 1 << 7
    FUTILITY = 1 << 8
    LATE_MOVE_PRUNING = 1 << 9
    SEE_PRUNING = 1 << 10
    CHECK_EXTENSION = 1 << 11
    SINGULAR_EXTENSION = 1 << 12
    CORRECTION = 1 << 13
    LOSSY = NULL_MOVES | REDUCTIONS | FUTILITY | LATE_MOVE_PRUNING | SEE_PRUNING

TECHNIQUES = {
    "aspiration windows": ASPIRATION,
    "table cutoffs": TABLE_CUTOFFS,
    "SEE ordering": SEE_ORDERING,
    "killers": KILLERS,
    "history": HISTORY,
    "continuation history": CONTINUATION,
    "null move": NULL_MOVES,
    "late-move reductions": REDUCTIONS,
    "futility": FUTILITY,
    "late-move pruning": LATE_MOVE_PRUNING,
    "SEE pruning": SEE_PRUNING,
    "check extension": CHECK_EXTENSION,
    "singular extension": SINGULAR_EXTENSION,
    "correction history": CORRECTION,
}

# Shared by the threads of one search, and by whoever may stop it.
cdef struct Signals:
    uint64_t stop
    uint64_t deadline  # on the clock of `now`
    uint64_t node_limit
    uint64_t nodes

cdef struct Frame:
    Position position
    Pair placement
    int ply
    int reversible  # how many earlier positions could repeat here
    int raw_evaluation
    int evaluation  # with its correction
    int piece  # that made `move`, as 7 * colour + type
    bint in_check
    bint may_not_pass
    bint has_sums  # whether the network's sums for this ply are this position's
    MoveCode move  # the one being searched from here
    MoveCode excluded
    MoveCode killers[2]
    int16_t* follow_ups  # the continuation history for replies to `move`
    int pv_length
    MoveCode pv[MAX_PLY + 1]
    MoveCode moves[MAX_MOVES]
    int scores[MAX_MOVES]

cdef struct Memory:  # what carries over from one search to the next
    int16_t quiets[2][64 * 64]
    int16_t captures[14 * 64][7]
    int16_t follow_ups[14 * 64][14 * 64]
    int16_t corrections[CORRECTION_KINDS][1 << CORRECTION_BITS][2]
    PawnEntry pawns[PAWN_CACHE_SIZE]

cdef struct Context:
    Signals* signals
    Table table
    uint64_t table_salt
    const Model* model
    const Net* net  # NULL without a network
    Kernel kernel
    Sums* sums  # by ply
    PyObject* worker
    bint calls_python
    bint watches_signals
    bint chess960
    bint aborted
    int techniques
    int root_depth
    int selective_depth
    uint64_t nodes
    uint64_t reported_nodes
    uint64_t next_poll
    uint64_t next_signal_check
    uint64_t keys[PAST_PLIES + MAX_PLY + 2]
    Frame frames[LOOK_BACK + MAX_PLY + 2]
    Memory memory


cdef inline uint64_t now() noexcept nogil:
    """Nanoseconds."""
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec * 1000000000ULL + time.tv_nsec


cdef inline bint uses(const Context* context, int technique) noexcept nogil:
    return context.techniques & technique != 0


cdef void fail(Context* context, object error) noexcept:
    (<Worker>context.worker).error = error
    store_relaxed(&context.signals.stop, True)
    context.aborted = True


cdef void check_for_interrupt(Context* context) noexcept with gil:
    with nogil:  # lets other threads run, if the evaluation is a builtin that never would
        pass
    try:
        PyErr_CheckSignals()
    except BaseException as error:
        fail(context, error)


cdef void poll(Context* context) noexcept nogil:
    cdef Signals* signals = context.signals
    cdef uint64_t fresh = context.nodes - context.reported_nodes, time = now()
    cdef uint64_t total = fetch_and_add(&signals.nodes, fresh) + fresh
    context.reported_nodes = context.nodes
    if context.watches_signals and time >= context.next_signal_check:
        context.next_signal_check = time + 50_000_000
        check_for_interrupt(context)
    if total >= signals.node_limit or time >= load_relaxed(&signals.deadline):
        store_relaxed(&signals.stop, True)
    if load_relaxed(&signals.stop):
        context.aborted = True
    else:
        context.next_poll = context.nodes + min(<uint64_t>POLL_NODES, signals.node_limit - total)


cdef inline bint must_stop(Context* context) noexcept nogil:
    if rarely(context.nodes >= context.next_poll):
        poll(context)
    return context.aborted


cdef int call_evaluation(Context* context, const Position* position) noexcept with gil:
    cdef Board board
    cdef double value
    context.next_poll = context.nodes  # a function may take any time
    try:
        board = Board.__new__(Board)  # the function's own, to change or keep as it likes
        board.setup.position = position[0]
        board.setup.castling_rights = position.castling
        board.is_chess960 = context.chess960
        result = (<Worker>context.worker).evaluation(board)
        try:
            value = result
        except TypeError:
            raise TypeError(f"evaluate returned {result!r}, not a number of centipawns") from None
        if value != value:
            raise ValueError("evaluate returned NaN, not a number of centipawns")
        return lround(max(-<double>MAX_EVALUATION, min(<double>MAX_EVALUATION, value)))
    except BaseException as error:
        fail(context, error)
        return 0


cdef inline void update_sums(Context* context, Frame* frame) noexcept nogil:
    """From the parent's, which `look_up_later` has seen to."""
    if not frame.has_sums:
        context.kernel.update(
            context.net, &frame[-1].position, &context.sums[frame.ply - 1], &frame.position,
            &context.sums[frame.ply],
        )
        frame.has_sums = True


cdef inline int consult_network(Context* context, const Frame* frame) noexcept nogil:
    return with_endgame_knowledge(
        &frame.position,
        context.kernel.output(context.net, &frame.position, &context.sums[frame.ply]),
    )


cdef inline int evaluate_frame(Context* context, const Frame* frame) noexcept nogil:
    if context.net:
        return consult_network(context, frame)
    if rarely(context.calls_python):
        return 0 if context.aborted else call_evaluation(context, &frame.position)
    return evaluate(context.model, &frame.position, frame.placement, context.memory.pawns)


cdef inline void enter(Context* context, Frame* frame, MoveCode move) noexcept nogil:
    """Makes a legal or null move into the next frame. Each one counts as a node."""
    cdef Frame* child = frame + 1
    cdef const Position* position = &frame.position
    frame.move = move
    if move == NULL_MOVE:
        make_null_move(position, &child.position)
        frame.piece, child.placement, child.reversible = 0, frame.placement, 0
    else:
        make_move(position, &child.position, move)
        if context.table.slots:
            prefetch(bucket_for(&context.table, child.position.key ^ context.table_salt))
        frame.piece = 7 * position.turn + piece_on(position, origin_of(move))
        if not context.net:
            child.placement = frame.placement + placement_change(context.model, position, move)
        child.reversible = frame.reversible + 1 if child.position.halfmove_clock else 0
    frame.follow_ups = context.memory.follow_ups[64 * frame.piece + target_of(move)]
    child.in_check = is_in_check(&child.position)
    child.pv_length, child.has_sums = 0, False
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
