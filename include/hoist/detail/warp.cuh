// What the installed headers ask of the hardware. A block has one dimension, and every lane takes part in
// each operation of its warp.
#pragma once

#include "bits.cuh"

namespace hoist::detail
{

// The mask tells the compiler that it is not negative.
HOIST_DEVICE int thread_index()
{
    return int(threadIdx.x & 1023);
}

HOIST_DEVICE int lane_index()
{
    return thread_index() % WARP;
}

HOIST_DEVICE int warp_index()
{
    return thread_index() / WARP;
}

HOIST_DEVICE int thread_count()
{
    return int(blockDim.x);
}

HOIST_DEVICE void sync_block()
{
    __syncthreads();
}

// The compiler cannot see through this. Left to itself, it makes each address of an unrolled loop anew, in a
// dozen instructions, and keeps the addresses and conditions of loads in registers until the stores.
template <class T>
HOIST_DEVICE T opaque(T value)
{
    if constexpr (sizeof(T) == 8) // NOLINT(bugprone-branch-clone): the constraints differ
        asm volatile("" : "+l"(value));
    else
        asm volatile("" : "+r"(value));
    return value;
}

// For normal numbers, to about an ulp: in double precision, the hardware's estimate and one correction of
// third order.

HOIST_DEVICE float reciprocal(float x)
{
    return __frcp_rn(x);
}

HOIST_DEVICE double reciprocal(double x)
{
    double y;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
    const double error = 1 - x * y;
    return y + y * (error + error * error);
}

constexpr unsigned ALL_LANES = ~0U;

template <class T, class Move>
HOIST_DEVICE T word_by_word(T value, Move move)
{
    struct Words {
        uint32_t at[sizeof(T) / 4];
    } words = same_bits<Words>(value);
#pragma unroll
    for (uint32_t &word : words.at)
        word = move(word);
    return same_bits<T>(words);
}

template <class T>
HOIST_DEVICE T shuffle(T value, int lane)
{
    return word_by_word(value, [=](uint32_t word) { return __shfl_sync(ALL_LANES, word, lane); });
}

template <class T, int N>
HOIST_DEVICE void shuffle_all(T (&values)[N], int lane)
{
#pragma unroll
    for (int i = 0; i < N; i++)
        values[i] = shuffle(values[i], lane);
}

template <class T>
HOIST_DEVICE T shuffle_xor(T value, int mask)
{
    return word_by_word(value, [=](uint32_t word) { return __shfl_xor_sync(ALL_LANES, word, mask); });
}

// Every lane gets the same bits.
template <class T>
HOIST_DEVICE T warp_sum(T value)
{
#pragma unroll
    for (int mask = WARP / 2; mask > 0; mask /= 2)
        value += shuffle_xor(value, mask);
    return value;
}

HOIST_DEVICE uint32_t warp_max(uint32_t value)
{
    return __reduce_max_sync(ALL_LANES, value);
}

HOIST_DEVICE uint32_t warp_vote(bool vote)
{
    return __ballot_sync(ALL_LANES, vote);
}

HOIST_DEVICE int lowest_lane(uint32_t lanes)
{
    return __ffs(int(lanes)) - 1;
}

} // namespace hoist::detail
