"""Which kernels this processor can run. Built for the baseline, so it loads anywhere."""

cdef extern from *:
    """
    #if defined(__x86_64__)
    #define cpu_has(feature) (__builtin_cpu_supports(feature) != 0)
    #define LACKS_POPCNT (!cpu_has("popcnt"))
    #else
    #define cpu_has(feature) 0
    #define LACKS_POPCNT 0
    #endif
    #if defined(__aarch64__)
    #define HAS_NEON 1
    #else
    #define HAS_NEON 0
    #endif
    """
    bint LACKS_POPCNT, HAS_NEON
    bint HAS_AVX2 '(cpu_has("avx2") && cpu_has("bmi") && cpu_has("bmi2"))'
    bint HAS_AVX512 '(cpu_has("avx512bw") && cpu_has("avx512cd") && cpu_has("avx512dq"))'
    bint HAS_VECTOR_POPCOUNT 'cpu_has("avx512vpopcntdq")'

if LACKS_POPCNT:
    raise ImportError("chesscore needs the POPCNT instruction, which this processor lacks")


def support():
    """Every kernel's name, slowest first, and whether this processor can run it."""
    return {
        "portable": True,
        "neon": HAS_NEON,
        "avx2": HAS_AVX2,
        "avx512": HAS_AVX2 and HAS_AVX512,
        "avx512vpopcnt": HAS_AVX2 and HAS_AVX512 and HAS_VECTOR_POPCOUNT,
    }
