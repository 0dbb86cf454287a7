// Triangular factors of a small matrix, in one block's shared memory. The columns are divided by their pivots
// only at the end, so a step needs one barrier, which publishes its update.
#pragma once

#include "common.cuh"

namespace small_factors
{

constexpr int THREADS = block_size(512);

template <class Visit>
DEVICE void each_element(int first, int order, Visit visit)
{
    for (int j = first + warp_index(); j < order; j += THREADS / WARP)
        for (int i = first + lane_index(); i < order; i += WARP)
            visit(i, j);
}

template <class T>
DEVICE View<T> staged(const View<T> &a)
{
    const View<T> s = {reinterpret_cast<T *>(shared_memory()), a.rows, a.rows, a.rows};
    each_element(0, int(a.rows), [&](int i, int j) { s(i, j) = a(i, j); });
    sync_block();
    return s;
}

inline Grid grid_for(Matrix a)
{
    return independent_blocks(1, THREADS, size_t(a.rows * a.rows * element_size(a.type)));
}

} // namespace small_factors
