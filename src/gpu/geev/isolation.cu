// The permutation that isolates eigenvalues. A row with nothing beside the diagonal goes to the end of the
// active range, and then such a column to its start. One block searches, by counts that it keeps up to date,
// so the matrix is moved only once.
#include "kernels.h"
#include "line_blocks.cuh"

namespace
{

template <class T>
struct Search {
    View<T> a;
    int32_t *order, *partners, *in_rows, *in_columns;
    int64_t *bounds;
    bool permutes;
};

// A warp takes a row and its column. Neighbouring warps share the sectors of their rows.
template <class T>
__global__ void count_kernel(Search<T> p)
{
    const int n = int(p.a.rows), i = block_index() * LINE_WARPS + warp_index();
    int in_row = 0, in_column = 0;

    if (i >= n)
        return;
#pragma unroll 4
    for (int k = lane_index(); k < n; k += WARP) {
        in_row += k != i && !(p.a(i, k) == T(0));
        in_column += k != i && !(p.a(k, i) == T(0));
    }
    in_row = warp_sum(in_row);
    in_column = warp_sum(in_column);
    if (lane_index() == 0)
        p.in_rows[i] = in_row, p.in_columns[i] = in_column;
}

// Moves the last empty row of the range to its end, or the first empty column to its start. False if there is
// none. The barriers protect the order and the counts.
template <class T>
DEVICE bool isolate_one(const Search<T> &p, int first, int end, bool of_rows)
{
    int32_t *const counts = of_rows ? p.in_rows : p.in_columns;
    const int place = of_rows ? end - 1 : first;
    int nearness = 0;

    for (int k = first + thread_index(); k < end; k += LINE_THREADS)
        if (counts[p.order[k]] == 0)
            nearness = larger(nearness, of_rows ? k + 1 : end - k);
    nearness = largest_in_block(nearness);
    if (nearness == 0)
        return false;

    const int found = of_rows ? nearness - 1 : end - nearness, line = p.order[found];
    sync_block();
    if (thread_index() == 0) {
        p.order[found] = p.order[place];
        p.order[place] = line;
        p.partners[place] = found;
    }
    for (int k = thread_index(); k < p.a.rows; k += LINE_THREADS)
        counts[k] -= !((of_rows ? p.a(k, line) : p.a(line, k)) == T(0));
    sync_block();
    return true;
}

// An isolated row has nothing in the active columns, so their counts hold.
template <class T>
__global__ void search_kernel(Search<T> p)
{
    int first = 0, end = int(p.a.rows);

    for (int k = thread_index(); k < end; k += LINE_THREADS)
        p.order[k] = k;
    sync_block();
    while (p.permutes && end > 1 && isolate_one(p, first, end, true))
        end--;
    while (p.permutes && end - first > 1 && isolate_one(p, first, end, false))
        first++;
    if (thread_index() == 0)
        p.bounds[0] = first + 1, p.bounds[1] = end;
}

template <class T>
struct Moving {
    const int32_t *order;
    View<T> from, to;
};

template <class T>
__global__ void permute_kernel(Moving<T> p)
{
#pragma unroll 4
    for (int i = thread_index(); i < p.to.rows; i += LINE_THREADS)
        p.to(i, block_index()) = p.from(p.order[i], p.order[block_index()]);
}

template <class T>
__global__ void restore_kernel(Moving<T> p)
{
#pragma unroll 4
    for (int i = thread_index(); i < p.to.rows; i += LINE_THREADS)
        p.to(p.order[i], block_index()) = p.from(i, block_index());
}

} // namespace

void isolate_eigenvalues(Call *call, const Balancing *b, Matrix a, bool permutes)
{
    with_scalar(a.type, [&]<class T>(T) {
        const Search<T> p = {view<T>(a),
                             elements<int32_t>(b->order),
                             elements<int32_t>(b->partners),
                             elements<int32_t>(b->counts),
                             elements<int32_t>(corner(b->counts, 0, 1)),
                             elements<int64_t>(b->bounds),
                             permutes};
        if (permutes)
            launch(call, count_kernel<T>, block_for_each(divide_up(a.rows, LINE_WARPS)), p);
        launch(call, search_kernel<T>, block_for_each(1), p);
    });
}

void permute_both_sides(Call *call, Matrix order, Matrix from, Matrix to)
{
    with_scalar(to.type, [&]<class T>(T) {
        launch(call, permute_kernel<T>, block_for_each(to.cols),
               {elements<int32_t>(order), view<T>(from), view<T>(to)});
    });
}

void restore_row_order(Call *call, Matrix order, Matrix from, Matrix to)
{
    with_scalar(to.type, [&]<class T>(T) {
        launch(call, restore_kernel<T>, block_for_each(to.cols),
               {elements<int32_t>(order), view<T>(from), view<T>(to)});
    });
}
