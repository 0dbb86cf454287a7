// The update A := A - v w^H - w v^H, for kernels that hold both triangles.
//
// A reflector may all but exchange a small row with large ones. Those cancel exactly only if the matrix has
// stayed exactly Hermitian: each element and its image take the two terms in LAPACK's order, and the diagonal
// is real. That is slower, so it is kept for graded matrices. The multiply-adds are spelt out, because the
// compiler may fuse those of one branch and not another's.
#pragma once

#include "common.cuh"

// x + a y
template <class T>
DEVICE T fused_sum(T x, Real<T> a, T y)
{
    return from_parts<T>(std::fma(a, real(y), real(x)), std::fma(a, imaginary(y), imaginary(x)));
}

template <class T>
DEVICE void subtract_product(T &element, T a, T b)
{
    element = fused_sum(element, -real(a), b);
    if constexpr (IS_COMPLEX<T>)
        element = fused_sum(element, a.im, T{b.im, -b.re});
}

// Of an element so many rows below the diagonal, from v and w at its row and their conjugates at its column.
// Above the diagonal, the factors of a complex product change places too, so that its parts are added as in
// the image.
template <class T>
DEVICE void subtract_pair(T &element, int below, Pair<T> at_row, Pair<T> at_column)
{
    if (below >= 0)
        subtract_product(element, at_row.first, at_column.second);
    if (below >= 0 || !IS_COMPLEX<T>)
        subtract_product(element, at_row.second, at_column.first);
    else
        subtract_product(element, at_column.first, at_row.second);
    if (below < 0)
        subtract_product(element, at_column.second, at_row.first);
    if (below == 0)
        element = real(element);
}
