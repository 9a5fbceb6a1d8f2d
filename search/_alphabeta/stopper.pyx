"""What ends a search, on all of its threads."""

cimport cython
from libc.stdint cimport UINT64_MAX, uint64_t

from chesscore._machine.clock cimport now
from chesscore._machine.intrinsics cimport load_relaxed, store_relaxed


@cython.final
cdef class Stopper:
    """Ends one search: on request, at a deadline, or after a number of nodes."""

    def __cinit__(self, node_limit=None):
        self.signals.deadline = UINT64_MAX
        self.signals.node_limit = UINT64_MAX if node_limit is None else min(node_limit, UINT64_MAX)

    def stop(self):
        store_relaxed(&self.signals.stop, True)

    @property
    def stopped(self):
        return load_relaxed(&self.signals.stop) != 0

    @property
    def is_due(self):
        """Whether it has stopped, or will as soon as a thread looks at the time."""
        return is_due(&self.signals)

    def stop_at(self, uint64_t nodes):
        """Lowers the node limit. Only for a search that has not begun."""
        self.signals.node_limit = min(nodes, self.signals.node_limit)

    def stop_after(self, double seconds):
        """Sets the deadline, unless there is an earlier one."""
        cdef uint64_t deadline = now() + <uint64_t>(1e9 * max(0.0, min(seconds, 1e9)))
        store_relaxed(&self.signals.deadline, min(deadline, self.signals.deadline))
