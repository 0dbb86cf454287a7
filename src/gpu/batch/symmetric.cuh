// The items of the symmetric routines' batches, as their kernels see them.
#pragma once

#include "batch.cuh"

template <class T>
struct Symmetric {
    Strided<T> lower;
    bool hermitian;

    DEVICE T get(int i, int j) const
    {
        const T element = lower.get(larger(i, j), smaller(i, j));
        return hermitian && i == j ? real(element) : mirrored(element, hermitian && i < j);
    }

    // x(r) := A(top + r so_many, j), or zero outside the matrix.
    template <int N>
    DEVICE void load(int so_many, int top, int j, T (&x)[N]) const
    {
        const int end = lower.every(so_many, top, j).end;
        const T *below = opaque(lower.place(top, j)), *beside = opaque(lower.place(j, top));
#pragma unroll
        for (int r = 0; r < N; r++) {
            const T element = r < end ? *(r * so_many < j - top ? beside : below) : 0;
            x[r] = hermitian && r * so_many == j - top
                       ? real(element)
                       : mirrored(element, hermitian && r * so_many < j - top);
            below = opaque(below + so_many * lower.row_step);
            beside = opaque(beside + so_many * lower.col_step);
        }
    }

    DEVICE void set(int i, int j, T value) const
    {
        lower.set(larger(i, j), smaller(i, j),
                  hermitian && i == j ? real(value) : mirrored(value, hermitian && i < j));
    }
};

// The caller's IPIV, by positions in the lower view.
struct Pivots {
    int32_t *ipiv;
    int n;
    bool reversed;

    DEVICE int callers_index(int position) const
    {
        return reversed ? n - position : position + 1;
    }

    DEVICE int32_t &entry(int k) const
    {
        return ipiv[callers_index(k) - 1];
    }

    DEVICE int order(int k) const
    {
        return entry(k) < 0 ? 2 : 1;
    }

    DEVICE int partner(int k) const
    {
        return position_of(entry(k));
    }

    // Outside 0 to n - 1 if the value is malformed.
    DEVICE int position_of(int32_t value) const
    {
        const int number = value < -n ? 0 : value < 0 ? -value : value;
        return reversed ? n - number : number - 1;
    }

    DEVICE int32_t value_for(int pivot_order, int pivot_partner) const
    {
        return (pivot_order == 1 ? 1 : -1) * callers_index(pivot_partner);
    }

    DEVICE bool are_well_formed() const
    {
        for (int k = 0; k < n; k += order(k)) {
            const int last = k + order(k) - 1;
            if (partner(k) < last || partner(k) >= n || entry(last) != entry(k))
                return false;
        }
        return true;
    }
};

DEVICE Pivots pivots_of(const BatchArguments &p, int64_t item)
{
    const Strided<int32_t> ipiv = item_of<int32_t>(p, BATCH_IPIV, item);
    return {ipiv.data, ipiv.rows, p.problem.upper};
}

// Copies D and E from the reduced matrix, and makes its diagonal real, by a group of size threads.
template <class T>
DEVICE void store_tridiagonal(const BatchArguments &p, int64_t item, const Symmetric<T> &a, int member,
                              int size)
{
    const Strided<Real<T>> d = item_of<Real<T>>(p, BATCH_D, item), e = item_of<Real<T>>(p, BATCH_E, item);

#pragma unroll 1
    for (int i = member; i < d.rows; i += size) {
        const T diagonal = a.get(i, i), below = i < e.rows ? a.get(i + 1, i) : 0;
        if (IS_COMPLEX<T>)
            a.set(i, i, diagonal);
        d.set(i, 0, real(diagonal));
        if (i < e.rows)
            e.set(i, 0, real(below));
    }
}
