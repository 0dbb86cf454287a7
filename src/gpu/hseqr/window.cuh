// A window on the diagonal, and the product U of its transformations, in a block's shared memory.
#pragma once

#include "kernels.h"
#include "short_reflector.cuh"

constexpr int WINDOW_THREADS = block_size(256), WINDOW_WARPS = WINDOW_THREADS / WARP;

static_assert(WIDEST_WINDOW == 2 * WARP && WINDOW_THREADS >= WIDEST_WINDOW);

// Odd, so that a row meets no bank twice.
constexpr int WINDOW_LD = WIDEST_WINDOW + 1;

template <class T, int LD = WINDOW_LD>
struct Square {
    T *data;

    DEVICE T &operator()(int i, int j) const
    {
        return data[i + j * LD];
    }
};

// The part of a row or a column that a reflector changes, in registers. So the loads of several go ahead of
// all arithmetic.
template <class T, int STEP, int ORDER>
struct Segment {
    T *place;
    bool is_used;
    T x0, x1, x2;

    DEVICE Segment(T *x, bool used)
        : place(x), is_used(used), x0(used ? x[0] : T(0)), x1(used ? x[STEP] : T(0)),
          x2(used && ORDER > 2 ? x[2 * STEP] : T(0))
    {
    }

    DEVICE void reflect(ShortReflector<T> r)
    {
        (STEP == 1 ? r : r.for_rows()).template apply<ORDER>(x0, x1, x2);
        if (is_used)
            place[0] = x0, place[STEP] = x1;
        if (is_used && ORDER > 2)
            place[2 * STEP] = x2;
    }
};

template <class T, int ORDER = 3>
using ColumnSegment = Segment<T, 1, ORDER>;
template <class T, int ORDER = 3>
using RowSegment = Segment<T, WINDOW_LD, ORDER>;

template <class T>
struct WindowArguments {
    View<T> h, factors;
    int32_t *places;
    int width;

    explicit WindowArguments(const Windows &w)
        : h(view<T>(w.h)), factors(view<T>(corner(w.factors, 0, w.used * w.factors.rows))),
          places(elements<int32_t>(w.places) + 2 * w.used), width(int(w.factors.rows))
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

// A further row and column of zeros spare a bulge's last step a smaller order.
template <class T>
struct Window {
    Square<T> h, u;
    int first = 0, size = 0;

    ANYWHERE Window(Layout &layout, int width)
        : h{layout.take<T>(WINDOW_LD * (width + 1))}, u{layout.take<T>(WINDOW_LD * (width + 1))}
    {
    }

    template <class Visit>
    DEVICE void each_element(Visit visit) const
    {
        const int i = thread_index() % WIDEST_WINDOW;
#pragma unroll 16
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
        for (int i = thread_index(); i <= size; i += WINDOW_THREADS)
            h(i, size) = h(size, i) = u(i, size) = 0;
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

    // Of column j from row k on, if the window has that column.
    template <int ORDER = 3>
    DEVICE ColumnSegment<T, ORDER> in_column(int j, int k) const
    {
        return {h.data + k + j * WINDOW_LD, j < size};
    }
};

// Of row i from column k on, if it is among the first rows.
template <int ORDER = 3, class T>
DEVICE RowSegment<T, ORDER> in_row(const Square<T> &a, int i, int rows, int k)
{
    return {a.data + i + k * WINDOW_LD, i < rows};
}
