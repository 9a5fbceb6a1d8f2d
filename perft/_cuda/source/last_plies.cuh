// The last three plies, where nearly all the time goes.
//
// A thread makes one listed move, and counts the replies to the quiet moves after it. Threads have
// different numbers of sharp moves, so a warp pools those, and deals them out one to a lane.

struct alignas(8) Listed { u32 parent, move; };

constexpr u32 ROOM = 48;  // sharp moves for each thread; one with more takes another pass

struct Pool {
    ulonglong2 positions[sizeof(Position) / 16][WARP];  // in quarters, so that banks do not clash
    u16 moves[WARP][ROOM + 2];
    u32 starts[WARP], parents[WARP];

    INLINE void put(int lane, const Position &p) {
        positions[0][lane] = {p.men[WHITE], p.men[BLACK]};
        positions[1][lane] = {p.pawns, p.knights};
        positions[2][lane] = {p.sliders[DIAGONAL], p.sliders[STRAIGHT]};
        positions[3][lane] = {p.kings[WHITE] | (u64)p.kings[BLACK] << 32,
                              p.rights | (u64)p.skipped << 32};
    }

    INLINE Position get(int lane) const {
        const ulonglong2 men = positions[0][lane], leapers = positions[1][lane];
        const ulonglong2 sliders = positions[2][lane], rest = positions[3][lane];
        return {{men.x, men.y}, leapers.x, leapers.y, {sliders.x, sliders.y},
                {(u32)rest.x, (u32)(rest.x >> 32)}, (u32)rest.y, (u32)(rest.y >> 32)};
    }

    INLINE int owner_of(u32 number) const {
        int lane = 0;
        EACH(i, 5) if (starts[lane + (16 >> i)] <= number) lane += 16 >> i;
        return lane;
    }
};

INLINE u32 sum_up_to(int lane, u32 value) {
    EACH(i, 5) {
        const u32 below = __shfl_up_sync(~0u, value, 1 << i);
        if (lane >= 1 << i) value += below;
    }
    return value;
}

KERNEL void __launch_bounds__(BLOCK, RESIDENT) count_last_plies(
    u64 size, const Listed *listed, const Position *parents, u64 *counts, u64 words
) {
    __shared__ Pool pools[BLOCK / WARP];
    Pool &pool = pools[threadIdx.x / WARP];
    const int lane = threadIdx.x % WARP;
    bool has_more = thread_index() < size;
    u32 parent = 0, leaves = 0;
    if (has_more) {
        const Listed mine = listed[thread_index()];
        pool.parents[lane] = parent = mine.parent;
        pool.put(lane, turned_over(after(parents[parent], mine.move)));
    }
    const auto settle = [&] { if (leaves) atomicAdd(counts + (u64)parent * words, (u64)leaves); };

    for (u32 done = 0; __any_sync(~0u, has_more); done += ROOM) {
        int sharps = 0;
        if (has_more) {
            const Position p = pool.get(lane);
            sharps = -done;
            const auto keep = [&](u32 move) {
                if ((u32)sharps < ROOM) pool.moves[lane][sharps] = move;
                sharps++;
            };
            QuietMoves<OneByOne<decltype(keep)>> quiet(p, {keep});
            list_moves(p, quiet);
            if (!done) leaves = quiet.replies();
        }
        has_more = sharps > (int)ROOM;
        const u32 kept = has_more ? ROOM : sharps, end = sum_up_to(lane, kept);
        pool.starts[lane] = end - kept;
        __syncwarp();
        const u32 pooled = __shfl_sync(~0u, end, WARP - 1);
        for (u32 number = lane; number < pooled; number += WARP) {
            const int owner = pool.owner_of(number);
            if (pool.parents[owner] != parent) settle(), parent = pool.parents[owner], leaves = 0;
            const u32 move = pool.moves[owner][number - pool.starts[owner]];
            leaves += count_moves(after(pool.get(owner), move), BLACK);
        }
        __syncwarp();
    }
    settle();
}
