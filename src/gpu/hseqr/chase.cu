// A sweep of the QR iteration with small bulges. They go in chains, three rows apart, with a warp for each
// bulge and a block for each chain. A launch moves every chain from the top of its window to the bottom, and
// the chains are one window apart.
//
//     b b b . . . . .       . . . . b b b .
//     first           end   first           end
//
// All bulges of a chain take a step together. The barriers separate their products from the left and those
// from the right.
#include "bulge.cuh"

namespace
{

template <class T>
struct Arguments {
    WindowArguments<T> windows;
    int top, bottom;
    int first_chain, head; // the row of the very first bulge's next step
    int per_chain, steps, bulges;
    const Complex<Real<T>> *shifts;
    int shift_count;
};

// An odd one out serves twice.
template <class T>
DEVICE Shifts<T> shifts_of(const Arguments<T> &p, int bulge)
{
    const int k = 2 * (bulge % ((p.shift_count + 1) / 2));
    return {p.shifts[k], p.shifts[smaller(k + 1, p.shift_count - 1)]};
}

template <class T>
__global__ void __launch_bounds__(WINDOW_THREADS) chase_kernel(const __grid_constant__ Arguments<T> p)
{
    const int chain = p.first_chain + block_index(), bulge = chain * p.per_chain + warp_index();
    const int head = p.head - chain * p.windows.width, begin = head - 3 * p.per_chain + 2;
    const bool has_bulge = warp_index() < p.per_chain && bulge < p.bulges;
    Window<T> w = carve_shared<Window<T>>(p.windows.width);

    w.load(p.windows, larger(begin, p.top), smaller(begin + p.windows.width, p.bottom));
    for (int t = larger(p.top - head, 0); t < p.steps; t++) {
        const int row = head + t - 3 * warp_index(), k = row - w.first, order = smaller(3, p.bottom - row);
        const bool moves = has_bulge && row >= p.top && order > 1;
        BulgeStep<T> step = {};

        if (moves) {
            step = row == p.top ? BulgeStep<T>{first_reflector(w.h, k, shifts_of(p, bulge)), 0}
                                : BulgeStep<T>::at(w.h, k, order);
            sync_warp();
            w.reflect_rows(step.reflector, k, order, k, lane_index(), WARP);
            if (row > p.top)
                step.clear_column(w.h, k, order, lane_index());
        }
        sync_block();
        if (moves)
            w.reflect_columns(step.reflector, k, order, smaller(k + 4, w.size), lane_index(), WARP);
        sync_block();
    }
    w.store(p.windows, true);
}

} // namespace

void run_sweep(Call *call, const Windows *w, Sweep sweep)
{
    const int width = int(w->factors.rows), top = int(sweep.block.first), bottom = int(sweep.block.end);
    const int per_chain = smaller((width + 6) / 8, WINDOW_WARPS), steps = width - 3 * per_chain - 1;
    const int chains = int(divide_up(sweep.bulges, per_chain));

    for (int head = top;; head += steps) {
        // The chains whose last bulge has not left the block, and whose first one enters it by the last step.
        const int first = int(divide_up(larger(head - 3 * (per_chain - 1) - (bottom - 2), 0), width));
        const int end = smaller((head - top + steps - 1) / width + 1, chains);

        if (first >= chains)
            return;
        if (first >= end)
            continue;
        with_scalar(w->h.type, [&]<class T>(T) {
            launch(call, chase_kernel<T>,
                   independent_blocks(end - first, WINDOW_THREADS, bytes_for<Window<T>>(width)),
                   {WindowArguments<T>(*w), top, bottom, first, head, per_chain, steps, int(sweep.bulges),
                    elements<Complex<Real<T>>>(sweep.shifts), int(sweep.shifts.rows)});
        });
        update_around_windows(call, w, end - first);
    }
}
