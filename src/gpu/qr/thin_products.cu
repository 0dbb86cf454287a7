// V^H C for a V of a few columns.
//
// A warp takes a few columns of C, and its lanes take the rows in turn. Each lane has a sum for every pair
// of columns in its registers, and the lanes' sums are added as a tree. So a sum rounds far less than gemm's,
// which adds its terms one after another, and twice as many of them if they are complex.
#include "gpu/kernels/common.cuh"
#include "kernels.h"

namespace
{

constexpr int THREADS = block_size(256), WARPS = THREADS / WARP;

// The columns of C that a warp takes. A thread's sums fill at most 64 registers.
template <class T>
constexpr int GROUP = sizeof(T) > 8 ? 2 : 4;

template <class T>
struct Arguments {
    View<T> v, c, products;
};

// Beyond the matrix, its last column stands in.
template <int N, class T>
DEVICE void load_row(const View<T> &a, int64_t i, int64_t first, T (&row)[N])
{
#pragma unroll
    for (int j = 0; j < N; j++)
        row[j] = a(i, smaller(first + j, a.cols - 1));
}

template <class T>
__global__ void __launch_bounds__(THREADS, 2) thin_products_kernel(Arguments<T> p)
{
    const int64_t first = (int64_t(block_index()) * WARPS + warp_index()) * GROUP<T>;
    T sums[GROUP<T>][THIN_COLUMNS] = {};

    if (first >= p.c.cols)
        return;
    for (int64_t i = lane_index(); i < p.v.rows; i += WARP) {
        T v[THIN_COLUMNS], c[GROUP<T>];
        load_row(p.v, i, 0, v);
        load_row(p.c, i, first, c);
#pragma unroll
        for (int j = 0; j < GROUP<T>; j++)
#pragma unroll
            for (int k = 0; k < THIN_COLUMNS; k++)
                add_product(sums[j][k], conjugate(v[k]), c[j]);
    }
#pragma unroll
    for (int j = 0; j < GROUP<T>; j++)
        if (first + j < p.c.cols) {
            const T sum = transposed_sum<WARP>(sums[j]);
            if (lane_index() < p.v.cols)
                p.products(lane_index(), first + j) = sum;
        }
}

} // namespace

void thin_products(Call *call, Matrix v, Matrix c, Matrix products)
{
    with_scalar(v.type, [&]<class T>(T) {
        launch(call, thin_products_kernel<T>,
               independent_blocks(divide_up(c.cols, WARPS * GROUP<T>), THREADS),
               {view<T>(v), view<T>(c), view<T>(products)});
    });
}
