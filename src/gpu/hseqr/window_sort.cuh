// Sorts the blocks of a window's Schur form by descending keys, with many exchanges at a time. Blocks with
// equal keys keep their order.
#pragma once

#include "exchange.cuh"
#include "pairs.cuh"

template <class T>
struct Sorter {
    Exchange<T> *exchanges;
    int *keys; // of each row

    ANYWHERE Sorter(Layout &layout, int width)
        : exchanges(layout.take<Exchange<T>>(width / 2)), keys(layout.take<int>(width))
    {
    }

    // Among the first rows. It returns the number of exchanges that were tried, and without any it has no
    // barrier. Where one is not stable, the upper block gets the lower one's key. The barriers separate the
    // making of the factors, their products from the left, and those from the right.
    DEVICE int exchange_neighbours(const Window<T> &w, int rows) const
    {
        const auto order_above = [&](int i) { return 1 + joins_above(w.h, i - 1, rows); };
        const auto rises = [&](int i) { return i > 0 && keys[i] > keys[i - 1]; };
        const RowSet risers(rows, [&](int i) { return rises(i) && !rises(i - order_above(i)); });
        const int count = risers.count(), i = thread_index();

        if (count == 0)
            return 0;
        if (risers.has(i))
            exchanges[risers.count_above(i)] = {w.h, i - order_above(i), order_above(i),
                                                1 + joins_above(w.h, i + 1, rows)};
        sync_block();
        each_line(count, [&](const Exchange<T> &e, int j) {
            if (j >= e.first + e.order() && j < w.size)
                e.template apply<1>(&w.h(e.first, j));
        });
        sync_block();
        each_line(count, [&](const Exchange<T> &e, int k) { finish_row(w, e, k); });
        if (i < count)
            move_keys(exchanges[i]);
        sync_block();
        return count;
    }

private:
    template <class Visit>
    DEVICE void each_line(int count, Visit visit) const
    {
        for (int k = thread_index() / WIDEST_WINDOW; k < count; k += WINDOW_THREADS / WIDEST_WINDOW)
            if (exchanges[k].is_stable)
                visit(exchanges[k], thread_index() % WIDEST_WINDOW);
    }

    DEVICE static void finish_row(const Window<T> &w, const Exchange<T> &e, int i)
    {
        constexpr int MOST = MOST_EXCHANGED<T>;

        if (i < w.size)
            e.template apply<WINDOW_LD>(&w.u(i, e.first));
        if (i < e.first)
            e.template apply<WINDOW_LD>(&w.h(i, e.first));
        if (const int row = i % MOST, column = i / MOST; larger(row, column) < e.order())
            w.h(e.first + row, e.first + column) = e.result.d[i];
    }

    DEVICE void move_keys(const Exchange<T> &e) const
    {
        const int upper = keys[e.first], lower = keys[e.first + e.upper];

        for (int k = 0; k < e.order(); k++)
            keys[e.first + k] = k < e.lower || !e.is_stable ? lower : upper;
    }
};
