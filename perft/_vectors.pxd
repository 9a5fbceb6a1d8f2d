# The vector type and the few operations that C's operators do not give. Cython is told that
# `lanes` is an integer, so &, |, ^, +, - and shifts compile to vector instructions at any width.

from libc.stdint cimport uint64_t

cdef extern from * nogil:
    """
    #include <stdint.h>
    #include <string.h>

    #ifndef LANE_COUNT
    #define LANE_COUNT 1
    #endif

    #if LANE_COUNT == 1  /* no vectors */
    typedef uint64_t lanes;
    typedef uint8_t lane_name;
    #define HAS_LEADING_ZEROS 1
    #define LANE_NUMBERS 0
    #define lanes_name(lane) 0
    #define lanes_load_names(from) 0
    #define lanes_number(names) 0
    #define lanes_pick(x, names) (x)
    #define lanes_zero(x) (-(lanes)((x) == 0))
    #define lanes_before(n) (-(lanes)((n) > 0))
    #define lanes_meeting(a, b) (((a) & (b)) != 0)
    #define lanes_from_highest(x) (~0ULL << (63 ^ __builtin_clzll((x) | 1)))
    #define lanes_add_ranks(a, b) 0
    #define lanes_flip(x) __builtin_bswap64(x)
    #define lanes_tally(x) ((lanes)__builtin_popcountll(x))
    #define lanes_total(x) (x)
    #define lanes_sum(x) (x)
    #else
    typedef uint64_t lanes __attribute__((vector_size(8 * LANE_COUNT)));
    typedef int64_t signed_lanes __attribute__((vector_size(8 * LANE_COUNT)));
    typedef uint8_t lane_ranks __attribute__((vector_size(8 * LANE_COUNT)));
    #define lanes_zero(x) ((lanes)((x) == 0))
    #define lanes_before(n) ((lanes)((signed_lanes)LANE_NUMBERS < (int64_t)(n)))
    #define lanes_add_ranks(a, b) ((lanes)((lane_ranks)(a) + (lane_ranks)(b)))
    static inline uint64_t lanes_sum(lanes x) {
        uint64_t sum = 0;
        for (int lane = 0; lane < LANE_COUNT; lane++) sum += x[lane];
        return sum;
    }
    #endif

    #if LANE_COUNT == 2  /* NEON */
    #include <arm_neon.h>
    typedef uint64_t lane_name;
    #define LANE_NUMBERS ((lanes){0, 1})
    #define lanes_name(lane) (0x0706050403020100ULL + 0x0808080808080808ULL * (lane))
    #define lanes_number(names) ((names) >> 3 & 1)
    #define lanes_pick(x, names) ((lanes)vqtbl1q_u8((uint8x16_t)(x), (uint8x16_t)(names)))
    #define lanes_meeting(a, b) vaddvq_u64( \
        vtstq_u64((uint64x2_t)(a), (uint64x2_t)(b)) & (uint64x2_t){1, 2})
    #define lanes_any(x) (vmaxvq_u32((uint32x4_t)(x)) != 0)
    #define lanes_flip(x) ((lanes)vrev64q_u8((uint8x16_t)(x)))
    #define lanes_tally(x) ((lanes)vcntq_u8((uint8x16_t)(x)))
    #define lanes_total(x) ((lanes)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8((uint8x16_t)(x)))))
    #endif

    #if LANE_COUNT == 4  /* AVX2 */
    #include <immintrin.h>
    #define RAW(x) ((__m256i)(x))
    typedef uint64_t lane_name;
    #define LANE_NUMBERS ((lanes){0, 1, 2, 3})
    #define LANE_PAIRS(a, b) ((lanes){a, b, a, b})
    #define lanes_name(lane) (0x100000000ULL + 0x200000002ULL * (lane))
    #define lanes_number(names) ((names) >> 33)
    #define lanes_pick(x, names) ((lanes)_mm256_permutevar8x32_epi32(RAW(x), RAW(names)))
    #define lanes_meeting(a, b) (15 ^ _mm256_movemask_pd((__m256d)lanes_zero((a) & (b))))
    #define lanes_any(x) (!_mm256_testz_si256(RAW(x), RAW(x)))
    #define lanes_if_meet(a, b, x) ((lanes)_mm256_andnot_si256(RAW(lanes_zero((a) & (b))), RAW(x)))
    #define lanes_raise(x, bits) ((lanes)_mm256_sllv_epi64(RAW(x), RAW(bits)))
    #define lanes_shuffle(x, order) ((lanes)_mm256_shuffle_epi8(RAW(x), RAW(order)))
    #define lanes_byte_sum(x) ((lanes)_mm256_sad_epu8(RAW(x), _mm256_setzero_si256()))
    #endif

    #if LANE_COUNT == 8  /* AVX-512 */
    #include <immintrin.h>
    #define RAW(x) ((__m512i)(x))
    typedef uint8_t lane_name;
    #define HAS_LEADING_ZEROS 1
    #define LANE_NUMBERS ((lanes){0, 1, 2, 3, 4, 5, 6, 7})
    #define LANE_PAIRS(a, b) ((lanes){a, b, a, b, a, b, a, b})
    #define lanes_name(lane) (lane)
    #define lanes_load_names(from) ((lanes)_mm512_cvtepu8_epi64(_mm_loadl_epi64((void*)(from))))
    #define lanes_number(names) (names)
    #define lanes_pick(x, names) ((lanes)_mm512_permutexvar_epi64(RAW(names), RAW(x)))
    #define lanes_pack(x, chosen) ((lanes)_mm512_mask_compress_epi64(RAW(x), chosen, RAW(x)))
    #define lanes_meeting(a, b) _mm512_test_epi64_mask(RAW(a), RAW(b))
    #define lanes_if_meet(a, b, x) ((lanes)_mm512_maskz_mov_epi64(lanes_meeting(a, b), RAW(x)))
    #define lanes_if_apart(a, b, x) \
        ((lanes)_mm512_maskz_mov_epi64(_mm512_testn_epi64_mask(RAW(a), RAW(b)), RAW(x)))
    #define lanes_or_and(a, b, c) ((lanes)_mm512_ternarylogic_epi64(RAW(a), RAW(b), RAW(c), 0xf8))
    #define lanes_from_highest(x) \
        ((lanes)_mm512_srav_epi64(_mm512_set1_epi64(INT64_MIN), _mm512_lzcnt_epi64(RAW(x))))
    #define lanes_raise(x, bits) ((lanes)_mm512_sllv_epi64(RAW(x), RAW(bits)))
    #define lanes_shuffle(x, order) ((lanes)_mm512_shuffle_epi8(RAW(x), RAW(order)))
    #define lanes_byte_sum(x) ((lanes)_mm512_sad_epu8(RAW(x), _mm512_setzero_si512()))
    #endif

    #if LANE_COUNT >= 4
    #define lanes_flip(x) lanes_shuffle(x, LANE_PAIRS(0x0001020304050607, 0x08090a0b0c0d0e0f))
    #ifdef LANE_POPCOUNT
    #define lanes_tally(x) ((lanes)_mm512_popcnt_epi64(RAW(x)))
    #define lanes_total(x) (x)
    #else
    static inline lanes lanes_tally(lanes x) {
        const lanes nibble_counts = LANE_PAIRS(0x0302020102010100, 0x0403030203020201);
        return lanes_shuffle(nibble_counts, x & 0x0f0f0f0f0f0f0f0fULL)
             + lanes_shuffle(nibble_counts, x >> 4 & 0x0f0f0f0f0f0f0f0fULL);
    }
    #define lanes_total(x) lanes_byte_sum(x)
    #endif
    #endif

    /* What a level has no better way to do. */
    #ifndef HAS_LEADING_ZEROS
    #define HAS_LEADING_ZEROS 0
    #define lanes_from_highest(x) (x)
    #endif
    #ifndef lanes_load_names
    #define lanes_load_names(from) lanes_load(from)
    #endif
    #ifndef lanes_pack
    #define lanes_pack(x, chosen) lanes_pick(x, lanes_load_names(LANE_ORDERS[chosen]))
    #endif
    #ifndef lanes_any
    #define lanes_any(x) (lanes_meeting(x, x) != 0)
    #endif
    #ifndef lanes_if_meet
    #define lanes_if_meet(a, b, x) (~lanes_zero((a) & (b)) & (x))
    #endif
    #ifndef lanes_if_apart
    #define lanes_if_apart(a, b, x) (lanes_zero((a) & (b)) & (x))
    #define lanes_or_and(a, b, c) ((a) | ((b) & (c)))
    #endif
    #ifndef lanes_raise
    #define lanes_raise(x, bits) ((x) << (bits))
    #endif

    static lane_name LANE_ORDERS[1 << LANE_COUNT][LANE_COUNT] __attribute__((aligned(64)));
    #define lanes_splat(x) ((lanes){0} + (uint64_t)(x))
    static inline lanes lanes_load(const uint64_t* from) {
        lanes x;
        memcpy(&x, from, sizeof x);
        return x;
    }
    static inline void lanes_store(uint64_t* to, lanes x) { memcpy(to, &x, sizeof x); }
    """
    ctypedef unsigned long long lanes
    enum:
        LANE_COUNT
        HAS_LEADING_ZEROS
    const lanes LANE_NUMBERS

    lanes splat "lanes_splat"(uint64_t value) noexcept
    lanes load "lanes_load"(const uint64_t* source) noexcept
    void store "lanes_store"(uint64_t* target, lanes values) noexcept
    lanes first_lanes "lanes_before"(int count) noexcept  # all ones in the first `count` lanes
    uint64_t sum_lanes "lanes_sum"(lanes values) noexcept

    # Two bitboards meet if they have a square in common. The first gives a bit for each such lane.
    unsigned int meeting "lanes_meeting"(lanes a, lanes b) noexcept
    bint in_any_lane "lanes_any"(lanes bitboards) noexcept
    lanes if_meet "lanes_if_meet"(lanes a, lanes b, lanes result) noexcept  # or else 0
    lanes if_apart "lanes_if_apart"(lanes a, lanes b, lanes result) noexcept
    lanes or_and "lanes_or_and"(lanes a, lanes b, lanes c) noexcept  # a | b & c

    lanes flip "lanes_flip"(lanes bitboards) noexcept  # reverses the ranks
    lanes add_ranks "lanes_add_ranks"(lanes a, lanes b) noexcept  # no carry between; not in 1 lane
    # With HAS_LEADING_ZEROS: the highest square and all above it; every square, if there is none.
    lanes from_highest "lanes_from_highest"(lanes bitboards) noexcept
    lanes raised "lanes_raise"(lanes values, lanes bits) noexcept  # 0 if out of range, from 4 lanes

    # A lane's name is its number in the form that the processor's permutation takes.
    ctypedef unsigned long long lane_name
    lane_name LANE_ORDERS[256][8]  # for each set of lanes, their names in order
    lane_name name_of_lane "lanes_name"(int lane) noexcept
    lanes load_names "lanes_load_names"(const lane_name* source) noexcept
    lanes numbers_of "lanes_number"(lanes names) noexcept
    lanes pick "lanes_pick"(lanes values, lanes names) noexcept
    lanes pack "lanes_pack"(lanes values, unsigned int chosen) noexcept  # moves them to the front

    # Counting bits takes two steps. Without a vector popcount, a tally has a byte for each rank,
    # which cannot overflow: at most 194 moves end on one rank. `total` makes a number of it.
    lanes tally "lanes_tally"(lanes bitboards) noexcept
    lanes total "lanes_total"(lanes tallies) noexcept
