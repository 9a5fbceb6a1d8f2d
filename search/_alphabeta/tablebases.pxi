# Looking positions up during the search. Part of worker.pyx.

from chesscore._bitboard cimport Position, occupancy
from chesscore._bits cimport popcount, rarely
from chesscore.syzygy._probing cimport FAILED, WIN, Failure, probe_wdl


cdef void report_damage(
    Context* context, const Failure* failure, const Position* position
) noexcept with gil:
    try:
        raise (<Worker>context.worker).tables.error_for(failure, position)
    except BaseException as error:
        fail(context, error)


cdef int consult_tablebase(Context* context, const Frame* frame) noexcept nogil:
    cdef Failure failure
    cdef int wdl = probe_wdl(context.library, &frame.position, &failure)
    context.next_poll = context.nodes  # it may have waited for a disk, so look at the time
    if wdl == FAILED:
        if failure.damaged:
            report_damage(context, &failure, &frame.position)
        return NO_SCORE
    context.tablebase_hits += 1
    if not wdl or abs(wdl) < WIN and context.fifty_move_rule:
        return wdl  # a cursed win is still the better draw
    return TABLEBASE_WIN - frame.ply if wdl > 0 else frame.ply - TABLEBASE_WIN


cdef inline int tablebase_score(Context* context, const Frame* frame, int depth) noexcept nogil:
    """NO_SCORE if it is not known. A table's result only holds while the half-move clock is 0."""
    cdef int men = popcount(occupancy(&frame.position))
    if rarely(men <= context.tablebase_men) and not frame.position.halfmove_clock:
        if men < context.tablebase_men or depth >= context.tablebase_depth:
            return consult_tablebase(context, frame)
    return NO_SCORE
