# Noticing that a search must stop: limits, signals and exceptions. Part of worker.pyx.

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t

from chesscore._bits cimport rarely
from chesscore._machine.clock cimport now
from chesscore._machine.intrinsics cimport fetch_and_add, load_relaxed, store_relaxed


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
