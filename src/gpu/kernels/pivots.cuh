// Bunch and Kaufman's tests, and their pivots of order 2.
#pragma once

#include "common.cuh"

template <class R>
constexpr R ALPHA = R(0.6403882032022076); // (1 + sqrt(17)) / 8

// Whether a diagonal element is a pivot of order 1, beside the largest other element of its column. A NaN is.
template <class R>
DEVICE bool is_large_enough(R diagonal, R in_column)
{
    return !(diagonal < ALPHA<R> * in_column);
}

// The second chance, given the largest in that element's row. The bound can underflow, and a zero must not
// pass it.
template <class R>
DEVICE bool is_large_enough(R diagonal, R in_column, R in_row)
{
    return diagonal > 0 && diagonal >= ALPHA<R> * in_column * (in_column / in_row);
}

// The matrix [first above; below last]. Its off-diagonal elements are its largest, so they are divided out
// first, and what is left has a determinant near -1.
template <class T>
class TwoByTwo
{
public:
    DEVICE TwoByTwo(T first, T off_diagonal, T last, bool hermitian)
        : below(off_diagonal), above(mirrored(below, hermitian)), a(quotient(first, above)),
          b(quotient(last, below)), inverse(quotient(T(1), a * b - T(1)))
    {
    }

    // w D^-1
    DEVICE Pair<T> divide_row(Pair<T> w) const
    {
        return {inverse * (b * quotient(w.first, above) - quotient(w.second, above)),
                inverse * (a * quotient(w.second, below) - quotient(w.first, below))};
    }

    // D^-1 w
    DEVICE Pair<T> divide_column(Pair<T> w) const
    {
        const T first = quotient(w.first, above), second = quotient(w.second, below);
        return {inverse * (b * first - second), inverse * (a * second - first)};
    }

private:
    T below, above, a, b, inverse;
};
