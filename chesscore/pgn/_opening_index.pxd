from libc.stdint cimport uint64_t

from chesscore._bitboard cimport Position, occupancy
from chesscore._bits cimport popcount
from chesscore.pgn._reader.lexer cimport Text

cdef struct Named:
    Text eco
    Text name

# A hash table that is at most a quarter full, since most positions are not in it.
cdef struct NameTable:
    uint64_t* keys  # 0 in an empty slot
    Named* names
    uint64_t mask
    int fewest_men


cdef class OpeningIndex:
    cdef NameTable table
    cdef list texts


cdef inline bint is_past_openings(const NameTable* table, const Position* position) noexcept nogil:
    """Whether too few men are left for this position, or any after it, to have a name."""
    return popcount(occupancy(position)) < table.fewest_men


cdef inline uint64_t slot_for(const NameTable* table, uint64_t key) noexcept nogil:
    cdef uint64_t slot = key & table.mask
    while table.keys[slot] and table.keys[slot] != key:
        slot = slot + 1 & table.mask
    return slot


cdef inline const Named* name_of(const NameTable* table, const Position* position) noexcept nogil:
    """NULL if the position has none."""
    cdef uint64_t slot = slot_for(table, position.key)
    return &table.names[slot] if table.keys[slot] else NULL
