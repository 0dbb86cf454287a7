// The triangular factor T of a block of reflectors, from the factors T_b of its parts and G = V^H V.
//
// Row i of T depends on no other. With s = e_i at the start, each part b from i's own on gives T(i, b) = s(b)
// T_b, and takes T(i, b) G(b, :) from the rest of s. A warp computes a row. Element k of s belongs to lane k
// % 32, so there are no barriers.
#include <hoist/detail/block_qr.cuh>

#include "gpu/kernels/common.cuh"
#include "kernels.h"

namespace
{

template <class T>
struct Arguments {
    View<T> given, gram, merged, work;
};

template <class T>
__global__ void merge_kernel(Arguments<T> p)
{
    // Indices count from the block's first column.
    const int order = int(p.merged.rows), part = int(p.given.rows);
    const int origin = block_index() / order * order, i = block_index() - origin;
    const int count = smaller(order, int(p.merged.cols) - origin), gram_row = origin % int(p.gram.rows);
    T *s = &p.work(0, block_index());

    for (int k = lane_index(); k < count; k += WARP) {
        s[k] = Real<T>(k == i);
        if (k < i)
            p.merged(i, origin + k) = 0;
    }
    for (int j = i; j < count; j++) {
        const int begin = j / part * part;
        T entry = 0;
        for (int k = own_from(begin); k <= j; k += WARP)
            add_product(entry, s[k], p.given(k - begin, origin + j));
        entry = warp_sum(entry);
        if (lane_index() == 0)
            p.merged(i, origin + j) = entry;
#pragma unroll 4
        for (int k = own_from(begin + part); k < count; k += WARP)
            add_product(s[k], -entry, conjugate(p.gram(gram_row + k, origin + j)));
    }
}

} // namespace

void merge_factors(Call *call, Matrix given, Matrix gram, Matrix merged, Matrix work)
{
    with_scalar(merged.type, [&]<class T>(T) {
        launch(call, merge_kernel<T>, independent_blocks(merged.cols, WARP),
               {view<T>(given), view<T>(gram), view<T>(merged), view<T>(work)});
    });
}
