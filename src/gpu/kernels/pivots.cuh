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
    TwoByTwo() = default;

    DEVICE TwoByTwo(T first, T off_diagonal, T last, bool hermitian)
        : by_below(off_diagonal), by_above(by_below)
    {
        by_above.inverse = mirrored(by_below.inverse, hermitian);
        a = by_above(first);
        b = by_below(last);
        inverse = Divisor<T>(a * b - T(1))(T(1));
    }

    // w D^-1
    DEVICE Pair<T> divide_row(Pair<T> w) const
    {
        return {inverse * (b * by_above(w.first) - by_above(w.second)),
                inverse * (a * by_below(w.second) - by_below(w.first))};
    }

    // D^-1 w
    DEVICE Pair<T> divide_column(Pair<T> w) const
    {
        const T first = by_above(w.first), second = by_below(w.second);
        return {inverse * (b * first - second), inverse * (a * second - first)};
    }

private:
    Divisor<T> by_below, by_above;
    T a, b, inverse;
};
