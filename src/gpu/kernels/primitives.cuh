// All that a kernel asks of the hardware, along with hoist/detail/warp.cuh. Under a host compiler, the
// emulator supplies a twin of each function. Grids have one dimension.
#pragma once

#include <hoist/detail/householder.cuh>

#include "kernels.h"

#define DEVICE HOIST_DEVICE
#define ANYWHERE HOIST_ANYWHERE

using namespace hoist::detail;

#ifndef __CUDACC__
#include "emulator/primitives.h"
#else

// The emulator's blocks are smaller than a kernel asks for.
constexpr bool MINIATURE = false;

DEVICE int block_index()
{
    return int(blockIdx.x);
}

DEVICE int block_count()
{
    return int(gridDim.x);
}

DEVICE char *shared_memory()
{
    extern __shared__ __align__(16) char memory[];
    return memory;
}

// A barrier for the lanes of one warp.
DEVICE void sync_warp()
{
    __syncwarp();
}

// After a wait, a warp's lanes may go on apart, and each shuffle then takes hundreds of cycles. This is for
// speed alone.
DEVICE void rejoin_lanes()
{
    __syncwarp();
}

DEVICE int lane_count(uint32_t lanes)
{
    return __popc(lanes);
}

DEVICE void atomic_max(uint32_t *place, uint32_t value)
{
    atomicMax(place, value);
}

DEVICE void atomic_max(uint64_t *place, uint64_t value)
{
    atomicMax(reinterpret_cast<unsigned long long *>(place), value);
}

// As accurate as reciprocal, and for the same numbers.

DEVICE float inverse_root(float x)
{
    return __frsqrt_rn(x);
}

DEVICE double inverse_root(double x)
{
    double y;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
    const double error = 1 - x * y * y;
    return y + y * error * (0.5 + 0.375 * error);
}

// c + a b^T, for c of 8 by 8 and a and b of 8 by 4. Only the next two functions use it.
DEVICE Pair<double> small_tile_product(double a, double b, Pair<double> c = {})
{
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(c.first), "+d"(c.second)
                 : "d"(a), "d"(b));
    return c;
}

// c += a b^T on the tensor cores, for c and a of 16 by 8 and b of 8 by 8. Lane 4 g + q has columns 2 q and
// 2 q + 1 of rows g and g + 8, so a result can be the next left operand as it is.
DEVICE void add_tile_product(Pair<double> (&c)[2], const Pair<double> (&a)[2], Pair<double> b)
{
#if __CUDA_ARCH__ >= 900
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
        "{%0, %1, %2, %3};"
        : "+d"(c[0].first), "+d"(c[0].second), "+d"(c[1].first), "+d"(c[1].second)
        : "d"(a[0].first), "d"(a[1].first), "d"(a[0].second), "d"(a[1].second), "d"(b.first), "d"(b.second));
#else
    for (int half = 0; half < 2; half++)
        c[half] =
            small_tile_product(a[half].second, b.second, small_tile_product(a[half].first, b.first, c[half]));
#endif
}

// Over each group of LANES neighbours, all of which get the same bits. A product with ones sums four doubles
// in one instruction, where shuffles take six.
template <int LANES, class T>
DEVICE T lanes_sum(T value)
{
    constexpr bool BY_PRODUCT = std::is_same_v<T, double> && LANES >= 4;

    if constexpr (IS_COMPLEX<T>) {
        return {lanes_sum<LANES>(value.re), lanes_sum<LANES>(value.im)};
    } else if constexpr (BY_PRODUCT && LANES == WARP) {
        const Pair<double> quads = small_tile_product(1, value);
        return small_tile_product(quads.first + quads.second, 1).first;
    } else {
        if constexpr (BY_PRODUCT)
            value = small_tile_product(value, 1).first;
#pragma unroll
        for (int mask = BY_PRODUCT ? 4 : 1; mask < LANES; mask *= 2)
            value += shuffle_xor(value, mask);
        return value;
    }
}

// Single loads and stores that other blocks see whole. They order nothing else.

DEVICE void store_relaxed(uint32_t *place, uint32_t value)
{
    asm volatile("st.relaxed.gpu.global.b32 [%0], %1;" ::"l"(place), "r"(value) : "memory");
}

DEVICE uint32_t load_relaxed(const uint32_t *place)
{
    uint32_t value;
    asm volatile("ld.relaxed.gpu.global.b32 %0, [%1];" : "=r"(value) : "l"(place) : "memory");
    return value;
}

DEVICE void store_relaxed(uint64_t *place, uint64_t value)
{
    asm volatile("st.relaxed.gpu.global.b64 [%0], %1;" ::"l"(place), "l"(value) : "memory");
}

DEVICE uint64_t load_relaxed(const uint64_t *place)
{
    uint64_t value;
    asm volatile("ld.relaxed.gpu.global.b64 %0, [%1];" : "=l"(value) : "l"(place) : "memory");
    return value;
}

DEVICE void store_relaxed(Pair<uint64_t> *place, Pair<uint64_t> value)
{
    asm volatile("{ .reg .b128 word; mov.b128 word, {%1, %2}; st.relaxed.gpu.global.b128 [%0], word; }"
                 :
                 : "l"(place), "l"(value.first), "l"(value.second)
                 : "memory");
}

DEVICE Pair<uint64_t> load_relaxed(const Pair<uint64_t> *place)
{
    Pair<uint64_t> value;
    asm volatile("{ .reg .b128 word; ld.relaxed.gpu.global.b128 word, [%2]; mov.b128 {%0, %1}, word; }"
                 : "=l"(value.first), "=l"(value.second)
                 : "l"(place)
                 : "memory");
    return value;
}

// The same for blocks on other cards, in a linked card's memory or in pinned memory.

DEVICE void store_across_cards(uint64_t *place, uint64_t value)
{
    asm volatile("st.relaxed.sys.global.b64 [%0], %1;" ::"l"(place), "l"(value) : "memory");
}

DEVICE uint64_t load_across_cards(const uint64_t *place)
{
    uint64_t value;
    asm volatile("ld.relaxed.sys.global.b64 %0, [%1];" : "=l"(value) : "l"(place) : "memory");
    return value;
}

// Whoever acquires the count sees what this thread had written, or had seen written, before it added to it.

DEVICE void increment_release(uint32_t *counter)
{
    asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(counter) : "memory");
}

DEVICE uint32_t load_acquire(const uint32_t *counter)
{
    uint32_t value;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(counter) : "memory");
    return value;
}

// A flag in pinned host memory.

DEVICE void raise_flag(int *flag)
{
    *static_cast<volatile int *>(flag) = 1;
}

DEVICE bool is_raised(const int *flag)
{
    return *static_cast<const volatile int *>(flag) != 0;
}

// Called between two polls. The emulator runs another block.
DEVICE void let_others_run() {}

DEVICE void prefetch(const void *place)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(place));
}

// Whether L2 should keep what is loaded, or drop it before anything else.
DEVICE uint64_t cache_policy(bool keep)
{
    uint64_t normal, first;
    asm("createpolicy.fractional.L2::evict_normal.b64 %0, 1.0;" : "=l"(normal));
    asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(first));
    return keep ? normal : first;
}

// Loads 16 bytes, and passes L1 by.
template <class T>
DEVICE T load_streaming(const T *place, uint64_t policy)
{
    Bits<T> bits;
    asm volatile("ld.global.L1::no_allocate.L2::cache_hint.v2.b64 {%0, %1}, [%2], %3;"
                 : "=l"(bits.first), "=l"(bits.second)
                 : "l"(place), "l"(policy));
    return from_bits<T>(bits);
}

// From device memory to shared memory, without registers. A thread's copies form groups, and it can wait
// until only its last few groups are on their way.

template <class T>
DEVICE void copy_later(T *to, const T *from)
{
    const auto place = uint32_t(__cvta_generic_to_shared(to));
    if constexpr (sizeof(T) <= 8)
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(place), "l"(from), "n"(sizeof(T))
                     : "memory");
#pragma unroll
    for (uint32_t done = 0; done + 16 <= sizeof(T); done += 16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(place + done),
                     "l"(reinterpret_cast<const char *>(from) + done)
                     : "memory");
}

DEVICE void end_copy_group()
{
    asm volatile("cp.async.commit_group;" ::: "memory");
}

template <int PENDING>
DEVICE void await_copy_groups()
{
    asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory");
}

template <class Arguments>
Error start_kernel(Stream *stream, void (*kernel)(Arguments), Grid grid, Arguments arguments)
{
    return stream_launch(stream, reinterpret_cast<const void *>(kernel), grid, &arguments);
}

// Kernels that wait for each other, each on another card.
template <class Arguments>
Error start_kernels(int count, Stream *const *streams, void (*kernel)(Arguments), const Grid *grids,
                    const Arguments *arguments)
{
    Error error = nullptr;
    for (int i = 0; i < count && !error; i++)
        error = start_kernel(streams[i], kernel, grids[i], arguments[i]);
    return error;
}

#endif
