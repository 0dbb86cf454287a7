// One thread's exchange of two neighbouring blocks of a Schur form, after Bai and Demmel. With A X - X B = C,
// the columns of [-X; I] span the invariant subspace of [A C; 0 B] that belongs to B.
#pragma once

#include "order_two.cuh"
#include "window.cuh"

template <class T>
DEVICE void swap_if(bool condition, T &a, T &b)
{
    const T kept = a;
    a = condition ? b : a;
    b = condition ? kept : b;
}

// Solves four equations, whose right-hand side is the last column, with complete pivoting. A pivot is raised
// only against overflow: one below the rounding of the largest element still counts where a pair is far from
// normal. All indices are constants, so the matrix stays in registers.
template <class R>
DEVICE void solve_four(R (&m)[4][5], R (&x)[4])
{
    constexpr R LEAST = Format<R>::SAFE_LEAST;
    int columns[4];

#pragma unroll
    for (int k = 0; k < 4; k++) {
        int best = 5 * k;
        R largest = 0;
#pragma unroll
        for (int e = 0; e < 16; e++)
            if (e / 4 >= k && e % 4 >= k && std::fabs(m[e / 4][e % 4]) > largest)
                largest = std::fabs(m[e / 4][e % 4]), best = e;
        columns[k] = best % 4;
#pragma unroll
        for (int e = 5 * (k + 1); e < 20; e++)
            swap_if(e / 5 == best / 4, m[k][e % 5], m[e / 5][e % 5]);
#pragma unroll
        for (int e = 4 * (k + 1); e < 16; e++)
            swap_if(e / 4 == best % 4, m[e % 4][k], m[e % 4][e / 4]);
        m[k][k] = largest < LEAST ? LEAST : m[k][k];
#pragma unroll
        for (int e = 5 * (k + 1); e < 20; e++)
            if (e % 5 > k)
                m[e / 5][e % 5] -= m[e / 5][k] / m[k][k] * m[k][e % 5];
    }
#pragma unroll
    for (int k = 3; k >= 0; k--) {
        x[k] = m[k][4];
#pragma unroll
        for (int j = k + 1; j < 4; j++)
            x[k] -= m[k][j] * x[j];
        x[k] /= m[k][k];
    }
#pragma unroll
    for (int e = 15; e >= 0; e--)
        if (e % 4 > e / 4)
            swap_if(columns[e / 4] == e % 4, x[e / 4], x[e % 4]);
}

template <class T>
struct Exchange {
    using R = Real<T>;
    static constexpr int MOST = IS_COMPLEX<T> ? 2 : 4;

    T result[MOST * MOST], factor[MOST * MOST]; // the first is G^H D G, for the blocks D and the second, G
    int first, upper, lower;                    // the first row, and the blocks' orders beforehand
    bool is_stable;                             // if not, the blocks have to stay as they are

    DEVICE int order() const
    {
        return upper + lower;
    }

    DEVICE void prepare(const Square<T> &h)
    {
        const Square<T, MOST> d = {result};
        R size = 0;

        for (int e = 0; e < MOST * MOST; e++) {
            const int i = e % MOST, j = e / MOST;
            result[e] = larger(i, j) < order() ? h(first + i, first + j) : T(0);
            factor[e] = i == j ? 1 : 0;
            size = larger(size, size_of(result[e]));
        }
        const T top = d(0, 0), bottom = d(order() - 1, order() - 1);
        R error = 0;
        const auto set = [&](int i, int j, T exact) {
            error = larger(error, size_of(d(i, j) - exact));
            d(i, j) = exact;
        };

        if (order() == 2)
            transform(reflector_along(d(0, 1), bottom - top), 0);
        else if constexpr (!IS_COMPLEX<T>)
            turn_subspace(exponent_of(size));
        for (int e = 0; e < upper * lower; e++)
            set(lower + e % upper, e / upper, 0);
        if (lower == 1)
            set(0, 0, bottom);
        if (upper == 1)
            set(lower, lower, top);
        is_stable = order() == 2 || error <= larger(10 * ULP<T> * size, LEAST_NORMAL<T>);
        if (!IS_COMPLEX<T> && lower == 2)
            standardize_at(0);
        if (!IS_COMPLEX<T> && upper == 2)
            standardize_at(lower);
    }

    // x := G^H x for a column, or x G for a row.
    DEVICE void apply(T *x, int step, bool is_row) const
    {
        T old[MOST];

#pragma unroll
        for (int k = 0; k < MOST; k++)
            old[k] = k < order() ? x[k * step] : T(0);
        for (int j = 0; j < order(); j++) {
            T sum = 0;
#pragma unroll
            for (int k = 0; k < MOST; k++)
                add_product(sum, old[k], mirrored(factor[k + j * MOST], !is_row));
            x[j * step] = sum;
        }
    }

private:
    // By a reflector of the rows and columns from k on.
    DEVICE void transform(ShortReflector<T> r, int k)
    {
        const int count = smaller(3, MOST - k);

        for (int j = 0; j < MOST; j++)
            r.apply(result + k + j * MOST, 1, count);
        for (int i = 0; i < MOST; i++) {
            r.for_rows().apply(result + i + k * MOST, MOST, count);
            r.for_rows().apply(factor + i + k * MOST, MOST, count);
        }
    }

    DEVICE void standardize_at(int k)
    {
        const Square<T, MOST> d = {result};
        OrderTwo<T> m = OrderTwo<T>::at(d, k);

        transform(standardize(m), k);
        m.store(d, k);
    }

    // Unknown i + 2 j is -X(i, j). Those that a smaller X lacks are zero.
    DEVICE void turn_subspace(int exponent)
    {
        const auto at = [&](int i, int j) { return scaled(result[i + j * MOST], -exponent); };
        const auto exists = [&](int e) { return e % 2 < upper && e / 2 < lower; };
        R m[4][5], x[4];

#pragma unroll
        for (int k = 0; k < 16; k++) {
            const int e = k / 4, f = k % 4;
            const bool both = exists(e) && exists(f);
            const R of_a = both && e / 2 == f / 2 ? at(e % 2, f % 2) : 0;
            const R of_b = both && e % 2 == f % 2 ? at(upper + f / 2, upper + e / 2) : 0;

            m[e][f] = both ? of_a - of_b : R(e == f);
            if (f == 0)
                m[e][4] = exists(e) ? -at(e % 2, upper + e / 2) : 0;
        }
        solve_four(m, x);

        const R is_pair = R(upper == 2);
        const ShortReflector<T> r = reflector_along(x[0], upper == 2 ? x[1] : 1, is_pair);
        transform(r, 0);
        if (lower == 2) {
            R third = 1 - is_pair;
            r.apply(x[2], x[3], third);
            transform(reflector_along(x[3], third, is_pair), 1);
        }
    }
};
