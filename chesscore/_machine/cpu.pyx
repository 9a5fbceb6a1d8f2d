"""Which kernels this processor can run. Built for the baseline, so it loads anywhere."""

cdef extern from *:
    """
    #if defined(__x86_64__)
    #define cpu_has(feature) (__builtin_cpu_supports(feature) != 0)
    #else
    #define cpu_has(feature) 0
    #endif
    """
    bint HAS_AVX2 '(cpu_has("avx2") && cpu_has("bmi") && cpu_has("bmi2"))'
    bint HAS_AVX512 '(cpu_has("avx512f") && cpu_has("avx512bw"))'
    bint HAS_VECTOR_POPCOUNT 'cpu_has("avx512vpopcntdq")'


def support():
    """Every kernel's name, slowest first, and whether this processor can run it."""
    return {
        "portable": True,
        "avx2": HAS_AVX2,
        "avx512": HAS_AVX2 and HAS_AVX512,
        "avx512vpopcnt": HAS_AVX2 and HAS_AVX512 and HAS_VECTOR_POPCOUNT,
    }
