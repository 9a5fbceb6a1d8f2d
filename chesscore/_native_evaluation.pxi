# The search's evaluations, for users' own searches. Part of native.pyx.

cimport cython
from libc.stdint cimport int16_t, uint64_t, uintptr_t
from libc.stdlib cimport calloc, free

from chesscore._machine.intrinsics cimport load_relaxed
from chesscore.search._classical cimport evaluator as classical
from chesscore.search._classical.evaluator cimport Evaluator, Model, Pair, PawnEntry
from chesscore.search._endings.knowledge cimport with_endgame_knowledge
from chesscore.search._network.layers cimport (
    MAX_WIDTH,
    Kernel,
    Layers,
    Net,
    Refresh,
    changes,
    refresh_count,
)

from chesscore.search._door import native_form, resolve

cdef extern from "pythread.h" nogil:
    unsigned long PyThread_get_thread_ident() noexcept
    bint replace "__sync_bool_compare_and_swap"(uint64_t* at, uint64_t old, uint64_t new) noexcept

cdef enum:
    CACHE_LINE = 64
    PLIES = 16
    THREADS = 256  # any more get no Memory

cdef struct Seen:
    _bitboard.Position position  # at first an empty board
    int16_t* accumulator

# One thread's. A position's sums follow from those of a similar one at a fraction of the cost.
cdef struct Memory:
    Seen seen[PLIES]  # a network's last position at each ply; weights use only the first
    const Seen* latest
    Pair placement
    Pair shares[64]  # of the placement, by square
    void* cache  # of pawn structures, or the network's refresh cache

cdef struct Shared:
    const Model* model  # NULL for a network
    const Net* net
    const Kernel* kernel
    uint64_t threads[THREADS]  # each claims a place once, so that no call needs a lock
    Memory* memories[THREADS]


@cython.final
cdef class Evaluation:
    """An evaluation for compiled code: anything that :func:`chesscore.search.evaluate` takes."""

    def __cinit__(self, weights=None):
        self._chosen = resolve(weights)
        self._owner = owner = native_form(self._chosen)
        cdef Shared* shared = <Shared*>calloc(1, sizeof(Shared))
        if not shared:
            raise MemoryError("no memory for an evaluation")
        self._shared = shared
        if isinstance(owner, Evaluator):
            shared.model = &(<Evaluator>owner).model
        else:
            shared.net, shared.kernel = &(<Layers?>owner).net, (<Layers>owner).kernel

    def __dealloc__(self):
        cdef int place
        for place in range(THREADS if self._shared else 0):
            free((<Shared*>self._shared).memories[place])
        free(self._shared)

    def __reduce__(self):
        return Evaluation, (self._chosen,)


cdef Memory* new_memory(const Shared* shared) noexcept nogil:
    cdef size_t cache_size = classical.PAWN_CACHE_SIZE * sizeof(PawnEntry), values = 0
    cdef int ply
    if shared.net:
        cache_size = refresh_count(&shared.net.shape) * sizeof(Refresh)
        values = 2 * shared.net.shape.width
    cdef Memory* memory = <Memory*>calloc(
        1, sizeof(Memory) + CACHE_LINE + cache_size + PLIES * values * sizeof(int16_t)
    )
    if not memory:
        return NULL
    memory.latest = memory.seen
    memory.cache = <char*>(memory + 1) + -<uintptr_t>(memory + 1) % CACHE_LINE
    for ply in range(PLIES):
        memory.seen[ply].accumulator = <int16_t*>(<char*>memory.cache + cache_size) + ply * values
    return memory


cdef inline Memory* own_memory(Shared* shared) noexcept nogil:
    """NULL if there is none to be had."""
    cdef uint64_t thread = PyThread_get_thread_ident(), holder
    cdef int place
    for place in range(THREADS):
        holder = load_relaxed(&shared.threads[place])
        if holder == thread:
            return shared.memories[place]
        if not holder and replace(&shared.threads[place], 0, thread):
            shared.memories[place] = new_memory(shared)
            return shared.memories[place]
    return NULL


cdef inline int weigh(
    const Model* model, Memory* memory, const _bitboard.Position* position
) noexcept nogil:
    cdef _bitboard.Position* last = &memory.seen[0].position
    cdef uint64_t changed = changes(last, position)
    cdef int piece, color, square
    while changed:
        square = _bits.pop_lowest(&changed)
        color = _bits.contains(position.colors[1], square)
        piece = _bitboard.piece_on(position, square)
        memory.placement += model.placement[color][piece][square] - memory.shares[square]
        memory.shares[square] = model.placement[color][piece][square]
    last[0] = position[0]
    return classical.evaluate(model, position, memory.placement, <PawnEntry*>memory.cache)


cdef inline int distance(const Seen* seen, const _bitboard.Position* position) noexcept nogil:
    return popcount(_bitboard.occupancy(&seen.position) ^ _bitboard.occupancy(position))


cdef inline bint advance(
    const Shared* shared, const Seen* base, const _bitboard.Position* position, int16_t* accumulator
) noexcept nogil:
    """The kernel's quick way, if the difference is one plain move that is not a king's."""
    cdef const _bitboard.Position* earlier = &base.position
    cdef uint64_t changed = changes(earlier, position)
    cdef uint64_t left = changed & earlier.colors[position.turn ^ 1]
    cdef uint64_t arrived = changed & position.colors[position.turn ^ 1]
    if popcount(changed) != 2 or popcount(left) != 1 or arrived != changed ^ left:
        return False
    cdef int origin = _bits.lowest(left), target = _bits.lowest(arrived)
    cdef int piece = _bitboard.piece_on(earlier, origin)
    if piece == KING or not arrived & position.pieces[piece] or left & position.pieces[0]:
        return False
    shared.kernel.advance(
        shared.net, position, _bits.move_code(origin, target, _bits.PLAIN), piece,
        _bitboard.piece_on(earlier, target), base.accumulator, accumulator,
    )
    return True


cdef inline int consult_network(
    const Shared* shared, Memory* memory, const _bitboard.Position* position
) noexcept nogil:
    cdef size_t ply = 2 * <size_t>position.fullmove_number - position.turn
    cdef Seen* seen = &memory.seen[ply % PLIES]
    cdef const Seen* base = &memory.seen[(ply - 1) % PLIES]  # in a search, most often the parent
    if distance(memory.latest, position) < distance(base, position):
        base = memory.latest
    cdef const _bitboard.Position* earlier = &base.position
    if not advance(shared, base, position, seen.accumulator):
        shared.kernel.update(
            shared.net, <Refresh*>memory.cache, earlier if _bitboard.occupancy(earlier) else NULL,
            base.accumulator, position, seen.accumulator,
        )
    seen.position, memory.latest = position[0], seen
    return with_endgame_knowledge(
        position, shared.kernel.output(shared.net, position, seen.accumulator)
    )


cdef int evaluate_afresh(const Shared* shared, const _bitboard.Position* position) noexcept nogil:
    cdef int16_t accumulator[2 * MAX_WIDTH]
    if shared.model:
        return classical.evaluate_afresh(shared.model, position)
    shared.kernel.update(shared.net, NULL, NULL, NULL, position, accumulator)
    return with_endgame_knowledge(position, shared.kernel.output(shared.net, position, accumulator))


cdef int evaluate(const Position* position, Evaluation evaluation) noexcept nogil:
    cdef Shared* shared = <Shared*>evaluation._shared
    cdef Memory* memory = own_memory(shared)
    if _bits.rarely(not memory):
        return evaluate_afresh(shared, &position.opaque)
    if shared.model:
        return weigh(shared.model, memory, &position.opaque)
    return consult_network(shared, memory, &position.opaque)
