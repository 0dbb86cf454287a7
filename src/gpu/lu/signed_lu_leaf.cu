// The signed LU factors of a diagonal block, by one block of threads.
#include "gpu/kernels/small_factors.cuh"
#include "kernels.h"

using namespace small_factors;

namespace
{

// At least 1 in size, and about 2 at most if the matrix is unitary.
template <class T>
DEVICE T signed_pivot(T element)
{
    return element + std::copysign(Real<T>(1), real(element));
}

template <class T>
__global__ void signed_lu_kernel(View<T> a)
{
    const View<T> s = staged(a);
    const int order = int(s.rows);

    for (int k = 0; k < order; k++) {
        const Divisor<T> by_pivot(signed_pivot(s(k, k)));
        each_element(k + 1, order, [&](int i, int j) { add_product(s(i, j), -s(i, k), by_pivot(s(k, j))); });
        sync_block();
    }
    each_element(0, order, [&](int i, int j) {
        a(i, j) = i < j ? s(i, j) : i == j ? signed_pivot(s(j, j)) : quotient(s(i, j), signed_pivot(s(j, j)));
    });
}

} // namespace

void signed_lu_leaf(Call *call, Matrix a)
{
    with_scalar(a.type, [&]<class T>(T) { launch(call, signed_lu_kernel<T>, grid_for(a), view<T>(a)); });
}
