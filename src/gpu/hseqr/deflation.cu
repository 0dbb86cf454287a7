// Aggressive early deflation (Braman, Byers and Mathias), in one block. The Schur form of the last window
// turns the element that joins it to the rest into a spike, s U^H e1. An eigenvalue whose part of that is
// negligible has converged. The others are the next shifts, and their rows go back to Hessenberg form.
#include "contract/signs.h"
#include "window_schur.cuh"
#include "window_sort.cuh"

namespace
{

template <class T>
struct Arguments {
    WindowArguments<T> windows;
    int first, end, seed;
    Complex<Real<T>> *shifts;
    Deflation *result;
};

template <class T>
struct Shared {
    Window<T> window;
    Sorter<T> sorter;
    ShortReflector<T> *reflectors;
    T *spike, *v;
    uint32_t *splits;

    ANYWHERE Shared(Layout &layout, int width)
        : window(layout, width), sorter(layout, width), reflectors(layout.take<ShortReflector<T>>(width)),
          spike(layout.take<T>(width)), v(layout.take<T>(width)), splits(layout.take<uint32_t>(WINDOW_WARPS))
    {
    }
};

// The window's Schur form would cost a run of small rows the digits by which any row below them is larger. So
// the window begins below such a run, if that leaves it enough rows to deflate. The barriers protect the
// exponents.
template <class T>
DEVICE int find_first_row(const Arguments<T> &p, int *exponents)
{
    constexpr int LEAST_ROWS = 16, RUN = 16, MOST_OCTAVES = 6;
    const View<T> &h = p.windows.h;
    const int most = smaller(p.windows.width, p.end - p.first);
    uint32_t left_out = 0;

    if (const int i = p.end - 1 - thread_index(), k = larger(i - 1, p.first); thread_index() < most)
        exponents[thread_index()] = exponent_of(size_of(h(i, i)) + size_of(h(i, k)) + size_of(h(k, i)));
    sync_block();
    static_assert(LEAST_ROWS + WARP + RUN >= WIDEST_WINDOW);
    if (const int rows = LEAST_ROWS + lane_index(); rows + RUN <= most) {
        int below = exponents[0];

        for (int k = 1; k < rows; k++)
            below = larger(below, exponents[k]);
        if (fold<RUN>(exponents + rows, 1, Larger{}) + MOST_OCTAVES < below)
            left_out = uint32_t(most - rows);
    }
    left_out = warp_max(left_out);
    sync_block();
    return p.end - most + int(left_out);
}

// The last row, up to the window's first, that is not joined to those above it. The barrier publishes each
// warp's.
template <class T>
DEVICE int find_top(const Arguments<T> &p, int last, Real<T> tiny, uint32_t *splits)
{
    int split = p.first;

    for (int k = p.first + 1 + thread_index(); k <= last; k += WINDOW_THREADS)
        split = is_negligible(p.windows.h, k, p.first, p.end, tiny) ? k : split;
    split = int(warp_max(uint32_t(split)));
    if (lane_index() == 0)
        splits[warp_index()] = uint32_t(split);
    sync_block();
    const int top = int(warp_max(splits[lane_index() % WINDOW_WARPS]));
    if (top > p.first && thread_index() == 0)
        p.windows.h(top, top - 1) = 0;
    return top;
}

// Returns the rows that are left. Each block is tested when it is last. One that stays gets a key, and rises
// above those that have none yet. The key puts larger eigenvalues first, which keeps a graded matrix graded.
// The barriers protect the keys.
template <class T>
DEVICE int test_blocks(const Shared<T> &s, T joint, Real<T> tiny)
{
    constexpr int OCTAVES_PER_KEY = 3;
    const Window<T> &w = s.window;
    int rows = w.size;

    do {
        int order = 0, key = 0;

        while (rows > 0 && key == 0 && s.sorter.keys[rows - 1] == 0) {
            order = 1 + joins_above(w.h, rows - 1, rows);
            const Real<T> size = size_of(eigenvalue_at(w.h, rows - 1, rows));
            const Real<T> part = larger(size_of(w.u(0, rows - order)), size_of(w.u(0, rows - 1)));

            if (size_of(joint) * part <= larger(tiny, ULP<T> * (size > 0 ? size : size_of(joint))))
                rows -= order;
            else
                key = 1 + int(biased_exponent(size)) / OCTAVES_PER_KEY;
        }
        sync_block();
        if (key > 0 && thread_index() < order)
            s.sorter.keys[rows - 1 - thread_index()] = key;
        sync_block();
    } while (s.sorter.exchange_neighbours(w, rows) > 0);
    return rows;
}

// Pairs come first, so that no two shifts are a real one and a complex one.
template <class T>
DEVICE void list_eigenvalues(const Window<T> &w, int rows, Complex<Real<T>> *shifts)
{
    const RowSet paired(rows,
                        [&](int k) { return joins_above(w.h, k, rows) || joins_above(w.h, k + 1, rows); });

    if (const int i = thread_index(); i < rows)
        shifts[paired.has(i) ? paired.count_above(i) : paired.count() + i - paired.count_above(i)] =
            eigenvalue_at(w.h, i, rows);
}

// Two for every other row of the window, from the last one up. Returns their number.
template <class T>
DEVICE int list_exceptional_shifts(const Arguments<T> &p, const Window<T> &w)
{
    const int pairs = (w.size - 1) / 2;

    if (const int k = thread_index(), i = w.size - 1 - 2 * k; k < pairs) {
        const Shifts<T> s = exceptional_shifts(w.h(i, i), size_of(w.h(i, i - 1)) + size_of(w.h(i - 1, i - 2)),
                                               Real<T>(sign_weight(p.seed * WIDEST_WINDOW + k)));
        p.shifts[2 * k] = s.one;
        p.shifts[2 * k + 1] = s.other;
    }
    return 2 * pairs;
}

// Each warp finds the reflector of x, and the first threads keep its v.
template <class T>
DEVICE Reflector<T> reflector_of(const T *x, int length, T *v)
{
    const auto own = [&](int i) { return i > 0 && i < length ? x[i] : T(0); };
    const T one = own(lane_index()), other = own(lane_index() + WARP);
    const int exponent = exponent_above<T>(warp_max(larger(biased_exponent(one), biased_exponent(other))), 0);
    const Real<T> factor = power_of_two<T>(-exponent);
    const Reflector<T> r = make_reflector(
        x[0], warp_sum(real_dot(one * factor, one * factor) + real_dot(other * factor, other * factor)),
        exponent);

    if (const int i = thread_index(); i < length)
        v[i] = i == 0 ? T(1) : x[i] * factor * r.scale;
    return r;
}

// x := x - tau v (v^H x) for a column, or x - tau (x v) v^H for a row.
template <class T>
DEVICE void reflect_line(T *x, int step, const T *v, int length, T tau, bool is_row)
{
    T sum = 0;

#pragma unroll 4
    for (int k = 0; k < length; k++)
        add_product(sum, mirrored(v[k], !is_row), x[k * step]);
    sum = -(tau * sum);
#pragma unroll 4
    for (int k = 0; k < length; k++)
        add_product(x[k * step], mirrored(v[k], is_row), sum);
}

// The spike is the column before the first. The barriers publish v, the product from the left, and that from
// the right.
template <class T>
DEVICE void restore_hessenberg_form(const Shared<T> &s, int rows)
{
    const Window<T> &w = s.window;

    for (int j = 0; j < rows - 1; j++) {
        T *const x = j == 0 ? s.spike : &w.h(j, j - 1);
        const int length = rows - j, own = thread_index();
        const Reflector<T> r = reflector_of(x, length, s.v);

        sync_block();
        if (own < length)
            x[own] = own == 0 ? r.beta : 0;
        if (j + own < w.size)
            reflect_line(&w.h(j, j + own), 1, s.v, length, conjugate(r.tau), false);
        sync_block();
        for (int i = own; i < w.size + rows; i += WINDOW_THREADS)
            reflect_line(i < w.size ? &w.u(i, j) : &w.h(i - w.size, j), WINDOW_LD, s.v, length, r.tau, true);
        sync_block();
    }
}

template <class T>
__global__ void __launch_bounds__(WINDOW_THREADS, 1) deflation_kernel(const __grid_constant__ Arguments<T> p)
{
    Shared<T> s = carve_shared<Shared<T>>(p.windows.width);
    Window<T> &w = s.window;
    const Real<T> tiny = LEAST_NORMAL<T> / ULP<T> * Real<T>(p.end - p.first);
    const int first = find_first_row(p, s.sorter.keys), top = find_top(p, first, tiny, s.splits);
    const T joint = top == first ? T(0) : p.windows.h(first, first - 1);

    if (thread_index() < p.windows.width)
        s.sorter.keys[thread_index()] = 0;
    w.load(p.windows, first, p.end);
    const int exceptional = p.seed ? list_exceptional_shifts(p, w) : 0;
    const bool converges = reduce_to_schur_form(w, tiny, s.reflectors);
    const int rows = converges ? test_blocks(s, joint, tiny) : w.size;

    if (!exceptional)
        list_eigenvalues(w, rows, p.shifts);
    if (thread_index() == 0)
        *p.result = {w.size, top, first + rows, exceptional ? exceptional : rows, !converges};
    if (rows < w.size) {
        if (const int i = thread_index(); i < w.size)
            s.spike[i] = i < rows ? joint * conjugate(w.u(0, i)) : T(0);
        sync_block();
        restore_hessenberg_form(s, rows);
        if (top < first && thread_index() == 0)
            p.windows.h(first, first - 1) = s.spike[0];
    }
    w.store(p.windows, rows < w.size);
}

} // namespace

int64_t window_width(const Call *call, Type type)
{
    return with_scalar(type, [&]<class T>(T) {
        int width = int(smaller<int64_t>(TUNED(schur_window), WIDEST_WINDOW));

        while (bytes_for<Shared<T>>(width) > size_t(card(call)->shared_bytes))
            width -= 8;
        return width;
    });
}

void deflate_early(Call *call, const Windows *w, Range range, int64_t seed, Matrix shifts, Matrix deflation)
{
    with_scalar(w->h.type, [&]<class T>(T) {
        const WindowArguments<T> windows(*w);
        // With all of the shared memory, it has a multiprocessor to itself.
        launch(call, deflation_kernel<T>,
               independent_blocks(1, WINDOW_THREADS, size_t(card(call)->shared_bytes)),
               {windows, int(range.first), int(range.end), int(seed), elements<Complex<Real<T>>>(shifts),
                elements<Deflation>(deflation)});
    });
}
