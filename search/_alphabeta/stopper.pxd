from libc.stdint cimport uint64_t

from chesscore._machine.clock cimport now
from chesscore._machine.intrinsics cimport load_relaxed

# Shared by the threads of one search, and by whoever may stop it.
cdef struct Signals:
    uint64_t stop
    uint64_t deadline  # on the clock of `now`
    uint64_t node_limit
    uint64_t nodes


cdef class Stopper:
    cdef Signals signals


cdef inline bint is_due(const Signals* signals) noexcept nogil:
    return load_relaxed(&signals.stop) or now() >= load_relaxed(&signals.deadline)
