// The blocks on the diagonal of a Schur form, whose pairs are standard: equal elements on the diagonal, and
// opposite signs beside it. t is anything that gives element (i, j).
#pragma once

#include "gpu/kernels/common.cuh"

// Whether row i of n is the second of a pair.
template <class Schur>
DEVICE bool joins_above(const Schur &t, int i, int n)
{
    using T = std::remove_cvref_t<decltype(t(0, 0))>;
    return !IS_COMPLEX<T> && i > 0 && i < n && !(t(i, i - 1) == T(0));
}

// Of the pair that begins in row i.
template <class Schur>
DEVICE auto imaginary_part_of_pair(const Schur &t, int i)
{
    return std::sqrt(size_of(t(i, i + 1))) * std::sqrt(size_of(t(i + 1, i)));
}

template <class Schur>
DEVICE auto eigenvalue_at(const Schur &t, int i, int n)
{
    const auto im = joins_above(t, i + 1, n) ? imaginary_part_of_pair(t, i)
                    : joins_above(t, i, n)   ? -imaginary_part_of_pair(t, i - 1)
                                             : imaginary(t(i, i));
    return Complex<std::remove_const_t<decltype(im)>>(real(t(i, i)), im);
}
