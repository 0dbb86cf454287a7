// From LAPACK's reflectors to LINPACK's, which stores tau v below the diagonal, and tau in QRAUX. It also
// reflects a column that has nothing to clear, with tau = 2, which negates a row of R. The last row has no
// reflector, and from its column on QRAUX has the lengths that are left.
#include "gpu/kernels/common.cuh"
#include "kernels.h"

namespace
{

constexpr int THREADS = block_size(256), RUN = 8 * THREADS;

struct Factors {
    View<double> a, r;
    double *tau, *qraux;

    explicit Factors(const LinpackFactors &f)
        : a(view<double>(f.a)), r(view<double>(f.r)), tau(elements<double>(f.tau)),
          qraux(elements<double>(f.qraux))
    {
    }

    DEVICE bool only_negates(int64_t i) const
    {
        return i < a.rows - 1 && tau[i] == 0 && a(i, i) != 0;
    }
};

// A block has a run of one column.
Grid grid_for(Matrix a)
{
    return independent_blocks(divide_up(a.rows, RUN) * a.cols, THREADS);
}

template <class Visit>
DEVICE void each_in_run(const View<double> &a, Visit visit)
{
    const int64_t runs = (a.rows + RUN - 1) / RUN, top = block_index() % runs * RUN;

#pragma unroll 8
    for (int64_t i = top + thread_index(); i < smaller(top + RUN, a.rows); i += THREADS)
        visit(i, block_index() / runs);
}

__global__ void positive_zeros_kernel(View<double> a)
{
    each_in_run(a, [&](int64_t i, int64_t j) { a(i, j) += 0; });
}

__global__ void triangle_kernel(Factors p)
{
    each_in_run(p.r, [&](int64_t i, int64_t j) {
        const int64_t last = p.a.rows - 1;

        p.r(i, j) = i > j ? 0 : p.only_negates(i) ? -p.a(i, j) : p.a(i, j);
        if (i == 0)
            p.qraux[j] = j >= last ? std::fabs(p.a(last, j)) : p.only_negates(j) ? 2 : p.tau[j];
    });
}

__global__ void storing_kernel(Factors p)
{
    each_in_run(p.a, [&](int64_t i, int64_t j) { p.a(i, j) = i > j ? p.a(i, j) * p.qraux[j] : p.r(i, j); });
}

struct Diagonal {
    View<double> r;
    uint32_t *number;
};

__global__ void last_zero_kernel(Diagonal p)
{
    for (int i = thread_index(); i < p.r.rows; i += THREADS)
        if (p.r(i, i) == 0)
            atomic_max(p.number, uint32_t(i + 1));
}

} // namespace

void make_zeros_positive(Call *call, Matrix a)
{
    launch(call, positive_zeros_kernel, grid_for(a), view<double>(a));
}

void take_linpack_triangle(Call *call, const LinpackFactors *f)
{
    launch(call, triangle_kernel, grid_for(f->r), Factors(*f));
}

void store_linpack_factors(Call *call, const LinpackFactors *f)
{
    launch(call, storing_kernel, grid_for(f->a), Factors(*f));
}

void find_last_zero(Call *call, Matrix r, Matrix number)
{
    launch(call, last_zero_kernel, independent_blocks(1, THREADS),
           {view<double>(r), elements<uint32_t>(number)});
}
