// The sum of the parts of a product that was split along its inner dimension, in a fixed order.
#include "gpu/kernels/common.cuh"
#include "kernels.h"

namespace
{

constexpr int THREADS = block_size(256), WARPS = THREADS / WARP;

template <class T>
struct Arguments {
    View<T> parts, t, result;
};

// Several loads are in flight, however few parts there are.
template <class T>
DEVICE T sum_some(const Arguments<T> &p, int64_t i, int64_t j, int first, int step)
{
    constexpr int AT_ONCE = 8;
    const int64_t stride = step * p.result.cols;
    T sum = 0;

    for (int64_t column = j + first * p.result.cols; column < p.parts.cols; column += AT_ONCE * stride) {
        T terms[AT_ONCE];
#pragma unroll
        for (int k = 0; k < AT_ONCE; k++)
            terms[k] = column + k * stride < p.parts.cols ? p.parts(i, column + k * stride) : 0;
#pragma unroll
        for (int k = 0; k < AT_ONCE; k++)
            sum += terms[k];
    }
    return sum;
}

// A thread for each element.
template <class T>
__global__ void sum_kernel(Arguments<T> p)
{
    const int64_t element = int64_t(block_index()) * THREADS + thread_index();
    const int64_t i = element % p.result.rows, j = element / p.result.rows;
    if (j < p.result.cols)
        p.result(i, j) = sum_some(p, i, j, 0, 1);
}

// A block for each column and a lane for each row. The warps share the parts and then, after the barrier that
// publishes their sums, the columns of t.
template <class T>
__global__ void sum_and_multiply_kernel(Arguments<T> p)
{
    static_assert(QR_LEAF_COLUMNS <= WARP);
    constexpr int COLUMNS = WARP / WARPS;
    T *sums = reinterpret_cast<T *>(shared_memory());
    const int lane = lane_index(), first = warp_index() * COLUMNS, order = int(p.result.rows);
    T terms[COLUMNS];

#pragma unroll
    for (int k = 0; k < COLUMNS; k++)
        terms[k] = lane <= first + k && first + k < order ? conjugate(p.t(lane, first + k)) : 0;
    sums[thread_index()] = lane < order ? sum_some(p, lane, block_index(), warp_index(), WARPS) : 0;
    sync_block();

    const T sum = fold<WARPS>(sums + lane, WARP);
#pragma unroll
    for (int k = 0; k < COLUMNS; k++)
        terms[k] = terms[k] * sum;
    const T product = transposed_sum<WARP>(terms);
    if (lane < COLUMNS && first + lane < order)
        p.result(first + lane, block_index()) = product;
}

} // namespace

void sum_parts(Call *call, Matrix parts, Matrix sum)
{
    with_scalar(sum.type, [&]<class T>(T) {
        launch(call, sum_kernel<T>, independent_blocks(divide_up(sum.rows * sum.cols, THREADS), THREADS),
               {view<T>(parts), {}, view<T>(sum)});
    });
}

void sum_parts_and_multiply(Call *call, Matrix parts, Matrix t, Matrix product)
{
    with_scalar(product.type, [&]<class T>(T) {
        launch(call, sum_and_multiply_kernel<T>,
               independent_blocks(product.cols, THREADS, THREADS * sizeof(T)),
               {view<T>(parts), view<T>(t), view<T>(product)});
    });
}
