# The table of subtree counts, shared by all threads without locks.

from libc.stdint cimport uint64_t

from chesscore._bitboard cimport Position, diagonal_sliders, straight_sliders
from chesscore._machine.intrinsics cimport load_relaxed, scaled, store_relaxed

cdef enum:
    BUCKET_SIZE = 4  # one cache line
    NOT_FOUND = 0  # a subtree with no leaves is simply counted again

# `seal` is the check value XOR the count. If two threads' writes interleave, the words no longer
# fit together and the slot is a miss.
cdef struct Slot:
    uint64_t seal
    uint64_t count

cdef struct CountTable:
    Slot* slots  # NULL for no table
    uint64_t bucket_count

cdef struct Lookup:
    Slot* bucket
    uint64_t check


cdef inline Lookup locate(
    const CountTable* table, const Position* position, int depth
) noexcept nogil:
    """The check value is the Zobrist key. The bucket comes from a separate hash, so that sharing
    a bucket says nothing about the key and all of its 64 bits tell positions apart."""
    cdef uint64_t salt = 0x9E3779B97F4A7C15ULL * <uint64_t>(depth + 1)
    cdef uint64_t mixed = (position.colors[0] ^ salt) * 0xBF58476D1CE4E5B9ULL
    mixed = (mixed ^ mixed >> 32 ^ position.colors[1]) * 0x94D049BB133111EBULL
    mixed = (mixed ^ mixed >> 32 ^ diagonal_sliders(position)) * 0xBF58476D1CE4E5B9ULL
    mixed = (mixed ^ mixed >> 32 ^ straight_sliders(position)) * 0x94D049BB133111EBULL
    mixed = (mixed ^ mixed >> 32 ^ position.pieces[1]) * 0xBF58476D1CE4E5B9ULL
    cdef Lookup lookup
    lookup.bucket = table.slots + BUCKET_SIZE * scaled(mixed, table.bucket_count)
    lookup.check = position.key ^ salt
    return lookup


cdef inline uint64_t probe(Lookup lookup) noexcept nogil:
    cdef uint64_t found = NOT_FOUND, count, seal
    cdef int index
    for index in range(BUCKET_SIZE):
        count = load_relaxed(&lookup.bucket[index].count)
        # OR, to avoid a branch; two threads may both have stored the position, with one count.
        seal = load_relaxed(&lookup.bucket[index].seal)
        found |= count & -<uint64_t>(seal ^ count == lookup.check)
    return found


cdef inline void remember(Lookup lookup, uint64_t count) noexcept nogil:
    """Replaces the bucket's smallest count, which is the cheapest to find again."""
    cdef Slot* victim = lookup.bucket
    cdef uint64_t smallest = load_relaxed(&victim.count), other
    cdef int index
    for index in range(1, BUCKET_SIZE):
        other = load_relaxed(&lookup.bucket[index].count)
        victim = lookup.bucket + index if other < smallest else victim
        smallest = min(smallest, other)
    store_relaxed(&victim.seal, lookup.check ^ count)
    store_relaxed(&victim.count, count)
