// The emulated twin of include/hoist/detail/warp.cuh, which it hides by coming first on the include path.
#pragma once

#include <bit>
#include <hoist/detail/bits.cuh>
#include <numeric>

#include "emulator/fibers.h"

namespace hoist::detail
{

using emulator::sync_block;
using emulator::thread_count;
using emulator::thread_index;

HOIST_DEVICE int lane_index()
{
    return thread_index() % WARP;
}

HOIST_DEVICE int warp_index()
{
    return thread_index() / WARP;
}

template <class T>
T opaque(T value)
{
    return value;
}

template <class R>
R reciprocal(R x)
{
    return 1 / x;
}

template <class T>
T shuffle(T value, int lane)
{
    emulator::shuffle(&value, sizeof value, lane);
    return value;
}

template <class T, int N>
void shuffle_all(T (&values)[N], int lane)
{
    emulator::shuffle(values, sizeof values, lane);
}

template <class T>
T shuffle_xor(T value, int mask)
{
    return shuffle(value, thread_index() ^ mask);
}

template <class T, class Combine>
T warp_fold(T value, Combine combine)
{
    T values[WARP];
    emulator::gather(&value, sizeof value, values);
    return std::accumulate(values, values + WARP, T(0), combine);
}

template <class T>
T warp_sum(T value)
{
    return warp_fold(value, std::plus<>());
}

inline uint32_t warp_max(uint32_t value)
{
    return warp_fold(value, [](uint32_t a, uint32_t b) { return a > b ? a : b; });
}

inline uint32_t warp_vote(bool vote)
{
    return warp_fold(uint32_t(vote) << thread_index() % WARP, std::bit_or<>());
}

inline int lowest_lane(uint32_t lanes)
{
    return std::countr_zero(lanes);
}

} // namespace hoist::detail
