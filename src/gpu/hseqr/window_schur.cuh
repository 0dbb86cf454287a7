// The Schur form of a window, by one bulge at a time. Each reflector waits for the one before, so one warp
// does only what the next one needs. Then a thread takes a row of h or u through all of them. The barriers
// separate the choice of shifts, the chase and those rows.
#pragma once

#include "bulge.cuh"
#include "order_two.cuh"

// A complex window takes one shift at a time. Its square would cost small eigenvalues most of a digit.
template <class T>
constexpr int BULGE_ORDER = IS_COMPLEX<T> ? 2 : 3;

template <class T>
DEVICE ShortReflector<T> opening_reflector(const Square<T> &h, int k, Shifts<T> shifts)
{
    if constexpr (IS_COMPLEX<T>)
        return reflector_along(h(k, k) - shifts.one, h(k + 1, k));
    else
        return first_reflector(h, k, shifts);
}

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
    return {last, conjugate(last)};
}

// The last row at which the bulge can begin, because what it leaves in the column before is negligible.
template <class T>
DEVICE int find_start(const Square<T> &h, int top, int bottom, Shifts<T> shifts)
{
    int start = top;

    for (int k = top + 1 + lane_index(); k < bottom - 2; k += WARP) {
        const ShortReflector<T> r = opening_reflector(h, k, shifts);
        const Real<T> around = size_of(h(k - 1, k - 1)) + size_of(h(k, k)) + size_of(h(k + 1, k + 1));

        start = size_of(h(k, k - 1)) * r.tau * (size_of(r.v1) + size_of(r.v2)) <= ULP<T> * around ? k : start;
    }
    return int(warp_max(uint32_t(start)));
}

// By one warp, which keeps the reflectors. It multiplies only the bulge's own rows from the right.
template <class T>
DEVICE void chase_bulge(const Window<T> &w, int start, int end, ShortReflector<T> first,
                        ShortReflector<T> *kept)
{
    constexpr int ORDER = BULGE_ORDER<T>;
    const int lane = lane_index();
    const auto take_step = [&](int k, bool is_first) {
        ColumnSegment<T, ORDER> columns[] = {w.template in_column<ORDER>(k + lane, k),
                                             w.template in_column<ORDER>(k + WARP + lane, k)};
        const BulgeStep<T> step = is_first ? BulgeStep<T>{first, 0} : BulgeStep<T>::at(w.h, k, ORDER);

        for (ColumnSegment<T, ORDER> &column : columns)
            column.reflect(step.reflector);
        sync_warp();
        in_row<ORDER>(w.h, k + 1 + lane, smaller(k + 1 + ORDER, end), k).reflect(step.reflector);
        if (!is_first && lane == 0)
            step.clear_column(w.h, k);
        if (lane == 0)
            kept[k] = step.reflector.for_rows();
        sync_warp();
    };

    take_step(start, true);
    for (int k = start + 1; k < end - 1; k++)
        take_step(k, false);
}

// The kept reflectors from the k-th on. Each is loaded while the one before is applied.
template <class T>
DEVICE void reflect_row(const Square<T> &a, int i, int k, int end, const ShortReflector<T> *kept)
{
    T x0 = a(i, k), x1 = a(i, k + 1), x2 = a(i, k + 2);
    ShortReflector<T> r = kept[k];

#pragma unroll 4
    for (; k < end - 2; k++) {
        const ShortReflector<T> next = kept[k + 1];
        const T x3 = a(i, k + 3);

        r.template apply<BULGE_ORDER<T>>(x0, x1, x2);
        a(i, k) = x0;
        x0 = x1, x1 = x2, x2 = x3, r = next;
    }
    r.template apply<BULGE_ORDER<T>>(x0, x1, x2);
    a(i, k) = x0, a(i, k + 1) = x1;
}

template <class T>
DEVICE void iterate_once(const Window<T> &w, int top, int bottom, Shifts<T> shifts, ShortReflector<T> *kept)
{
    const int start = find_start(w.h, top, bottom, shifts);
    const ShortReflector<T> first = opening_reflector(w.h, start, shifts);

    sync_block();
    if (top > 0 && thread_index() == 0)
        w.h(top, top - 1) = 0;
    if (start > top && thread_index() == 0)
        w.h(start, start - 1) = w.h(start, start - 1) * (1 - first.tau);
    if (warp_index() == 0)
        chase_bulge(w, start, bottom, first, kept);
    sync_block();
    for (int line = thread_index(); line < 2 * WIDEST_WINDOW; line += WINDOW_THREADS) {
        const bool in_u = line < WIDEST_WINDOW;

        if (const int i = line % WIDEST_WINDOW; i < (in_u ? w.size : bottom - 1))
            reflect_row(in_u ? w.u : w.h, i, in_u ? start : larger(i, start), bottom, kept);
    }
    sync_block();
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
        w.template in_column<2>(bottom + thread_index(), top).reflect(r);
        in_row<2>(w.h, thread_index(), top, top).reflect(r);
        in_row<2>(w.u, thread_index(), w.size, top).reflect(r);
        if (thread_index() == 0)
            m.store(w.h, top);
    }
    sync_block();
}

// False if it does not converge.
template <class T>
DEVICE bool reduce_to_schur_form(const Window<T> &w, Real<T> tiny, ShortReflector<T> *kept)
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
            iterate_once(w, top, bottom, shifts_for(w.h, top, bottom, stalled), kept);
        } else {
            return false;
        }
    }
    return true;
}
