// The orders of columns that JPVT gives.
#include "gpu/kernels/ipiv.cuh"
#include "kernels.h"

namespace
{

constexpr int THREADS = block_size(256);

struct Marks {
    Ipiv jpvt, ipiv;
    int64_t n, *count;
};

// One warp finds the marks, and its first lane moves each to the front in turn.
__global__ void fixed_columns_kernel(Marks p)
{
    int64_t count = 0;

    for (int64_t first = 0; first < p.n; first += WARP) {
        const int64_t own = first + lane_index();
        uint32_t marked = warp_vote(own < p.n && p.jpvt.get(own) != -1);

        if (own < p.n)
            p.jpvt.set(own, own);
        sync_warp();
        for (; marked && lane_index() == 0; marked &= marked - 1) {
            const int64_t column = first + lowest_lane(marked);
            p.jpvt.set(column, p.jpvt.get(count));
            p.jpvt.set(count, column);
            p.ipiv.set(count++, column);
        }
    }
    if (lane_index() == 0)
        *p.count = count;
}

template <class T>
struct Scattering {
    Ipiv jpvt;
    View<T> from, to;
};

template <class T>
__global__ void scatter_kernel(Scattering<T> p)
{
    if (const int64_t k = int64_t(block_index()) * THREADS + thread_index(); k < p.from.rows * p.from.cols)
        p.to(p.jpvt.get(k % p.from.rows), k / p.from.rows) = p.from(k % p.from.rows, k / p.from.rows);
}

} // namespace

void put_fixed_columns_first(Call *call, Matrix jpvt, Matrix ipiv, Matrix count)
{
    launch(call, fixed_columns_kernel, independent_blocks(1, WARP),
           {Ipiv(jpvt), Ipiv(ipiv), jpvt.rows, elements<int64_t>(count)});
}

void scatter_rows(Call *call, Matrix jpvt, Matrix from, Matrix to)
{
    with_scalar(from.type, [&]<class T>(T) {
        launch(call, scatter_kernel<T>,
               independent_blocks(divide_up(from.rows * from.cols, THREADS), THREADS),
               {Ipiv(jpvt), view<T>(from), view<T>(to)});
    });
}
