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
__global__ void __launch_bounds__(WINDOW_THREADS, 1) chase_kernel(const __grid_constant__ Arguments<T> p)
{
    const int chain = p.first_chain + block_index(), bulge = chain * p.per_chain + warp_index();
    const int head = p.head - chain * p.windows.width, begin = head - 3 * p.per_chain + 2;
    const int lane = lane_index(), skipped = larger(p.top - head, 0);
    Window<T> w = carve_shared<Window<T>>(p.windows.width);

    w.load(p.windows, larger(begin, p.top), smaller(begin + p.windows.width, p.bottom));
    // The rows of the window in which the bulge begins, and in which it moves.
    const int start = head + skipped - 3 * warp_index() - w.first, top = p.top - w.first;
    const int end = warp_index() < p.per_chain && bulge < p.bulges ? w.size - 1 : 0;
    // U is zero above the bulge's first row, and each bulge has added two subdiagonals.
    const int in_u = larger(start, 0) + lane, subdiagonals = 2 * (warp_index() + 1);

    for (int k = start; k < start + p.steps - skipped; k++) {
        const bool moves = k >= 0 && k < end;
        BulgeStep<T> step = {};

        if (moves) {
            ColumnSegment<T> columns[] = {w.in_column(k + lane, k), w.in_column(k + WARP + lane, k)};

            step = k == top ? BulgeStep<T>{first_reflector(w.h, k, shifts_of(p, bulge)), 0}
                            : BulgeStep<T>::at(w.h, k);
            sync_warp();
            for (ColumnSegment<T> &column : columns)
                column.reflect(step.reflector);
            if (k > top && lane == 0)
                step.clear_column(w.h, k);
        }
        sync_block();
        if (moves) {
            const int of_h = smaller(k + 4, w.size), of_u = smaller(k + 1 + subdiagonals, w.size);
            RowSegment<T> rows[] = {in_row(w.h, lane, of_h, k), in_row(w.h, lane + WARP, of_h, k),
                                    in_row(w.u, in_u, of_u, k), in_row(w.u, in_u + WARP, of_u, k)};

            for (RowSegment<T> &row : rows)
                row.reflect(step.reflector);
        }
        sync_block();
    }
    w.store(p.windows, true);
}

struct Chains {
    int width, per_chain, steps, count; // the steps are those of a launch

    Chains(int64_t window, int64_t bulges)
        : width(int(window)), per_chain(smaller((width + 6) / 8, WINDOW_WARPS)),
          steps(width - 3 * per_chain - 1), count(int(divide_up(bulges, per_chain)))
    {
    }

    // Those whose last bulge has not left the block, and whose first one enters it by the last step.
    Range in_launch(Range block, int64_t number) const
    {
        const int64_t head = number * steps,
                      beyond = head - 3 * (per_chain - 1) - (block.end - block.first - 2);
        return {divide_up(larger<int64_t>(beyond, 0), width),
                smaller<int64_t>((head + steps - 1) / width + 1, count)};
    }
};

} // namespace

int64_t windows_in_sweep(int64_t rows, int64_t width, int64_t bulges)
{
    const Chains chains(width, bulges);
    return chains.count * ((rows + width) / chains.steps + 1);
}

int64_t sweep_launches(Sweep sweep, int64_t width)
{
    const Chains chains(width, sweep.bulges);
    return (sweep.block.end - sweep.block.first + chains.count * width) / chains.steps + 1;
}

int64_t windows_in_launch(Sweep sweep, int64_t width, int64_t number)
{
    const Range moving = Chains(width, sweep.bulges).in_launch(sweep.block, number);
    return larger<int64_t>(moving.end - moving.first, 0);
}

void move_chains(Call *call, const Windows *w, Sweep sweep, int64_t number)
{
    const Chains chains(w->factors.rows, sweep.bulges);
    const Range moving = chains.in_launch(sweep.block, number);
    const int top = int(sweep.block.first);

    with_scalar(w->h.type, [&]<class T>(T) {
        launch(
            call, chase_kernel<T>,
            independent_blocks(moving.end - moving.first, WINDOW_THREADS, bytes_for<Window<T>>(chains.width)),
            {WindowArguments<T>(*w), top, int(sweep.block.end), int(moving.first),
             top + int(number) * chains.steps, chains.per_chain, chains.steps, int(sweep.bulges),
             elements<Complex<Real<T>>>(sweep.shifts), int(sweep.shifts.rows)});
    });
}
