// The triangular factor of a block of reflectors, from their taus and G = V^H V:
//
//     T(i, j) = tau_j (d_ij - the sum of T(i, k) G(k, j) over k < j).
//
// Rows do not depend on each other. A warp takes a few of them through tiles of columns, with a lane for each
// column. Its barrier publishes a tile to its own later sums.
#include "gpu/kernels/common.cuh"
#include "kernels.h"

namespace
{

constexpr int ROWS = 4;

template <class T>
struct Arguments {
    const T *tau;
    View<T> gram, t;
};

template <class T>
__global__ void triangular_factor_kernel(Arguments<T> p)
{
    const int width = int(p.t.rows), groups = (width + ROWS - 1) / ROWS, top = block_index() % groups * ROWS;
    const int64_t origin = int64_t(block_index() / groups) * width;
    const int count = int(smaller<int64_t>(width, p.t.cols - origin));
    const auto t = [&](int r, int j) -> T & { return p.t(smaller(top + r, count - 1), origin + j); };

    for (int first = 0; first < count && top < count; first += WARP) {
        const int j = smaller(first + lane_index(), count - 1), end = smaller(first + WARP, count);
        const auto minus_g = [&](int k) { return -conjugate(p.gram(j, origin + k)); };
        const T tau = p.tau[origin + j];
        T sums[ROWS];

#pragma unroll
        for (int r = 0; r < ROWS; r++)
            sums[r] = top + r == j ? 1 : 0;
#pragma unroll 8
        for (int k = top; k < first; k++) {
            const T g = minus_g(k);
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                add_product(sums[r], t(r, k), g);
        }
#pragma unroll 8
        for (int k = larger(first, top); k < end; k++) {
            const T g = k < j ? minus_g(k) : T(0);
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                add_product(sums[r], shuffle(sums[r] * tau, k - first), g);
        }
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (top + r < count && first + lane_index() < count)
                t(r, j) = sums[r] * tau;
        sync_warp();
    }
}

} // namespace

void form_triangular_factors(Call *call, Matrix tau, Matrix gram, Matrix t)
{
    with_scalar(t.type, [&]<class T>(T) {
        launch(call, triangular_factor_kernel<T>,
               independent_blocks(divide_up(t.cols, t.rows) * divide_up(t.rows, ROWS), WARP),
               {elements<T>(tau), view<T>(gram), view<T>(t)});
    });
}
