// Cholesky and LU factors of a small matrix, in one block's shared memory. The columns are divided by their
// pivots only at the end, so a step needs one barrier, which publishes its update.
#include "gpu/kernels/common.cuh"
#include "kernels.h"

namespace
{

constexpr int THREADS = block_size(512);

template <class T>
struct Arguments {
    View<T> a;
    int64_t before, *info;
};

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

template <class T>
__global__ void cholesky_kernel(Arguments<T> p)
{
    const View<T> s = staged(p.a);
    const int order = int(s.rows);

    for (int k = 0; k < order; k++) {
        const Real<T> pivot = real(s(k, k));
        const Divisor<Real<T>> by_pivot(pivot);

        if (thread_index() == 0 && !(pivot > 0) && *p.info == 0)
            *p.info = p.before + k + 1;
        each_element(k + 1, order, [&](int i, int j) {
            if (i >= j)
                add_product(s(i, j), -s(i, k), by_pivot(conjugate(s(j, k))));
        });
        sync_block();
    }
    each_element(0, order, [&](int i, int j) {
        if (i >= j) {
            const Real<T> root = std::sqrt(real(s(j, j)));
            p.a(i, j) = i == j ? T(root) : from_parts<T>(real(s(i, j)) / root, imaginary(s(i, j)) / root);
        }
    });
}

// At least 1 in size, and about 2 at most if the matrix is unitary.
template <class T>
DEVICE T signed_pivot(T element)
{
    return element + std::copysign(Real<T>(1), real(element));
}

template <class T>
__global__ void signed_lu_kernel(Arguments<T> p)
{
    const View<T> s = staged(p.a);
    const int order = int(s.rows);

    for (int k = 0; k < order; k++) {
        const Divisor<T> by_pivot(signed_pivot(s(k, k)));
        each_element(k + 1, order, [&](int i, int j) { add_product(s(i, j), -s(i, k), by_pivot(s(k, j))); });
        sync_block();
    }
    each_element(0, order, [&](int i, int j) {
        p.a(i, j) = i < j    ? s(i, j)
                    : i == j ? signed_pivot(s(j, j))
                             : quotient(s(i, j), signed_pivot(s(j, j)));
    });
}

Grid grid_for(Matrix a)
{
    return independent_blocks(1, THREADS, size_t(a.rows * a.rows * element_size(a.type)));
}

} // namespace

void cholesky_leaf(Call *call, Matrix a, int64_t before, Matrix info)
{
    with_scalar(a.type, [&]<class T>(T) {
        launch(call, cholesky_kernel<T>, grid_for(a), {view<T>(a), before, elements<int64_t>(info)});
    });
}

void signed_lu_leaf(Call *call, Matrix a)
{
    with_scalar(a.type, [&]<class T>(T) {
        launch(call, signed_lu_kernel<T>, grid_for(a), {view<T>(a), 0, nullptr});
    });
}
