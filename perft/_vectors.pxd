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

    #if LANE_COUNT == 1
    typedef uint64_t lanes;
    #define lanes_zero(x) (-(lanes)((x) == 0))
    #define lanes_before(n) (-(lanes)((n) > 0))
    #define lanes_sum(x) (x)
    #define lanes_flip(x) __builtin_bswap64(x)
    #define lanes_tally(x) ((lanes)__builtin_popcountll(x))
    #define lanes_total(x) (x)
    #elif LANE_COUNT == 2
    #include <arm_neon.h>
    typedef uint64_t lanes __attribute__((vector_size(16)));
    #define lanes_zero(x) ((lanes)((x) == 0))
    #define lanes_before(n) ((lanes)((lanes){0, 1} < (uint64_t)(n)))
    #define lanes_sum(x) vaddvq_u64((uint64x2_t)(x))
    #define lanes_flip(x) ((lanes)vrev64q_u8((uint8x16_t)(x)))
    #define lanes_tally(x) ((lanes)vcntq_u8((uint8x16_t)(x)))
    #define lanes_total(x) ((lanes)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8((uint8x16_t)(x)))))
    #else
    #include <immintrin.h>
    typedef uint64_t lanes __attribute__((vector_size(8 * LANE_COUNT)));
    #define lanes_zero(x) ((lanes)((x) == 0))
    #define LANE_BYTES(low, high) LANE_PAIRS(low##ULL, high##ULL)
    #if LANE_COUNT == 4
    #define LANE_PAIRS(a, b) ((lanes){a, b, a, b})
    #define lanes_before(n) ((lanes)_mm256_cmpgt_epi64( \
        _mm256_set1_epi64x(n), _mm256_setr_epi64x(0, 1, 2, 3)))
    #define lanes_shuffle(x, order) ((lanes)_mm256_shuffle_epi8((__m256i)(x), (__m256i)(order)))
    #define lanes_byte_sum(x) ((lanes)_mm256_sad_epu8((__m256i)(x), _mm256_setzero_si256()))
    #else
    #define LANE_PAIRS(a, b) ((lanes){a, b, a, b, a, b, a, b})
    #define lanes_before(n) ((lanes)((lanes){0, 1, 2, 3, 4, 5, 6, 7} < (uint64_t)(n)))
    #define lanes_shuffle(x, order) ((lanes)_mm512_shuffle_epi8((__m512i)(x), (__m512i)(order)))
    #define lanes_byte_sum(x) ((lanes)_mm512_sad_epu8((__m512i)(x), _mm512_setzero_si512()))
    #endif
    #define lanes_flip(x) lanes_shuffle(x, LANE_BYTES(0x0001020304050607, 0x08090a0b0c0d0e0f))
    #ifdef LANE_POPCOUNT
    #define lanes_tally(x) ((lanes)_mm512_popcnt_epi64((__m512i)(x)))
    #define lanes_total(x) (x)
    #else
    static inline lanes lanes_tally(lanes x) {
        const lanes nibble_counts = LANE_BYTES(0x0302020102010100, 0x0403030203020201);
        return lanes_shuffle(nibble_counts, x & 0x0f0f0f0f0f0f0f0fULL)
             + lanes_shuffle(nibble_counts, x >> 4 & 0x0f0f0f0f0f0f0f0fULL);
    }
    #define lanes_total(x) lanes_byte_sum(x)
    #endif
    static inline uint64_t lanes_sum(lanes x) {
        uint64_t sum = 0;
        for (int lane = 0; lane < LANE_COUNT; lane++) sum += x[lane];
        return sum;
    }
    #endif

    #if LANE_COUNT > 1 && !defined(LANE_POPCOUNT)
    #define TALLY_BY_RANK 1
    #else
    #define TALLY_BY_RANK 0
    #endif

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
        TALLY_BY_RANK

    lanes splat "lanes_splat"(uint64_t value) noexcept
    lanes load "lanes_load"(const uint64_t* source) noexcept
    void store "lanes_store"(uint64_t* target, lanes values) noexcept
    lanes where_zero "lanes_zero"(lanes values) noexcept  # all ones in those lanes
    lanes first_lanes "lanes_before"(int count) noexcept  # all ones in the first `count` lanes
    lanes flip "lanes_flip"(lanes bitboards) noexcept  # reverses the ranks
    uint64_t sum_lanes "lanes_sum"(lanes values) noexcept

    # Counting bits takes two steps. With TALLY_BY_RANK a tally has a byte for each rank, which
    # cannot overflow: at most 194 moves end on one rank. `total` turns a tally into a number.
    lanes tally "lanes_tally"(lanes bitboards) noexcept
    lanes total "lanes_total"(lanes tallies) noexcept
