# The monotonic clock, without the GIL.

from libc.stdint cimport uint64_t

cdef extern from * nogil:
    """
    #ifdef _WIN32
    /* Not from windows.h, whose macros take names such as `min` and `IN`. */
    __declspec(dllimport) int QueryPerformanceCounter(long long*);
    __declspec(dllimport) int QueryPerformanceFrequency(long long*);
    static inline unsigned long long nanoseconds(void) {
        long long ticks, rate;
        QueryPerformanceCounter(&ticks);
        QueryPerformanceFrequency(&rate);
        return ticks / rate * 1000000000ULL + ticks % rate * 1000000000ULL / rate;
    }
    #else
    #include <time.h>
    static inline unsigned long long nanoseconds(void) {
        struct timespec time;
        clock_gettime(CLOCK_MONOTONIC, &time);
        return time.tv_sec * 1000000000ULL + time.tv_nsec;
    }
    #endif
    """
    uint64_t now "nanoseconds"() noexcept
