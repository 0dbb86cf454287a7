// An eigenvector as complex numbers. It has one column, or the two of a pair.
#pragma once

#include "gpu/hseqr/pairs.cuh"

template <class T>
struct VectorColumns {
    View<T> a;
    int j, order;

    DEVICE Complex<Real<T>> get(int i) const
    {
        return {real(a(i, j)), order == 2 ? real(a(i, j + 1)) : imaginary(a(i, j))};
    }

    DEVICE void set(int i, Complex<Real<T>> value) const
    {
        a(i, j) = from_parts<T>(value.re, value.im);
        if (order == 2)
            a(i, j + 1) = value.im;
    }
};
