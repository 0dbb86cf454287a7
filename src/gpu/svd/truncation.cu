// The rank that singular values give, and the division by them.
#include "gpu/kernels/common.cuh"
#include "kernels.h"

namespace
{

constexpr int THREADS = block_size(256);

template <class R>
struct Counting {
    View<R> s;
    R ratio, least;
    int64_t *count;
};

// One warp.
template <class R>
__global__ void count_kernel(Counting<R> p)
{
    const R threshold = larger(p.ratio * p.s(0, 0), p.least);
    double count = 0;

    for (int64_t i = lane_index(); i < p.s.rows; i += WARP)
        count += p.s(i, 0) > threshold;
    count = warp_sum(count);
    if (lane_index() == 0)
        *p.count = int64_t(count);
}

template <class T>
struct Dividing {
    View<T> a;
    const Real<T> *s;
};

template <class T>
__global__ void divide_kernel(Dividing<T> p)
{
    if (const int64_t k = int64_t(block_index()) * THREADS + thread_index(); k < p.a.rows * p.a.cols) {
        T &element = p.a(k % p.a.rows, k / p.a.rows);
        element = from_parts<T>(real(element) / p.s[k % p.a.rows], imaginary(element) / p.s[k % p.a.rows]);
    }
}

} // namespace

void count_above(Call *call, Matrix s, double ratio, double least, Matrix count)
{
    with_real(s.type, [&]<class R>(R) {
        launch(call, count_kernel<R>, independent_blocks(1, WARP),
               {view<R>(s), R(ratio), R(least), elements<int64_t>(count)});
    });
}

void divide_rows(Call *call, Matrix a, Matrix s)
{
    with_scalar(a.type, [&]<class T>(T) {
        if (!is_empty(a))
            launch(call, divide_kernel<T>, independent_blocks(divide_up(a.rows * a.cols, THREADS), THREADS),
                   {view<T>(a), elements<Real<T>>(s)});
    });
}
