// Bitboards, and the attacks of whole sets.

typedef unsigned long long u64;
typedef unsigned int u32;
typedef unsigned short u16;

#define INLINE __device__ __forceinline__
#define KERNEL extern "C" __global__
#define EACH(i, n) _Pragma("unroll") for (int i = 0; i < n; i++)
#define EACH_SQUARE(square, set) \
    for (u64 left = set; left;) \
        if (const u32 square = highest(left); left ^= bit(square), true)

constexpr u64 FILE_A = 0x0101010101010101, FILE_H = FILE_A << 7;
constexpr u64 RANK_1 = 0xff, RANK_8 = RANK_1 << 56, ALL = ~0ULL;
constexpr int WARP = 32;
enum { WHITE, BLACK };
enum { DIAGONAL, STRAIGHT };

INLINE u32 thread_index() { return blockIdx.x * BLOCK + threadIdx.x; }
INLINE u64 bit(int square) { return 1ULL << square; }
INLINE u32 tally(u64 set) { return __popcll(set); }
INLINE bool several(u64 set) { return set & (set - 1); }
INLINE u32 highest_in_half(u32 half) {
#ifdef __CUDA_ARCH__
    asm("bfind.u32 %0, %0;" : "+r"(half));  // the compiler does not cancel __clz's subtraction
    return half;
#else
    return 31 - __builtin_clz(half);
#endif
}
INLINE u32 highest(u64 set) {
    const u32 upper = set >> 32;
    u32 square = highest_in_half(upper ? upper : (u32)set);
    if (upper) square += 32;
    return square;
}
INLINE u32 flip_half(u32 half) { return __byte_perm(half, 0, 0x0123); }
INLINE u64 flip(u64 set) { return (u64)flip_half(set) << 32 | flip_half(set >> 32); }

INLINE int forward(int side) { return side == WHITE ? 8 : -8; }
INLINE u64 on_rank(int side, int rank, u64 files) {
    return files << 8 * (side == WHITE ? rank : 7 - rank);
}
INLINE u32 home_files(int side, u64 set) { return side == WHITE ? set & 0xff : set >> 56; }

// A slider's four directions. Neighbouring numbers are opposite.
INLINE int step_of(int kind, int way) {
    return (kind == DIAGONAL ? (way < 2 ? 9 : 7) : (way < 2 ? 8 : 1)) * (way & 1 ? -1 : 1);
}
INLINE u64 shift(u64 set, int step) { return step > 0 ? set << step : set >> -step; }
INLINE u64 stepped(u64 set, int step) {
    return shift(set, step) & ((step & 7) == 1 ? ~FILE_A : (step & 7) == 7 ? ~FILE_H : ALL);
}

// What a set sees in one direction, up to and including the first man: a Kogge-Stone fill.
INLINE u64 fill(u64 from, u64 empty, int step) {
    const int up = step > 0 ? step : -step;
    const u64 one = up == 8 ? empty : empty & ~(FILE_A | FILE_H), two = one & one << up;
    const u64 four = two & two << 2 * up;
    from |= one & shift(from, step);
    from |= (step > 0 ? two : two >> up) & shift(from, 2 * step);
    from |= (step > 0 ? four : four >> 3 * up) & shift(from, 4 * step);
    return stepped(from, step);
}

INLINE u64 knight_jumps(u64 set) {
    const u64 one = stepped(set, 1) | stepped(set, -1);
    const u64 two = (set << 2 & ~(FILE_A * 0x03)) | (set >> 2 & ~(FILE_A * 0xc0));
    return one << 16 | one >> 16 | two << 8 | two >> 8;
}

INLINE u64 beside(u64 set) { return stepped(set, 1) | stepped(set, -1); }
INLINE u64 king_steps(u64 set) {
    const u64 row = beside(set) | set;
    return beside(set) | row << 8 | row >> 8;
}

INLINE u64 pawn_attacks(u64 pawns, int side) {
    return stepped(pawns, forward(side) - 1) | stepped(pawns, forward(side) + 1);
}
