# The tree of any variant, over its table of rules. Part of _walk.pyx.

from chesscore._bitboard cimport Position
from chesscore._bits cimport ALL_SQUARES, MoveCode
from chesscore._rules.table cimport MAX_VARIANT_MOVES, State, extra_key


cdef inline Lookup locate_variant(const Walk* walk, const State* state, int depth) noexcept nogil:
    cdef Position position = state.setup.position
    # The key has en passant only where standard chess would allow it.
    position.key ^= extra_key(walk.rules, state) + position.ep_square
    return locate(&walk.table, &position, depth)


cdef uint64_t count_variant(Walk* walk, const State* state, int depth) noexcept nogil:
    cdef MoveCode moves[MAX_VARIANT_MOVES]
    cdef bint hashed = walk.table.slots != NULL and depth >= 2
    cdef uint64_t total = 0
    cdef Lookup lookup
    cdef State child
    cdef int index
    if depth == 0:
        return 1
    if walk.rules.is_over(state) or load_relaxed(walk.state) != RUNNING:
        return 0
    if depth == 1 and walk.kernel:
        return walk.rules.count_legal(state)
    if hashed:
        lookup = locate_variant(walk, state, depth)
        total = probe(lookup)
        if total != NOT_FOUND:
            return total
    for index in range(walk.rules.list_legal(state, ALL_SQUARES, ALL_SQUARES, moves)):
        walk.rules.make(state, &child, moves[index])
        if depth == 2 and walk.kernel:
            total += 0 if walk.rules.is_over(&child) else walk.rules.count_legal(&child)
        else:
            total = add_counts(walk, total, count_variant(walk, &child, depth - 1))
    if hashed and load_relaxed(walk.state) == RUNNING:
        remember(lookup, total)
    return total
