// The plies above the last three: listing moves, making children, and adding up their counts.
//
// A count has `words` words, the lowest first: enough that it cannot overflow.

// `*length` is how many there are, even if that is more than `room`.
KERNEL void list_all(
    u64 size, u64 first, const Position *parents, Listed *listed, u64 room, u64 *length
) {
    if (thread_index() >= size) return;
    const u32 parent = first + thread_index();
    const Position p = parents[parent];
    const u64 moves = count_moves(p, WHITE), start = atomicAdd(length, moves);
    if (start + moves > room) return;
    listed += start;
    const auto write = [&](u32 move) { *listed++ = {parent, move}; };
    OneByOne<decltype(write)> lister = {write};
    list_moves(p, lister);
}

KERNEL void count_one_ply(u64 size, const Position *positions, u64 *counts, u64 words) {
    const u64 index = thread_index();
    if (index < size) counts[index * words] = count_moves(positions[index], WHITE);
}

INLINE void add_word(u64 *count, u64 value) {
    while (value) value = atomicAdd(count++, value) + value < value;
}

// The table of transpositions. A key is 63 bits of hash and PENDING, or 0 in a free slot. A slot is
// pending from when a child claims it until its count is known, and is not replaced meanwhile.
struct alignas(16) Slot { u64 key, count; };
constexpr int BUCKET = 4;
constexpr u64 PENDING = 1, NO_SLOT = ALL;
constexpr u64 TOO_LARGE = 1ULL << 63;  // such a count is not kept: the rest is its child's number

struct alignas(16) Link { u64 slot, parent; };
enum Finding { NEW, REPEATED, KNOWN };

INLINE u64 hash_of(const Position &p, u64 hash) {
    const u64 state = p.kings[WHITE] << 8 | p.kings[BLACK] << 16 | p.rights | (u64)p.skipped << 32;
    const u64 fields[] = {p.men[WHITE], p.men[BLACK], p.pawns, p.knights,
                          p.sliders[DIAGONAL], p.sliders[STRAIGHT], state};
    EACH(i, 7) {
        hash ^= fields[i];
        EACH(round, 2) hash = (hash ^ hash >> 31) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    return hash;
}

// `found` is the count if it is KNOWN, and otherwise the slot. No count is written in this launch,
// so one that is read beside its key belongs to it.
INLINE Finding claim(Slot *table, u64 buckets, const Position &p, u32 depth, u64 &found) {
    const u64 first = __umul64hi(hash_of(p, depth * 0x243f6a8885a308d3), buckets) * BUCKET;
    const u64 key = hash_of(p, depth * 0xb7e151628aed2a6b) | PENDING;
    Slot slots[BUCKET];
    EACH(i, BUCKET) slots[i] = table[first + i];
    while (true) {
        u64 least = ALL, expected = 0;
        found = NO_SLOT;
        EACH(i, BUCKET) {
            if (slots[i].key == key) return found = first + i, REPEATED;
            if (slots[i].key && slots[i].key == key - PENDING) return found = slots[i].count, KNOWN;
            const u64 worth = slots[i].key ? slots[i].count + 1 : 0;
            if (!(slots[i].key & PENDING) && worth < least)
                least = worth, found = first + i, expected = slots[i].key;
        }
        if (found == NO_SLOT) return NEW;
        const u64 held = atomicCAS(&table[found].key, expected, key);
        if (held == expected) return NEW;
        EACH(i, BUCKET) if (first + i == found) slots[i].key = held;
    }
}

// New children's links fill `links` from its start, and repeated ones' from its end. `lengths`
// counts the two.
KERNEL void make_children(
    u64 size, const Listed *listed, const Position *parents, u64 *counts, u64 words,
    Position *children, Link *links, u64 *lengths, Slot *table, u64 buckets, u64 depth
) {
    if (thread_index() >= size) return;
    const Listed mine = listed[thread_index()];
    const Position child = turned_over(after(parents[mine.parent], mine.move));
    u64 found = NO_SLOT;
    const Finding finding = buckets ? claim(table, buckets, child, depth, found) : NEW;
    if (finding == KNOWN) {
        add_word(counts + (u64)mine.parent * words, found);
    } else if (finding == REPEATED) {
        links[size - 1 - atomicAdd(lengths + 1, 1ULL)] = {found, mine.parent};
    } else {
        const u64 number = atomicAdd(lengths, 1ULL);
        children[number] = child;
        links[number] = {found, mine.parent};
    }
}

KERNEL void add_children(
    u64 size, const Link *links, const u64 *child_counts, u64 *counts, u64 words, Slot *table
) {
    const u64 number = thread_index();
    if (number >= size) return;
    const Link link = links[number];
    const u64 *count = child_counts + number * words;
    bool fits = count[0] < TOO_LARGE;
    for (u32 i = 0; i < words; i++) {
        add_word(counts + link.parent * words + i, count[i]);
        fits &= !i || !count[i];
    }
    if (link.slot == NO_SLOT) return;
    Slot &slot = table[link.slot];
    slot = fits ? Slot{slot.key - PENDING, count[0]} : Slot{0, TOO_LARGE | number};
}

KERNEL void add_repeats(
    u64 size, const Link *links, const u64 *child_counts, u64 *counts, u64 words, const Slot *table
) {
    if (thread_index() >= size) return;
    const Link link = links[thread_index()];
    const u64 count = table[link.slot].count;
    u64 *total = counts + link.parent * words;
    if (count < TOO_LARGE) return add_word(total, count);
    child_counts += (count - TOO_LARGE) * words;
    for (u32 i = 0; i < words; i++) add_word(total + i, child_counts[i]);
}
