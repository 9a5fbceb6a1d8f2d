// Attack tables, which `fill_tables` writes once.
// The sliders' are magic bitboards. They are sparse, but only entries in use take up the cache.

constexpr int INDEX_BITS = 13;

// `axis` is the first of its two lines: the rising diagonal, or the file.
struct alignas(16) Slider { u64 blockers, multiplier, axis, run_multiplier; };

// For each square of a slider's moves, how many of its moves lie beyond, in three binary digits.
struct alignas(32) Beyond { u64 digits[3]; };

struct alignas(16) Surroundings {
    u64 ring, jumps;
    u64 lines[2];          // a slider's attacks on an empty board
    u64 pawn_attacks[2];
};

// Where a piece must stand to attack a king's ring, or with [1] the squares that it castles over.
struct alignas(32) Approaches { u64 sliders[2], knights; };

// A byte of files for each wing: the rooks whose way is clear, and the squares of the king's walk.
struct alignas(4) Castling { u16 rooks, walks; };

__device__ Slider SLIDERS[2][64];
__device__ u64 ATTACKS[2][64 << INDEX_BITS];
__device__ Beyond BEYOND[2][64 << INDEX_BITS];
__device__ Surroundings AROUND[64];
__device__ Approaches APPROACHES[2][64];
__device__ u64 BETWEEN[64][64];
__device__ Castling CASTLINGS[8][256];  // by the king's file and the men on its rank

INLINE u32 place_of(u32 square, u64 key, u64 multiplier) {
    return __funnelshift_l(key * multiplier >> 32, square, INDEX_BITS);
}

INLINE u64 attacks(int kind, u32 square, u64 occupied) {
    const Slider &slider = SLIDERS[kind][square];
    return ATTACKS[kind][place_of(square, occupied & slider.blockers, slider.multiplier)];
}

INLINE Beyond beyond(int kind, u32 square, u64 moves) {
    return BEYOND[kind][place_of(square, moves, SLIDERS[kind][square].run_multiplier)];
}

INLINE u64 slide(int kind, u64 from, u64 empty) {
    u64 seen = 0;
    EACH(way, 4) seen |= fill(from, empty, step_of(kind, way));
    return seen;
}

INLINE u32 files_from(int one, int other) {
    return one < other ? (2 << other) - (1 << one) : (2 << one) - (1 << other);
}

INLINE Castling castling_with(int king, u32 occupied) {
    u32 rooks = 0;
    for (int rook = 0; rook < 8; rook++) {
        const int wing = rook > king;
        const u32 path = files_from(king, wing ? 6 : 2) | files_from(rook, wing ? 5 : 3);
        if (!(path & occupied & ~(1 << king | 1 << rook))) rooks |= 1 << rook << 8 * wing;
    }
    return {(u16)rooks, (u16)(files_from(king, 2) | files_from(king, 6) << 8)};
}

INLINE void fill_square(int square) {
    const u64 here = bit(square), ring = king_steps(here);
    AROUND[square] = {ring, knight_jumps(here),
                      {slide(DIAGONAL, here, ALL), slide(STRAIGHT, here, ALL)},
                      {pawn_attacks(here, WHITE), pawn_attacks(here, BLACK)}};
    const u64 walks = (u64)(files_from(square & 7, 2) | files_from(square & 7, 6)) << (square & 56);
    for (int castling = 0; castling < 2; castling++) {
        const u64 zone = here | ring | (castling ? walks : 0);
        APPROACHES[castling][square] = {
            {slide(DIAGONAL, zone, ALL), slide(STRAIGHT, zone, ALL)}, knight_jumps(zone)};
    }
}

// A thread for each kind of slider, square, and set of men on its lines.
KERNEL void fill_tables(u64) {
    const u32 index = thread_index(), number = index & 4095;
    const int square = index >> 12 & 63, kind = index >> 18;
    u64 blockers = 0, occupied = 0, moves = 0, axis = 0;
    Beyond counts = {};
    bool is_run = true;
    _Pragma("unroll 1") for (int way = 0; way < 4; way++) {
        const int step = step_of(kind, way), length = number >> 3 * way & 7;
        const u64 ray = fill(bit(square), ALL, step);
        blockers |= ray & stepped(ray, -step);
        if (way < 2) axis |= ray;
        is_run &= length <= (int)tally(ray);
        u64 at = bit(square), passed = 0;
        for (int left = length; left-- && (at = stepped(at, step)); passed |= at) {
            EACH(digit, 3) counts.digits[digit] |= left >> digit & 1 ? at : 0;
            if (!left && number == (u32)length << 3 * way) BETWEEN[square][highest(at)] = passed;
        }
        moves |= passed;
    }
    const u64 run_multiplier = RUN_MULTIPLIERS[64 * kind + square];
    if (is_run) BEYOND[kind][place_of(square, moves, run_multiplier)] = counts;

    u32 digits = number;
    EACH_SQUARE(blocker, blockers) occupied |= (u64)(digits & 1) << blocker, digits >>= 1;
    const u64 multiplier = BLOCKER_MULTIPLIERS[64 * kind + square];
    const u32 place = place_of(square, occupied, multiplier);
    if (!digits) ATTACKS[kind][place] = slide(kind, bit(square), ~occupied);
    if (!number) SLIDERS[kind][square] = {blockers, multiplier, axis, run_multiplier};
    if (index < 64) fill_square(index);
    if (index < 8 * 256)
        CASTLINGS[index >> 8][index & 255] = castling_with(index >> 8, index & 255);
}
