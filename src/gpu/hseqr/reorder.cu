// A round of the reordering of a Schur form. The windows cover the diagonal, and a block sorts one. A pair
// that lies across the border of two is in neither.
#include "window_sort.cuh"

namespace
{

template <class T>
struct Arguments {
    WindowArguments<T> windows;
    int missing;
    int32_t *marks;
    Reordering *flags;
};

template <class T>
struct Shared {
    Window<T> window;
    Sorter<T> sorter;

    ANYWHERE Shared(Layout &layout, int width) : window(layout, width), sorter(layout, width) {}
};

DEVICE void raise(int32_t *flag)
{
    atomic_max(reinterpret_cast<uint32_t *>(flag), 1U);
}

template <class T>
__global__ void __launch_bounds__(WINDOW_THREADS, 1) reorder_kernel(const __grid_constant__ Arguments<T> p)
{
    Shared<T> s = carve_shared<Shared<T>>(p.windows.width);
    const int n = int(p.windows.h.rows), border = block_index() * p.windows.width - p.missing,
              i = thread_index();
    const int above = larger(border, 0), below = smaller(border + p.windows.width, n);
    const int first = above + joins_above(p.windows.h, above, n),
              end = below - joins_above(p.windows.h, below, n);
    bool has_moved = false;

    if (first + i < end)
        s.sorter.keys[i] = p.marks[first + i] != 0;
    s.window.load(p.windows, first, end);
    const auto count_marks = [&] {
        return RowSet(end - first, [&](int k) { return s.sorter.keys[k]; }).count();
    };
    const int marked = count_marks();

    while (s.sorter.exchange_neighbours(s.window, s.window.size) > 0)
        has_moved = true;
    if (first + i < end)
        p.marks[first + i] = s.sorter.keys[i];
    if (count_marks() > marked && i == 0)
        raise(&p.flags->was_rejected);
    if (has_moved && i == 0)
        raise(&p.flags->has_moved);
    s.window.store(p.windows, has_moved);
}

} // namespace

int64_t reorder_windows(Call *call, const Windows *w, int64_t missing, Matrix marks, Matrix flags)
{
    const int64_t count = divide_up(w->h.rows + missing, w->factors.rows);

    with_scalar(w->h.type, [&]<class T>(T) {
        const WindowArguments<T> windows(*w);
        launch(call, reorder_kernel<T>,
               independent_blocks(count, WINDOW_THREADS, bytes_for<Shared<T>>(windows.width)),
               {windows, int(missing), elements<int32_t>(marks), elements<Reordering>(flags)});
    });
    return count;
}
