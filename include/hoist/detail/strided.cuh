// A view of a matrix in any memory and layout.
#pragma once

#include "scalar.cuh"

namespace hoist::detail
{

// Elements (i + r down, j + r right), for r from first up to end.
struct Run {
    int i, j, down, right, end, first = 0;
};

template <class T>
struct Strided {
    T *data;
    int rows, cols;
    int64_t row_step, col_step;
    bool conjugated;

    HOIST_DEVICE T *place(int i, int j) const
    {
        return data + (i * row_step + j * col_step);
    }

    HOIST_DEVICE T get(int i, int j = 0) const
    {
        return mirrored(*place(i, j), conjugated);
    }

    HOIST_DEVICE void set(int i, int j, T value) const
    {
        *place(i, j) = mirrored(value, conjugated);
    }

    // Every so many rows of column j from top on, as far as the matrix has them.
    HOIST_DEVICE Run every(int so_many, int top, int j) const
    {
        return {top, j, so_many, 0, j < cols ? (rows - top + so_many - 1) / so_many : 0};
    }

    // The other elements of x are left as they are.
    template <int N>
    HOIST_DEVICE void load(Run run, T (&x)[N]) const
    {
        walk<N>(run, [&](int r, const T *from) { x[r] = mirrored(*from, conjugated); });
    }

    template <int N>
    HOIST_DEVICE void store(Run run, const T (&x)[N]) const
    {
        walk<N>(run, [&](int r, T *to) { *to = mirrored(x[r], conjugated); });
    }

    template <int N, class Visit>
    HOIST_DEVICE void walk(Run run, Visit visit) const
    {
        const int64_t step = run.down * row_step + run.right * col_step;
        const int end = opaque(run.end);
        T *at = opaque(place(run.i, run.j));
#pragma unroll
        for (int r = 0; r < N; r++, at = opaque(at + step))
            if (r >= run.first && r < end)
                visit(r, at);
    }

    // From element (i, j) on, with at most this many columns.
    HOIST_DEVICE Strided corner(int i, int j, int most_cols = INT32_MAX) const
    {
        return {place(i, j), rows - i, smaller(cols - j, most_cols), row_step, col_step, conjugated};
    }

    HOIST_DEVICE Strided column(int j) const
    {
        return corner(0, j, 1);
    }

    HOIST_DEVICE Strided adjoint() const
    {
        return {data, cols, rows, col_step, row_step, !conjugated};
    }
};

} // namespace hoist::detail
