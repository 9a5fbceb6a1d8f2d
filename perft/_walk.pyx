"""Walks the tree with the core's generator, and hands its last plies to a kernel."""

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_RawFree, PyMem_RawMalloc
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport uint64_t, uintptr_t

from chesscore._bitboard cimport MAX_MOVES, Position, checkers_of, count_moves, list_moves
from chesscore._bits cimport MoveCode, popcount
from chesscore._board.board cimport Board, load
from chesscore._machine.intrinsics cimport (
    add_overflows,
    fetch_and_add,
    keep,
    load_relaxed,
    prefetch,
    store_relaxed,
)
from chesscore._position cimport make_move
from chesscore._status cimport (
    INVALID_EP_SQUARE,
    MISSING_KING,
    OPPOSITE_CHECK,
    PAWNS_ON_BACKRANK,
    TOO_MANY_KINGS,
    status_of,
)
from chesscore.perft._kernel cimport KERNEL_DEPTH, KERNEL_POSITIONS, Kernel
from chesscore.perft._table cimport (
    BUCKET_SIZE,
    NOT_FOUND,
    CountTable,
    Lookup,
    Slot,
    locate,
    probe,
    remember,
)
from chesscore._rules.table cimport Rules, State

cdef enum:
    BATCH = KERNEL_POSITIONS  # children made at a time

    # A position with none of these, and no double check, is regular. So are all below it.
    IRREGULAR = (
        MISSING_KING | TOO_MANY_KINGS | PAWNS_ON_BACKRANK | INVALID_EP_SQUARE | OPPOSITE_CHECK
    )

    RUNNING = 0
    CANCELLED = 1
    OVERFLOWED = 2

cdef struct Walk:
    const Kernel* kernel  # NULL makes every leaf move instead
    const Rules* rules  # NULL for standard chess
    CountTable table
    uint64_t* state  # shared by all threads
    void* workspace  # this thread's own


cdef uint64_t make_every_move(const Position* position) noexcept nogil:
    cdef MoveCode moves[MAX_MOVES]
    cdef Position child
    cdef int count = list_moves(position, moves), index
    for index in range(count):
        make_move(position, &child, moves[index])
        keep(&child)
    return count


cdef inline bint is_regular(const Position* position) noexcept nogil:
    if status_of(position, position.castling) & IRREGULAR:
        return False
    return popcount(checkers_of(position, position.turn)) < 2


cdef inline uint64_t add_counts(Walk* walk, uint64_t total, uint64_t more) noexcept nogil:
    if add_overflows(total, more, &total):
        store_relaxed(walk.state, OVERFLOWED)
    return total


cdef uint64_t count_batch(
    Walk* walk, const Position* parent, const MoveCode* moves, int move_count, int depth,
    bint regular,
) noexcept nogil:
    """The leaves `depth` plies below each of up to BATCH moves, summed."""
    cdef Position children[BATCH]
    cdef Lookup lookups[BATCH]
    cdef uint64_t counts[BATCH]
    cdef uint64_t total = 0, known
    cdef bint hashed = walk.table.slots != NULL and depth >= 2
    cdef int index, unknown = 0 if hashed else move_count
    for index in range(move_count):
        make_move(parent, &children[index], moves[index])
        if hashed:
            lookups[index] = locate(&walk.table, &children[index], depth)
    # Back to back: a prefetch waits for its page to be looked up, and only neighbours overlap.
    for index in range(move_count if hashed else 0):
        prefetch(lookups[index].bucket)
    for index in range(move_count if hashed else 0):
        known = probe(lookups[index])
        total = add_counts(walk, total, known)
        children[unknown], lookups[unknown] = children[index], lookups[index]
        unknown += known == NOT_FOUND

    if depth == 2 and regular and walk.kernel:
        walk.kernel.count_each(walk.workspace, children, unknown, counts)
    else:
        for index in range(unknown):
            counts[index] = count_leaves(walk, &children[index], depth, regular)
    if load_relaxed(walk.state) != RUNNING:
        return 0
    for index in range(unknown):
        total = add_counts(walk, total, counts[index])
        if hashed:
            remember(lookups[index], counts[index])
    return total


cdef uint64_t count_leaves(
    Walk* walk, const Position* position, int depth, bint regular
) noexcept nogil:
    """The result means nothing once the walk has stopped running."""
    cdef MoveCode moves[MAX_MOVES]
    cdef uint64_t total = 0
    cdef int move_count, first
    if depth <= 1:
        if depth == 0:
            return 1
        return count_moves(position) if walk.kernel else make_every_move(position)
    if load_relaxed(walk.state) != RUNNING:
        return 0
    regular = regular or is_regular(position)
    # A table needs keys, which the kernel does not keep.
    if regular and walk.kernel and depth <= (2 if walk.table.slots else <int>KERNEL_DEPTH):
        return walk.kernel.count_all(walk.workspace, position, 1, depth, walk.state)
    move_count = list_moves(position, moves)
    for first from 0 <= first < move_count by BATCH:
        total = add_counts(walk, total, count_batch(
            walk, position, moves + first, min(<int>BATCH, move_count - first), depth - 1, regular
        ))
    return total


include "_variant_walk.pxi"


@cython.final
cdef class Counter:
    """Counts the leaves below each of some boards of one variant. Many threads may `work`.

    `kernel` is a kernel's entry point, or None to make every leaf move. `table` is zeroed,
    cache-aligned memory, or memory that only earlier Counters have used, or None.
    """

    cdef Walk walk
    cdef uint64_t state
    cdef Py_buffer table_memory
    cdef State* roots
    cdef uint64_t* totals
    cdef uint64_t root_count
    cdef uint64_t next_root
    cdef int depth

    def __cinit__(self, list boards not None, int depth, kernel, table):
        cdef Py_ssize_t index
        if not 0 <= depth <= 64:
            raise ValueError(f"depth {depth} is out of range")
        self.depth, self.walk.state = depth, &self.state
        if kernel is not None:
            self.walk.kernel = <Kernel*>PyCapsule_GetPointer(kernel, "chesscore.perft kernel")
        if table is not None:
            PyObject_GetBuffer(table, &self.table_memory, PyBUF_WRITABLE)
            self.walk.table.bucket_count = self.table_memory.len // (BUCKET_SIZE * sizeof(Slot))
        if self.walk.table.bucket_count:
            self.walk.table.slots = <Slot*>self.table_memory.buf
        self.roots = <State*>PyMem_Calloc(len(boards) + 1, sizeof(State))
        self.totals = <uint64_t*>PyMem_Calloc(len(boards) + 1, sizeof(uint64_t))
        if not self.roots or not self.totals:
            raise MemoryError()
        if boards:
            self.walk.rules = (<Board?>boards[0]).rules
        for index in range(len(boards)):
            load(<Board?>boards[index], &self.roots[index])
        self.root_count = len(boards)

    def __dealloc__(self):
        PyBuffer_Release(&self.table_memory)
        PyMem_Free(self.roots)
        PyMem_Free(self.totals)

    def work(self):
        """Takes boards until none is left."""
        cdef Walk walk = self.walk
        cdef void* memory = PyMem_RawMalloc(64 + (walk.kernel.workspace_size if walk.kernel else 0))
        cdef uint64_t index
        cdef const State* root
        if not memory:
            raise MemoryError()
        walk.workspace = <void*>(<uintptr_t>memory + 63 & ~<uintptr_t>63)
        with nogil:
            index = fetch_and_add(&self.next_root, 1)
            while index < self.root_count:
                root = &self.roots[index]
                self.totals[index] = (
                    count_variant(&walk, root, self.depth) if walk.rules
                    else count_leaves(&walk, &root.setup.position, self.depth, False)
                )
                index = fetch_and_add(&self.next_root, 1)
        PyMem_RawFree(memory)

    def stop(self):
        """Makes every `work` return soon."""
        store_relaxed(&self.state, CANCELLED)

    def share_done(self):
        """The share of the boards that have been started."""
        return min(1.0, load_relaxed(&self.next_root) / <double>(self.root_count + 1))

    def counts(self):
        """The count for each board, once every `work` has returned without a `stop`."""
        if self.state == OVERFLOWED:
            raise OverflowError("a subtree has more than 2**64 - 1 leaves, too many to count")
        return [self.totals[index] for index in range(self.root_count)]
