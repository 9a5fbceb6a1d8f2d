# The static value of a frame, by network, weights or a user's function. Part of worker.pyx.

from libc.math cimport copysign, fabs
from libc.stdint cimport int16_t

from chesscore._bitboard cimport Position
from chesscore._bits cimport KING, NULL_MOVE, PLAIN, kind_of, rarely
from chesscore._board.board cimport Board, board_at
from chesscore.search._classical.evaluator cimport MAX_EVALUATION, evaluate
from chesscore.search._compiled cimport raise_for_nan
from chesscore.search._endings.knowledge cimport with_endgame_knowledge


cdef double call_python(Context* context, const Position* position) noexcept with gil:
    cdef Board board
    try:
        board = board_at(position, context.chess960)  # the function's own, to change or keep
        result = (<Worker>context.worker).evaluation(board)
        try:
            return result
        except TypeError:
            raise TypeError(f"evaluate returned {result!r}, not a number of centipawns") from None
    except BaseException as error:
        fail(context, error)
        return 0


cdef void fail_for_nan(Context* context) noexcept with gil:
    try:
        raise_for_nan()
    except BaseException as error:
        fail(context, error)


cdef int call_function(Context* context, const Position* position) noexcept nogil:
    """A function may take any time, so the limits are looked at more often."""
    cdef double value
    if context.compiled:
        context.next_poll = min(context.next_poll, context.nodes + COMPILED_POLL_NODES)
        value = context.compiled(position, context.compiled_detail)
    else:
        context.next_poll = context.nodes
        value = call_python(context, position)
    if rarely(not fabs(value) < MAX_EVALUATION):
        if value == value:
            return <int>copysign(MAX_EVALUATION, value)
        fail_for_nan(context)
        return 0
    return <int>(value + copysign(0.5, value))


cdef inline int16_t* accumulator_at(const Context* context, int ply) noexcept nogil:
    return context.accumulators + 2 * context.net.shape.width * ply


cdef inline void update_accumulator(Context* context, Frame* frame) noexcept nogil:
    """From the parent's, which `prepare_and_look_up` has seen to."""
    cdef const Frame* parent = frame - 1
    cdef const int16_t* before = accumulator_at(context, frame.ply - 1)
    cdef int16_t* after = accumulator_at(context, frame.ply)
    cdef int piece = mover(parent, parent.move), captured = captured_by(parent, parent.move)
    if (kind_of(parent.move) == PLAIN) & (parent.move != NULL_MOVE) & (piece != KING):
        context.kernel.advance(
            context.net, &frame.position, parent.move, piece, captured, before, after
        )
    else:
        context.kernel.update(
            context.net, context.refresh_cache, &parent.position, before, &frame.position, after
        )


cdef inline int consult_network(Context* context, const Frame* frame) noexcept nogil:
    return with_endgame_knowledge(
        &frame.position,
        context.kernel.output(context.net, &frame.position, accumulator_at(context, frame.ply)),
    )


cdef inline int evaluate_frame(Context* context, const Frame* frame) noexcept nogil:
    if context.net:
        return consult_network(context, frame)
    if rarely(context.calls_function):
        return 0 if context.aborted else call_function(context, &frame.position)
    return evaluate(context.model, &frame.position, frame.placement, context.pawn_cache)
