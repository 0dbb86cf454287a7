// After a Bunch-Kaufman panel: moves the columns that its interchanges pushed out into the rest of the
// matrix, puts the factors in their place, and gathers W.
//
// A row beyond the panel has either stayed where it was or become a pivot, so only the panel's own rows and
// columns move. A thread takes one element of the panel, which no other thread reads or writes.
#include "gpu/kernels/common.cuh"
#include "kernels.h"

namespace
{

constexpr int THREADS = block_size(256);

template <class T>
struct Arguments {
    View<T> a, w, factors, updated;
    const int32_t *start, *positions, *sources;
    int top, blocks_per_column;
    bool hermitian;
};

template <class T>
__global__ void sytrf_place_kernel(Arguments<T> p)
{
    const int i = p.top + block_index() % p.blocks_per_column * THREADS + thread_index();
    const int j = block_index() / p.blocks_per_column, column = p.start[0] + j, end = p.start[1];
    if (i >= p.a.rows)
        return;

    const int position = p.positions[i];
    const bool remains = position >= end && column < end;
    p.w(position, j) = remains ? p.updated(i, p.sources[j]) : 0;
    if (column >= end || i < column)
        return;
    const int moved_to = p.positions[column];
    if (remains && moved_to >= end)
        p.a(larger(position, moved_to), smaller(position, moved_to)) =
            mirrored(p.a(i, column), p.hermitian && position < moved_to);
    p.a(i, column) = p.factors(i, j);
}

} // namespace

void sytrf_place(Call *call, const SytrfPanel *panel)
{
    const int64_t blocks_per_column = divide_up(panel->a.rows - panel->top, THREADS);

    with_scalar(panel->a.type, [&]<class T>(T) {
        launch(call, sytrf_place_kernel<T>, independent_blocks(blocks_per_column * panel->w.cols, THREADS),
               {view<T>(panel->a), view<T>(panel->w), view<T>(panel->factors), view<T>(panel->updated),
                elements<int32_t>(panel->start), elements<int32_t>(panel->positions),
                elements<int32_t>(panel->sources), int(panel->top), int(blocks_per_column),
                panel->hermitian});
    });
}
