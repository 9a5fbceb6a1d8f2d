# Sharing the root between the ordinary search and the mate prover. Part of worker.pyx.

from libc.stdint cimport UINT64_MAX, uint64_t
from libc.string cimport memcpy

from chesscore._bits cimport NULL_MOVE, MoveCode
from chesscore._checks cimport is_check


cdef void accept_proof(Root* root, const Frame* frame, int index, int score) noexcept nogil:
    cdef RootMove* line = &root.lines[index]
    line.score, line.failed_high = score, False
    line.depth, line.length = max(1, line.depth), frame.pv_length
    memcpy(line.moves, frame.pv, frame.pv_length * sizeof(MoveCode))
    promote(root, index, root.proven)
    root.proven += 1


cdef void prove_mates(
    Context* context, Root* root, int longest, int line_count, uint64_t nodes
) noexcept nogil:
    """Brings the shortest mates to the front. After `nodes` it stops, and can be called again."""
    cdef Frame* frame = &context.frames[<int>LOOK_BACK]
    cdef uint64_t nodes_before = context.nodes
    cdef RootMove* line
    cdef int moves, index
    context.proof_deadline = context.nodes + nodes
    for moves in range(1, longest + 1):
        for index in range(root.proven, root.count):
            line = &root.lines[index]
            if line.no_mate_within != moves - 1 or root.proven >= line_count:
                continue
            if moves > 1 and proof_must_wait(context):
                break
            if moves == 1 and not is_check(&frame.position, &frame.checks, line.moves[0]):
                line.no_mate_within = 1
                continue
            enter(context, frame, line.moves[0])
            if is_mated_within(context, frame + 1, moves - 1):
                context.proof_deadline = UINT64_MAX
                trace_mate(context, frame, line.moves[0], moves)
                context.proof_deadline = nodes_before + nodes
                accept_proof(root, frame, index, MATE - 2 * moves + 1)
            elif moves == 1 or not proof_must_wait(context):
                line.no_mate_within = moves
    root.proof_nodes += context.nodes - nodes_before


cdef void prove_loss(Context* context, Root* root, int longest, uint64_t nodes) noexcept nogil:
    """Like `prove_mates`, for being mated: the longest defence becomes the best line."""
    cdef Frame* frame = &context.frames[<int>LOOK_BACK]
    cdef uint64_t nodes_before = context.nodes
    cdef int index = 0, moves = root.defended_for + 1
    cdef MoveCode answer
    context.proof_deadline = context.nodes + nodes
    while index < root.count and moves <= longest:
        enter(context, frame, root.lines[index].moves[0])
        if mating_move(context, frame + 1, moves) != NULL_MOVE:
            index += 1
        elif proof_must_wait(context):
            break
        else:
            root.defence, root.defended_for, moves = root.lines[index].moves[0], moves, moves + 1
    if index == root.count:
        index, context.proof_deadline = 0, UINT64_MAX
        while root.defended_for and root.lines[index].moves[0] != root.defence:
            index += 1
        enter(context, frame, root.lines[index].moves[0])
        answer = mating_move(context, frame + 1, moves)
        if answer != NULL_MOVE:
            trace_mate(context, frame + 1, answer, moves)
        extend_pv(frame, root.lines[index].moves[0])
        accept_proof(root, frame, index, 2 * moves - MATE)
    root.proof_nodes += context.nodes - nodes_before


cdef inline void look_for_mates(Context* context, Root* root, Plan plan, int depth) noexcept nogil:
    """Between iterations, with the nodes that proofs have earned."""
    cdef int score = root.lines[0].score, longest = min(plan.mate, (plan.last_depth + 1) // 2)
    cdef uint64_t earned = context.nodes - root.proof_nodes
    cdef int lead = 10 * abs(score) // tuned.PROOF_LEAD
    if not plan.mate:
        if depth < tuned.PROOF_DEPTH or not tuned.USE_MATE_PROOFS:
            return
        longest = min(tuned.PROOF_MOVES, (MATE - abs(score) + 1) // 2 - 1)
        earned = earned * max(tuned.PROOF_LEAST, min(tuned.PROOF_MOST, lead * lead)) // 100
    elif plan.mate > tuned.PROOF_REACH:
        earned = earned * tuned.PROOF_BEYOND_REACH // 100
    if earned <= root.proof_nodes:
        return
    if score <= -tuned.PROOF_DEFICIT and not plan.mate and plan.line_count == 1:
        prove_loss(context, root, longest, earned - root.proof_nodes)
    else:
        prove_mates(context, root, longest, plan.line_count, earned - root.proof_nodes)
