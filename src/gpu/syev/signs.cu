// Gives eigenvectors the signs of signs.h. A block takes a column, and its barrier publishes the warps' sums.
#include "contract/signs.h"
#include "gpu/kernels/common.cuh"
#include "kernels.h"

namespace
{

constexpr int THREADS = block_size(256), WARPS = THREADS / WARP;

template <class T>
struct Vectors {
    View<T> z, partners;
    bool upside_down;
};

template <class T>
DEVICE void negate_column(const View<T> &a)
{
    T *const x = &a(0, block_index());

#pragma unroll 4
    for (int64_t i = thread_index(); i < a.rows; i += THREADS)
        x[i] = -x[i];
}

template <class T>
__global__ void sign_kernel(Vectors<T> p)
{
    const T *const x = &p.z(0, block_index());
    double sum = 0;

#pragma unroll 4
    for (int64_t i = thread_index(); i < p.z.rows; i += THREADS) {
        const int64_t row = p.upside_down ? p.z.rows - 1 - i : i;
        if constexpr (IS_COMPLEX<T>)
            sum += sign_weight(2 * row) * real(x[i]) + sign_weight(2 * row + 1) * imaginary(x[i]);
        else
            sum += sign_weight(row) * x[i];
    }
    if (block_sum<WARPS>(sum, reinterpret_cast<double *>(shared_memory())) < 0) {
        negate_column(p.z);
        if (block_index() < p.partners.cols)
            negate_column(p.partners);
    }
}

void launch_signs(Call *call, Matrix z, Matrix partners, bool upside_down)
{
    if (is_empty(z))
        return;
    with_scalar(z.type, [&]<class T>(T) {
        launch(call, sign_kernel<T>, independent_blocks(z.cols, THREADS, WARPS * sizeof(double)),
               {view<T>(z), view<T>(partners), upside_down});
    });
}

} // namespace

void choose_signs(Call *call, Matrix z, bool upside_down)
{
    launch_signs(call, z, Matrix{}, upside_down);
}

void choose_signs_in_pairs(Call *call, Matrix z, Matrix partners)
{
    launch_signs(call, z, partners, false);
}
