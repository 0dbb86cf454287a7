// Maxima and sums over a block. Every thread gets the result, and the slots are free again at once.
#pragma once

#include "gpu/kernels/common.cuh"

constexpr int LINE_THREADS = block_size(256), LINE_WARPS = LINE_THREADS / WARP;

// With a block for each line of a matrix, and the slots in its shared memory.
inline Grid block_for_each(int64_t lines)
{
    return independent_blocks(lines, LINE_THREADS, LINE_WARPS * sizeof(double));
}

DEVICE double total_in_block(double value)
{
    const double total = block_sum<LINE_WARPS>(value, reinterpret_cast<double *>(shared_memory()));

    sync_block();
    return total;
}

template <class Number>
DEVICE Number largest_in_block(Number value)
{
    Number *const slots = reinterpret_cast<Number *>(shared_memory());

    value = warp_largest(value);
    if (lane_index() == 0)
        slots[warp_index()] = value;
    sync_block();
    value = fold<LINE_WARPS>(slots, 1, Larger{});
    sync_block();
    return value;
}
