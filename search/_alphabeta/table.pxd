# The transposition table, shared by all threads without locks.

from libc.stdint cimport int16_t, int8_t, uint64_t, uint8_t
from libc.string cimport memcpy

from chesscore._bits cimport NULL_MOVE, MoveCode
from chesscore._machine.intrinsics cimport load_relaxed, scaled, store_relaxed

cdef enum:
    BUCKET_SIZE = 4  # one cache line
    AGE_STEP = 4  # the age shares a byte with the bound

    # What a stored score says about the true one. 0 marks an empty slot.
    AT_MOST = 1
    AT_LEAST = 2
    EXACT = 3

cdef struct Entry:
    MoveCode move
    int16_t score
    int16_t evaluation
    int8_t depth
    uint8_t age_and_bound

# `seal` is the whole key XOR the data, so a slot that two threads wrote at once is a miss.
cdef struct Slot:
    uint64_t seal
    uint64_t data

cdef struct TranspositionTable:
    Slot* slots
    uint64_t bucket_count
    uint8_t age


cdef inline int bound_of(Entry entry) noexcept nogil:
    return entry.age_and_bound & EXACT


cdef inline int searches_ago(const TranspositionTable* table, Entry entry) noexcept nogil:
    return <uint8_t>(table.age - (entry.age_and_bound & ~EXACT)) // AGE_STEP


cdef inline Slot* bucket_for(const TranspositionTable* table, uint64_t key) noexcept nogil:
    return table.slots + BUCKET_SIZE * scaled(key, table.bucket_count)


cdef inline Entry opened(uint64_t data) noexcept nogil:
    cdef Entry entry
    memcpy(&entry, &data, sizeof(Entry))
    return entry


cdef inline Entry probe(const TranspositionTable* table, uint64_t key) noexcept nogil:
    """The position's entry, or all zeros."""
    cdef Slot* bucket = bucket_for(table, key)
    cdef uint64_t data
    cdef int index
    for index in range(BUCKET_SIZE):
        data = load_relaxed(&bucket[index].data)
        if load_relaxed(&bucket[index].seal) ^ data == key:
            return opened(data)
    return opened(0)


cdef inline void remember(
    const TranspositionTable* table, uint64_t key, Entry entry
) noexcept nogil:
    """Updates the position's slot, or replaces the shallowest and oldest in its bucket."""
    cdef Slot* bucket = bucket_for(table, key)
    cdef int index, chosen = 0, worth, least = 1000
    cdef uint64_t data
    cdef Entry old
    for index in range(BUCKET_SIZE):
        data = load_relaxed(&bucket[index].data)
        old = opened(data)
        if load_relaxed(&bucket[index].seal) ^ data == key:
            if bound_of(entry) != EXACT and entry.depth + 3 < old.depth:
                if not searches_ago(table, old):
                    return
            if entry.move == NULL_MOVE:
                entry.move = old.move
            chosen = index
            break
        worth = old.depth - 4 * searches_ago(table, old) if data else -1000
        if worth < least:
            chosen, least = index, worth
    entry.age_and_bound |= table.age
    memcpy(&data, &entry, sizeof(Entry))
    store_relaxed(&bucket[chosen].seal, key ^ data)
    store_relaxed(&bucket[chosen].data, data)
