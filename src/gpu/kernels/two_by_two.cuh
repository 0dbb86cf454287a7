// A Bunch-Kaufman pivot of order 2.
#pragma once

#include "scalar.cuh"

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
