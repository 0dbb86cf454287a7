// The Schur form of a window, by one bulge at a time. Every thread makes each reflector for itself. The
// barriers separate its product from the left and that from the right.
#pragma once

#include "bulge.cuh"
#include "order_two.cuh"

template <class T>
DEVICE Shifts<T> shifts_for(const Square<T> &h, int top, int bottom, int stalled)
{
    constexpr int EXCEPTIONAL_EVERY = 10;

    if (stalled % EXCEPTIONAL_EVERY == 0) {
        const bool at_top = stalled / EXCEPTIONAL_EVERY % 2 == 1;
        const int k = at_top ? top : bottom - 3, row = at_top ? top : bottom - 1;
        return exceptional_shifts(h(row, row), size_of(h(k + 1, k)) + size_of(h(k + 2, k + 1)),
                                  Real<T>(0.75));
    }
    const Complex<Real<T>> last = last_eigenvalue(OrderTwo<T>::at(h, bottom - 2));
    return {last, IS_COMPLEX<T> ? last : conjugate(last)};
}

// The last row at which the bulge can begin, because what it leaves in the column before is negligible.
template <class T>
DEVICE int find_start(const Square<T> &h, int top, int bottom, Shifts<T> shifts)
{
    int start = top;

    for (int k = top + 1 + lane_index(); k < bottom - 2; k += WARP) {
        const ShortReflector<T> r = first_reflector(h, k, shifts);
        const Real<T> around = size_of(h(k - 1, k - 1)) + size_of(h(k, k)) + size_of(h(k + 1, k + 1));

        start = size_of(h(k, k - 1)) * r.tau * (size_of(r.v1) + size_of(r.v2)) <= ULP<T> * around ? k : start;
    }
    return int(warp_max(uint32_t(start)));
}

template <class T>
DEVICE void chase_one_bulge(const Window<T> &w, int top, int bottom, Shifts<T> shifts)
{
    const int start = find_start(w.h, top, bottom, shifts);
    BulgeStep<T> step = {first_reflector(w.h, start, shifts), 0};

    sync_block();
    if (top > 0 && thread_index() == 0)
        w.h(top, top - 1) = 0;
    if (start > top && thread_index() == 0)
        w.h(start, start - 1) = w.h(start, start - 1) * (1 - step.reflector.tau);
    for (int k = start; k < bottom - 1; k++) {
        const int order = smaller(3, bottom - k);

        if (k > start)
            step = BulgeStep<T>::at(w.h, k, order);
        w.reflect_rows(step.reflector, k, order, k, thread_index(), WINDOW_THREADS);
        sync_block();
        w.reflect_columns(step.reflector, k, order, smaller(k + 4, bottom), thread_index(), WINDOW_THREADS);
        if (k > start)
            step.clear_column(w.h, k, order, WINDOW_THREADS - 1 - thread_index());
        sync_block();
    }
}

// For a block of one row or two.
template <class T>
DEVICE void split_off(const Window<T> &w, int top, int bottom)
{
    const bool has_two_rows = bottom - top == 2;
    OrderTwo<T> m = has_two_rows ? OrderTwo<T>::at(w.h, top) : OrderTwo<T>{};
    const ShortReflector<T> r = standardize(m);

    sync_block();
    if (top > 0 && thread_index() == 0)
        w.h(top, top - 1) = 0;
    if (has_two_rows) {
        w.reflect_rows(r, top, 2, bottom, thread_index(), WINDOW_THREADS);
        w.reflect_columns(r, top, 2, top, thread_index(), WINDOW_THREADS);
        if (thread_index() == 0)
            m.store(w.h, top);
    }
    sync_block();
}

// False if it does not converge.
template <class T>
DEVICE bool reduce_to_schur_form(const Window<T> &w, Real<T> tiny)
{
    constexpr int MOST_STALLED = 300;

    for (int bottom = w.size, stalled = 0; bottom > 1;) {
        int split = 0;
        for (int k = 1 + lane_index(); k < bottom; k += WARP)
            split = is_negligible(w.h, k, 0, bottom, tiny) ? k : split;
        const int top = int(warp_max(uint32_t(split)));

        if (bottom - top <= 2) {
            split_off(w, top, bottom);
            bottom = top;
            stalled = 0;
        } else if (++stalled <= MOST_STALLED) {
            chase_one_bulge(w, top, bottom, shifts_for(w.h, top, bottom, stalled));
        } else {
            return false;
        }
    }
    return true;
}
