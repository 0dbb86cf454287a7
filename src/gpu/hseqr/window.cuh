// A window on the diagonal, and the product U of its transformations, in a block's shared memory.
#pragma once

#include "kernels.h"
#include "short_reflector.cuh"

constexpr int WINDOW_THREADS = block_size(256), WINDOW_WARPS = WINDOW_THREADS / WARP;

static_assert(WIDEST_WINDOW == 2 * WARP && WINDOW_THREADS >= WIDEST_WINDOW);

template <class T>
struct Square {
    T *data;
    int ld;

    DEVICE T &operator()(int i, int j) const
    {
        return data[i + j * ld];
    }
};

template <class T>
struct WindowArguments {
    View<T> h, factors;
    int32_t *places;
    int width;

    explicit WindowArguments(const Windows &w)
        : h(view<T>(w.h)), factors(view<T>(w.factors)), places(elements<int32_t>(w.places)),
          width(int(w.factors.rows))
    {
    }
};

// A set of a window's rows. Each warp finds it for itself.
struct RowSet {
    uint32_t halves[2];

    template <class Test>
    DEVICE RowSet(int rows, Test test)
        : halves{warp_vote(lane_index() < rows && test(lane_index())),
                 warp_vote(lane_index() + WARP < rows && test(lane_index() + WARP))}
    {
    }

    DEVICE bool has(int i) const
    {
        return i < WIDEST_WINDOW && (i < WARP ? halves[0] : halves[1]) >> i % WARP & 1;
    }

    DEVICE int count() const
    {
        return lane_count(halves[0]) + lane_count(halves[1]);
    }

    DEVICE int count_above(int i) const
    {
        const uint32_t earlier = (1U << i % WARP) - 1;
        return i < WARP ? lane_count(halves[0] & earlier)
                        : lane_count(halves[0]) + lane_count(halves[1] & earlier);
    }
};

template <class T>
struct Window {
    Square<T> h, u; // with an odd leading dimension, a row meets no bank twice
    int first = 0, size = 0;

    ANYWHERE Window(Layout &layout, int width)
        : h{layout.take<T>((width | 1) * width), width | 1}, u{layout.take<T>((width | 1) * width), width | 1}
    {
    }

    template <class Visit>
    DEVICE void each_element(Visit visit) const
    {
        const int i = thread_index() % WIDEST_WINDOW;
#pragma unroll 8
        for (int j = thread_index() / WIDEST_WINDOW; j < size && i < size;
             j += WINDOW_THREADS / WIDEST_WINDOW)
            visit(i, j);
    }

    // It ends with a barrier.
    DEVICE void load(const WindowArguments<T> &p, int begin, int end)
    {
        first = begin;
        size = larger(end - begin, 0);
        each_element([&](int i, int j) {
            h(i, j) = p.h(first + i, first + j);
            u(i, j) = i == j ? 1 : 0;
        });
        sync_block();
    }

    // As the block's window. If it has not changed, nothing is updated.
    DEVICE void store(const WindowArguments<T> &p, bool has_changed) const
    {
        if (thread_index() == 0) {
            p.places[2 * block_index()] = first;
            p.places[2 * block_index() + 1] = has_changed ? size : 0;
        }
        if (has_changed)
            each_element([&](int i, int j) {
                p.h(first + i, first + j) = h(i, j);
                p.factors(i, block_index() * p.width + j) = u(i, j);
            });
    }

    // The next two apply a reflector of the rows or columns from k on, with a team of so many threads.

    DEVICE void reflect_rows(ShortReflector<T> r, int k, int order, int from, int member, int team) const
    {
        for (int j = from + member; j < size; j += team)
            r.apply(&h(k, j), 1, order);
    }

    // In the first rows of h, and in all of u.
    DEVICE void reflect_columns(ShortReflector<T> r, int k, int order, int rows, int member, int team) const
    {
        for (int i = member; i < size + rows; i += team)
            r.for_rows().apply(i < size ? &u(i, k) : &h(i - size, k), h.ld, order);
    }
};
