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
        m[k][k] = reciprocal(largest < LEAST ? LEAST : m[k][k]);
#pragma unroll
        for (int e = 5 * (k + 1); e < 20; e++)
            if (e % 5 > k)
                m[e / 5][e % 5] -= m[e / 5][k] * m[k][k] * m[k][e % 5];
    }
#pragma unroll
    for (int k = 3; k >= 0; k--) {
        x[k] = m[k][4];
#pragma unroll
        for (int j = k + 1; j < 4; j++)
            x[k] -= m[k][j] * x[j];
        x[k] *= m[k][k];
    }
#pragma unroll
    for (int e = 15; e >= 0; e--)
        if (e % 4 > e / 4)
            swap_if(columns[e / 4] == e % 4, x[e / 4], x[e % 4]);
}

template <class T>
constexpr int MOST_EXCHANGED = IS_COMPLEX<T> ? 2 : 4;

// G^H D G and G, for the two blocks D. All indices are constants here too.
template <class T>
struct Similarity {
    static constexpr int MOST = MOST_EXCHANGED<T>;

    T d[MOST * MOST], g[MOST * MOST];

    // By a reflector of the rows and columns from K on.
    template <int K>
    DEVICE void transform(ShortReflector<T> r)
    {
        constexpr int COUNT = MOST - K < 3 ? MOST - K : 3;

#pragma unroll
        for (int j = 0; j < MOST; j++)
            r.apply(d + K + j * MOST, 1, COUNT);
#pragma unroll
        for (int i = 0; i < MOST; i++) {
            r.for_rows().apply(d + i + K * MOST, MOST, COUNT);
            r.for_rows().apply(g + i + K * MOST, MOST, COUNT);
        }
    }

    template <int K>
    DEVICE void standardize_at()
    {
        OrderTwo<T> m = OrderTwo<T>::at(Square<T, MOST>{d}, K);

        transform<K>(standardize(m));
        m.store(Square<T, MOST>{d}, K);
    }
};

template <class T>
struct Exchange {
    using R = Real<T>;
    static constexpr int MOST = MOST_EXCHANGED<T>;

    Similarity<T> result;
    int first, upper, lower; // the first row, and the blocks' orders beforehand
    bool is_stable;          // if not, the blocks have to stay as they are

    DEVICE Exchange(const Square<T> &h, int row, int upper_order, int lower_order)
        : first(row), upper(upper_order), lower(lower_order)
    {
        const Square<T> blocks = {&h(first, first)};
        R size = 0, error = 0;

#pragma unroll
        for (int e = 0; e < MOST * MOST; e++) {
            const int i = e % MOST, j = e / MOST;
            result.d[e] = larger(i, j) < order() ? blocks(i, j) : T(0);
            result.g[e] = i == j ? 1 : 0;
            size = larger(size, size_of(result.d[e]));
        }
        const T top = blocks(0, 0), bottom = blocks(order() - 1, order() - 1);

        if (order() == 2)
            result.template transform<0>(reflector_along(blocks(0, 1), bottom - top));
        else if constexpr (!IS_COMPLEX<T>)
            turn_subspace(blocks, power_of_two<T>(-exponent_above<T>(biased_exponent(size), 0)));
#pragma unroll
        for (int e = 0; e < MOST * MOST; e++) {
            const int i = e % MOST, j = e / MOST;
            const T exact = i >= lower && j < lower              ? T(0)
                            : e == 0 && lower == 1               ? bottom
                            : i == j && i == lower && upper == 1 ? top
                                                                 : result.d[e];
            error = larger(error, size_of(result.d[e] - exact));
            result.d[e] = exact;
        }
        is_stable = order() == 2 || error <= larger(10 * ULP<T> * size, LEAST_NORMAL<T>);
        if constexpr (!IS_COMPLEX<T>) {
            if (lower == 2)
                result.template standardize_at<0>();
            if (upper == 2 && lower == 1)
                result.template standardize_at<1>();
            if (upper == 2 && lower == 2)
                result.template standardize_at<2>();
        }
    }

    DEVICE int order() const
    {
        return IS_COMPLEX<T> ? 2 : upper + lower;
    }

    // x := G^H x for a column, or x G for a row.
    template <int STEP>
    DEVICE void apply(T *x) const
    {
        const int count = order();
        T sums[MOST] = {};

#pragma unroll
        for (int k = 0; k < MOST; k++) {
            const T old = k < count ? x[k * STEP] : T(0);
#pragma unroll
            for (int j = 0; j < MOST; j++)
                add_product(sums[j], old, mirrored(result.g[k + j * MOST], STEP == 1));
        }
#pragma unroll
        for (int j = 0; j < MOST; j++)
            if (j < count)
                x[j * STEP] = sums[j];
    }

private:
    // Unknown i + 2 j is -X(i, j). Those that a smaller X lacks are zero.
    DEVICE void turn_subspace(const Square<T> &blocks, R factor)
    {
        const auto at = [&](int i, int j) { return blocks(i, j) * factor; };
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
        result.template transform<0>(r);
        if (lower == 2) {
            R third = 1 - is_pair;
            r.apply(x[2], x[3], third);
            result.template transform<1>(reflector_along(x[3], third, is_pair));
        }
    }
};
