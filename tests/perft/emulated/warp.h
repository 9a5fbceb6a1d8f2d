// Enough of CUDA to run the kernels as C++. A warp's lanes are coroutines, and each runs until it
// reaches a step that the warp shares. They take their turns in an order that keeps changing, so
// that a missing __syncwarp shows.

#include <cstdint>
#include <cstdlib>
#include <ucontext.h>
#include <utility>

#define __device__
#define __global__
#define __forceinline__ inline
#define __shared__ static
#define __launch_bounds__(...)

struct alignas(16) ulonglong2 { unsigned long long x, y; };
static struct { unsigned x; } threadIdx, blockIdx;

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(uint64_t x) { return __builtin_popcountll(x); }
inline uint64_t __umul64hi(uint64_t a, uint64_t b) { return (unsigned __int128)a * b >> 64; }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) {
    return ((uint64_t)high << 32 | low) << (by & 31) >> 32;
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned choices) {
    unsigned chosen = 0;
    for (int i = 0; i < 4; i++)
        chosen |= (((uint64_t)high << 32 | low) >> 8 * (choices >> 4 * i & 7) & 0xff) << 8 * i;
    return chosen;
}
template <class T> T atomicAdd(T *to, T more) { return std::exchange(*to, *to + more); }
template <class T> T atomicCAS(T *to, T expected, T value) {
    return std::exchange(*to, *to == expected ? value : *to);
}

namespace emulation {

constexpr int LANES = 32;
static ucontext_t scheduler, lanes[LANES];
static char stacks[LANES][1 << 16];
static unsigned offered[2][LANES], steps, finished;
static void (*kernel)();
static const uint64_t *arguments;

// Waits for the other lanes, and gives what each of them offered.
inline const unsigned *meet(unsigned value) {
    unsigned *values = offered[steps & 1];
    values[threadIdx.x % LANES] = value;
    swapcontext(&lanes[threadIdx.x % LANES], &scheduler);
    return values;
}

inline void run_warp(unsigned first) {
    for (int lane = 0; lane < LANES; lane++) {
        if (!lanes[lane].uc_link) getcontext(&lanes[lane]);
        lanes[lane].uc_stack = {stacks[lane], 0, sizeof stacks[lane]};
        lanes[lane].uc_link = &scheduler;
        makecontext(&lanes[lane], [] { kernel(), finished++; }, 0);
    }
    for (finished = 0; !finished; steps++) {
        for (int turn = 0; turn < LANES; turn++) {
            const int lane = turn ^ steps * 13 % LANES;
            threadIdx.x = first + lane;
            swapcontext(&scheduler, &lanes[lane]);
        }
    }
    if (finished != LANES) abort();  // some lanes wait for others that have left
}

template <class... Parameters, size_t... place>
void call(void (*function)(Parameters...), std::index_sequence<place...>) {
    static_assert(((sizeof(Parameters) == 8) && ...), "the driver passes 64-bit words");
    function((Parameters)arguments[place]...);
}

// Returns false for the wrong number of arguments.
template <auto function, class... Parameters>
bool launch(void (*)(Parameters...), bool as_warps, unsigned blocks,
            const uint64_t *words, size_t n) {
    if (n != sizeof...(Parameters)) return false;
    arguments = words;
    kernel = [] { call(function, std::index_sequence_for<Parameters...>()); };
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
        for (unsigned thread = 0; thread < BLOCK; thread += as_warps ? LANES : 1)
            as_warps ? run_warp(thread) : (threadIdx.x = thread, kernel());
    }
    return true;
}

}  // namespace emulation

inline void __syncwarp() { emulation::meet(0); }
inline unsigned __shfl_sync(unsigned, unsigned value, int lane) {
    return emulation::meet(value)[lane];
}
inline unsigned __shfl_up_sync(unsigned, unsigned value, unsigned by) {
    const unsigned *values = emulation::meet(value), lane = threadIdx.x % emulation::LANES;
    return values[lane >= by ? lane - by : lane];
}
inline bool __any_sync(unsigned, bool value) {
    const unsigned *values = emulation::meet(value);
    unsigned any = 0;
    for (int lane = 0; lane < emulation::LANES; lane++) any |= values[lane];
    return any;
}

#define EXPORT(name, as_warps) \
    extern "C" bool launch_##name(unsigned blocks, const uint64_t *words, size_t n) { \
        return emulation::launch<name>(name, as_warps, blocks, words, n); \
    }
