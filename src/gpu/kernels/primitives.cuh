// All that a kernel asks of the hardware. Under a host compiler, the emulator supplies a twin of each
// function. Grids and blocks have one dimension, and every lane of a warp takes part in each warp operation.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "kernels.h"

constexpr int WARP = 32;

// Two neighbours in memory, moved by one instruction.
template <class T>
struct alignas(2 * sizeof(T)) Pair {
    T first, second;
};

// The unsigned type that holds a value of 4, 8 or 16 bytes.
template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, uint32_t,
                                std::conditional_t<sizeof(T) == 8, uint64_t, Pair<uint64_t>>>;

#ifdef __CUDACC__
#define DEVICE __device__ __forceinline__
#else
#define DEVICE inline
#endif

template <class T>
DEVICE Bits<T> bits_of(T value)
{
    return __builtin_bit_cast(Bits<T>, value);
}

template <class T>
DEVICE T from_bits(Bits<T> bits)
{
    return __builtin_bit_cast(T, bits);
}

#ifndef __CUDACC__
#include "emulator/primitives.h"
#else

// The emulator's blocks are smaller than a kernel asks for.
constexpr bool MINIATURE = false;

DEVICE int thread_index()
{
    return int(threadIdx.x);
}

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

DEVICE void sync_block()
{
    __syncthreads();
}

constexpr unsigned ALL_LANES = ~0U;

template <class T, class Move>
DEVICE T word_by_word(T value, Move move)
{
    struct Words {
        uint32_t at[sizeof(T) / 4];
    } words = __builtin_bit_cast(Words, value);
#pragma unroll
    for (uint32_t &word : words.at)
        word = move(word);
    return __builtin_bit_cast(T, words);
}

template <class T>
DEVICE T shuffle(T value, int lane)
{
    return word_by_word(value, [=](uint32_t word) { return __shfl_sync(ALL_LANES, word, lane); });
}

template <class T, int N>
DEVICE void shuffle_all(T (&values)[N], int lane)
{
#pragma unroll
    for (int i = 0; i < N; i++)
        values[i] = shuffle(values[i], lane);
}

template <class T>
DEVICE T shuffle_xor(T value, int mask)
{
    return word_by_word(value, [=](uint32_t word) { return __shfl_xor_sync(ALL_LANES, word, mask); });
}

// Every lane gets the same bits.
template <class T>
DEVICE T warp_sum(T value)
{
#pragma unroll
    for (int mask = WARP / 2; mask > 0; mask /= 2)
        value += shuffle_xor(value, mask);
    return value;
}

DEVICE uint32_t warp_max(uint32_t value)
{
    return __reduce_max_sync(ALL_LANES, value);
}

DEVICE uint32_t warp_vote(bool vote)
{
    return __ballot_sync(ALL_LANES, vote);
}

DEVICE int lowest_lane(uint32_t lanes)
{
    return __ffs(int(lanes)) - 1;
}

DEVICE void atomic_max(uint32_t *place, uint32_t value)
{
    atomicMax(place, value);
}

DEVICE void atomic_max(uint64_t *place, uint64_t value)
{
    atomicMax(reinterpret_cast<unsigned long long *>(place), value);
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

template <class Arguments>
Error start_kernel(Stream *stream, void (*kernel)(Arguments), Grid grid, Arguments arguments)
{
    return stream_launch(stream, reinterpret_cast<const void *>(kernel), grid, &arguments);
}

#endif
