// Unblocked sytf2, sytrs and sytd2 of one matrix's lower triangle by one block, in the manner of
// block_qr.cuh.
#pragma once

#include "gpu/kernels/pivots.cuh"
#include "symmetric.cuh"

template <class T>
struct Largest {
    Real<T> size;
    int row;
};

// Off the diagonal of a column, from row first on. Sizes are compared by their bits, so even NaNs have an
// order.
template <class T>
DEVICE Largest<T> warp_search(const Symmetric<T> &a, int column, int first, bool ties_go_last)
{
    const auto better = [=](Largest<T> x, Largest<T> y) {
        const bool precedes = ties_go_last ? y.row > x.row : y.row < x.row;
        return bits_of(y.size) > bits_of(x.size) || (bits_of(y.size) == bits_of(x.size) && precedes) ? y : x;
    };
    Largest<T> best = {0, column};

    for (int i = first + lane_index(); i < a.lower.rows; i += WARP)
        if (i != column)
            best = better(best, {size_of(a.get(i, column)), i});
    for (int mask = WARP / 2; mask > 0; mask /= 2)
        best = better(best, {shuffle_xor(best.size, mask), shuffle_xor(best.row, mask)});
    return best;
}

struct Choice {
    int order, partner;
};

// Every warp makes the same choice for itself.
template <class T>
DEVICE Choice warp_choose(const Symmetric<T> &a, int k, bool ties_go_last)
{
    const Real<T> diagonal = size_of(a.get(k, k));
    const Largest<T> in_column = warp_search(a, k, k, ties_go_last);

    if (is_large_enough(diagonal, in_column.size))
        return {1, k};
    const Real<T> in_row = warp_search(a, in_column.row, k, false).size;
    if (is_large_enough(diagonal, in_column.size, in_row))
        return {1, k};
    return {is_large_enough(size_of(a.get(in_column.row, in_column.row)), in_row) ? 1 : 2, in_column.row};
}

// Rows and columns p < q, in the columns from first on.
template <class T>
DEVICE void interchange(const Symmetric<T> &a, int first, int p, int q)
{
    for (int i = first + thread_index(); i < a.lower.rows; i += thread_count()) {
        const T at_p = a.get(i, p);
        if (i == q) {
            a.set(p, q, at_p);
            continue;
        }
        const int other = i == p ? q : i;
        a.set(i, p, a.get(other, q));
        a.set(other, q, at_p);
    }
}

// Computes the pivot's multipliers, and saves its columns in work, which has two.
template <class T>
DEVICE void eliminate(const Symmetric<T> &a, int k, int order, T *work)
{
    const int n = a.lower.rows;
    const T diagonal = a.get(k, k);

    for (int i = k + order + thread_index(); i < n; i += thread_count()) {
        work[i] = a.get(i, k);
        if (order == 1) {
            a.set(i, k, diagonal == T(0) ? work[i] : quotient(work[i], diagonal));
            continue;
        }
        work[n + i] = a.get(i, k + 1);
        const TwoByTwo<T> d(diagonal, a.get(k + 1, k), a.get(k + 1, k + 1), a.hermitian);
        const Pair<T> l = d.divide_row({work[i], work[n + i]});
        a.set(i, k, l.first);
        a.set(i, k + 1, l.second);
    }
}

// Returns INFO. The barriers separate the search, the interchange, the multipliers and the update.
template <class T>
DEVICE int block_sytrf(const Symmetric<T> &a, const Pivots &pivots, T *work)
{
    const int n = pivots.n;
    int info = 0;

    for (int k = 0, end; k < n; k = end) {
        const Choice choice = warp_choose(a, k, pivots.reversed);
        end = k + choice.order;
        if (info == 0 && choice.partner == k && !(size_of(a.get(k, k)) > 0))
            info = pivots.callers_index(k);
        if (thread_index() < choice.order)
            pivots.entry(k + thread_index()) = pivots.value_for(choice.order, choice.partner);
        sync_block();
        if (choice.partner >= end) {
            interchange(a, k, end - 1, choice.partner);
            sync_block();
        }
        eliminate(a, k, choice.order, work);
        sync_block();

        // A := A - L W^H. The pivot's own diagonal only loses its imaginary part.
        for (int c = k + warp_index(); c < n; c += warp_count())
            for (int i = c + lane_index(); i < (c < end ? c + 1 : n); i += WARP) {
                T element = a.get(i, c);
                for (int j = k; j < end && c >= end; j++)
                    add_product(element, -a.lower.get(i, j), mirrored(work[(j - k) * n + c], a.hermitian));
                a.set(i, c, element);
            }
        sync_block();
    }
    return info;
}

template <class T>
DEVICE void warp_swap(const Strided<T> &x, int p, int q)
{
    const T at_p = from_owner(x, p), at_q = from_owner(x, q);
    if (lane_index() == p % WARP)
        x.set(p, 0, at_q);
    if (lane_index() == q % WARP)
        x.set(q, 0, at_p);
}

// x := A^-1 x, from well-formed factors.
template <class T>
DEVICE void warp_sytrs(const Symmetric<T> &a, const Pivots &pivots, const Strided<T> &x)
{
    const int n = pivots.n;

    for (int k = 0, end; k < n; k = end) {
        end = k + pivots.order(k);
        warp_swap(x, end - 1, pivots.partner(k));
        const Pair<T> y = {from_owner(x, k), from_owner(x, end - 1)};
        const Pair<T> z = end == k + 1
                              ? Pair<T>{quotient(y.first, a.get(k, k)), 0}
                              : TwoByTwo<T>(a.get(k, k), a.get(k + 1, k), a.get(k + 1, k + 1), a.hermitian)
                                    .divide_column(y);
        for (int i = own_from(k); i < n; i += WARP) {
            T element = i == k ? z.first : i < end ? z.second : x.get(i);
            for (int j = k; j < end && i >= end; j++)
                add_product(element, -a.lower.get(i, j), j == k ? y.first : y.second);
            x.set(i, 0, element);
        }
    }
    for (int end = n, k; end > 0; end = k) {
        k = end - pivots.order(end - 1);
        for (int j = k; j < end; j++) {
            T sum = 0;
            for (int i = own_from(end); i < n; i += WARP)
                add_product(sum, a.get(j, i), x.get(i));
            sum = warp_sum(sum);
            if (lane_index() == j % WARP)
                x.set(j, 0, x.get(j) - sum);
        }
        warp_swap(x, end - 1, pivots.partner(k));
    }
}

// Leaves d and e in a. The barriers publish the reflector, y = tau A v in work, and the update.
template <class T>
DEVICE void block_sytrd(const Symmetric<T> &a, T *tau, T *work)
{
    const int n = a.lower.rows;

    for (int j = 0; j + 1 < n; j++) {
        const auto v = [&](int i) { return i == j + 1 ? T(1) : a.lower.get(i, j); };
        if (warp_index() == 0) {
            const T next = warp_reflector(a.lower.column(j), j + 1).tau;
            if (lane_index() == 0)
                tau[j] = next;
        }
        sync_block();

        for (int i = j + 1 + thread_index(); i < n; i += thread_count()) {
            T sum = 0;
            for (int c = j + 1; c < n; c++)
                add_product(sum, a.get(i, c), v(c));
            work[i] = tau[j] * sum;
        }
        sync_block();

        // w = y + along_v v, and A := A - v w^H - w v^H
        T sum = 0;
        for (int i = own_from(j + 1); i < n; i += WARP)
            add_product(sum, conjugate(work[i]), v(i));
        const Real<T> along_v = -real(tau[j] * warp_sum(sum)) / 2;
        for (int c = j + 1 + warp_index(); c < n; c += warp_count()) {
            const T v_c = conjugate(v(c)), w_c = conjugate(work[c] + v(c) * along_v);
            for (int i = c + lane_index(); i < n; i += WARP)
                a.set(i, c, a.get(i, c) - v(i) * w_c - (work[i] + v(i) * along_v) * v_c);
        }
        sync_block();
    }
}
