# The search's evaluations, for users' own searches. Part of native.pyx.

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport int16_t

from chesscore.search._classical cimport evaluator as classical
from chesscore.search._classical.evaluator cimport Evaluator, Model, Pair, PawnEntry
from chesscore.search._endings.knowledge cimport with_endgame_knowledge
from chesscore.search._network.layers cimport MAX_WIDTH, Kernel, Layers, Net, Refresh, refresh_count

from chesscore.search._door import native_form, resolve

cdef extern from * nogil:
    """
    #define try_to_take(lock) (!__atomic_test_and_set(lock, __ATOMIC_ACQUIRE))
    #define give_back(lock) __atomic_clear(lock, __ATOMIC_RELEASE)
    """
    bint try_to_take(char* lock) noexcept
    void give_back(char* lock) noexcept

# In a search each position is much like the last one, so its sums follow from that one's at a
# fraction of the cost. A thread that finds the lock taken works them out afresh instead of waiting.
cdef struct Memory:
    int16_t accumulators[2][2 * MAX_WIDTH]
    int latest  # of the two accumulators
    Pair placement
    Pair shares[64]  # of the placement, by square
    _bitboard.Position position  # the last one; at first an empty board
    const Model* model  # NULL for a network
    const Net* net
    const Kernel* kernel
    void* cache  # of pawn structures, or the network's refresh cache
    char lock


@cython.final
cdef class Evaluation:
    """An evaluation for compiled code: anything that :func:`chesscore.search.evaluate` takes."""

    def __cinit__(self, weights=None):
        cdef Memory* memory
        self._chosen = resolve(weights)
        self._owner = owner = native_form(self._chosen)
        if isinstance(owner, Evaluator):
            memory = allocate_for(self, classical.PAWN_CACHE_SIZE * sizeof(PawnEntry))
            memory.model = &(<Evaluator>owner).model
        else:
            size = refresh_count(&(<Layers?>owner).net.shape) * sizeof(Refresh)
            memory = allocate_for(self, size)
            memory.net, memory.kernel = &(<Layers>owner).net, (<Layers>owner).kernel

    def __dealloc__(self):
        PyMem_Free(self._memory)

    def __reduce__(self):
        return Evaluation, (self._chosen,)


cdef Memory* allocate_for(Evaluation evaluation, size_t cache_size) except NULL:
    cdef Memory* memory = <Memory*>PyMem_Calloc(1, sizeof(Memory) + cache_size)
    if not memory:
        raise MemoryError("no memory for an evaluation")
    evaluation._memory, memory.cache = memory, memory + 1
    return memory


cdef inline int weigh(Memory* memory, const _bitboard.Position* position) noexcept nogil:
    cdef uint64_t changed = position.colors[1] ^ memory.position.colors[1]
    cdef int piece, color, square
    for piece in range(PAWN, KING + 1):
        changed |= position.pieces[piece] ^ memory.position.pieces[piece]
    while changed:
        square = _bits.pop_lowest(&changed)
        color = _bits.contains(position.colors[1], square)
        piece = _bitboard.piece_on(position, square)
        memory.placement += memory.model.placement[color][piece][square] - memory.shares[square]
        memory.shares[square] = memory.model.placement[color][piece][square]
    return classical.evaluate(memory.model, position, memory.placement, <PawnEntry*>memory.cache)


cdef inline int consult_network(Memory* memory, const _bitboard.Position* position) noexcept nogil:
    cdef const int16_t* before = memory.accumulators[memory.latest]
    cdef int16_t* after = memory.accumulators[memory.latest ^ 1]
    cdef const _bitboard.Position* earlier = NULL
    if _bitboard.occupancy(&memory.position):
        earlier = &memory.position
    memory.kernel.update(memory.net, <Refresh*>memory.cache, earlier, before, position, after)
    memory.latest ^= 1
    return with_endgame_knowledge(position, memory.kernel.output(memory.net, position, after))


cdef int evaluate_afresh(const Memory* memory, const _bitboard.Position* position) noexcept nogil:
    cdef int16_t accumulator[2 * MAX_WIDTH]
    if memory.model:
        return classical.evaluate_afresh(memory.model, position)
    memory.kernel.update(memory.net, NULL, NULL, NULL, position, accumulator)
    return with_endgame_knowledge(position, memory.kernel.output(memory.net, position, accumulator))


cdef int evaluate(const Position* position, Evaluation evaluation) noexcept nogil:
    cdef Memory* memory = <Memory*>evaluation._memory
    cdef const _bitboard.Position* inner = &position.opaque
    if not try_to_take(&memory.lock):
        return evaluate_afresh(memory, inner)
    cdef int score = weigh(memory, inner) if memory.model else consult_network(memory, inner)
    memory.position = inner[0]
    give_back(&memory.lock)
    return score
