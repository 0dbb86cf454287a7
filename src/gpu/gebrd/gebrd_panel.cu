// A panel of gebrd, which reads the rest of the matrix once for each column. The product with a column's
// reflector gives the next row an element at a time. So each column is added to the product with that row at
// once, and the sum is scaled when the row's reflector is known (Howell et al., "Cache efficient
// bidiagonalization using BLAS 2.5 operators").
#include "gpu/kernels/general_panel.cuh"
#include "kernels.h"

namespace
{

template <class T>
struct Arguments {
    PanelArguments<T> panel;
    Real<T> *d, *e;
    T *tauq, *taup;
};

// The last row's reflector begins with 1 in this column, which its owner may not have written yet.
template <class T>
DEVICE void update_column(const PanelSteps<T> &s, const Line<T> &column)
{
    const int j = column.head, last = column.depth - 1;
    const T factor = lane_index() < last ? s.p.right(lane_index(), j) : T(1);

    column.each_own(j, [&](int i) {
        const T element = s.p.a(i, j) - s.due_in_row(i, column.depth, factor);
        if (lane_index() == 0)
            s.p.column[i] = element;
    });
}

// The lane's share of the blocks' w in the warp's row of a run. Neighbouring threads read neighbouring rows,
// and shared memory transposes their sums.
template <class T>
DEVICE T share_of_w(const PanelSteps<T> &s, int top)
{
    const int row = thread_index() % PANEL_WARPS, share = thread_index() / PANEL_WARPS;
    T sum = 0;

#pragma unroll 5
    for (int b = share; b < block_count(); b += WARP)
        sum += s.p.vectors(smaller(top + row, s.m - 1), 2 * b + 1);
    sync_block();
    s.shared.parts[row * PANEL_SUMS + share] = sum;
    sync_block();
    return s.shared.parts[warp_index() * PANEL_SUMS + lane_index()];
}

template <class T>
DEVICE void reflect_rows(const PanelSteps<T> &s, const Line<T> &row, const Reflection<T> &r)
{
    const PanelArguments<T> &p = s.p;

    if (lane_index() == row.depth)
        row.each_own(row.head, [&](int c) {
            const T element = conjugate(r.element(row, c));
            p.right(row.depth, c) = element;
            p.a(row.head - 1, c) = c == row.head ? r.h.beta : element;
        });
    for (int top = block_index() * PANEL_WARPS; top < s.m; top += block_count() * PANEL_WARPS) {
        const int i = top + warp_index(), safe = smaller(larger(i, row.head), s.m - 1);
        const T pending = lane_index() < row.depth ? conjugate(p.left(lane_index(), safe)) : T(0);
        const T first = p.a(safe, row.head);
        const T product = first + lanes_sum<WARP>(share_of_w(s, top) * r.h.scale - pending * r.projection);

        if (lane_index() == row.depth && i >= row.head && i < s.m)
            p.left(row.depth, i) = conjugate(r.h.tau * product);
    }
}

template <class T>
__global__ void __launch_bounds__(PANEL_THREADS, 1) gebrd_panel_kernel(const __grid_constant__ Arguments<T> p)
{
    PanelSteps<T> s(p.panel);
    const bool reports = block_index() == 0 && thread_index() == 0;

    for (int j = 0; j < p.panel.width; j++) {
        const Line<T> column = s.column_at(j, 2 * j), row = s.row_at(j, 2 * j + 1);

        update_column(s, column);
        const Reflection<T> left = s.reflector(column, [](Real<T>) {});
        s.template reflect_columns<true>(column, left);
        if (reports) {
            p.d[j] = left.h.beta;
            p.tauq[j] = left.h.tau;
        }
        if (row.head == s.n)
            return;

        s.publish_w();
        const Reflection<T> right = s.reflector(row, [&](Real<T> factor) {
            s.multiply_again(j, factor);
            s.publish_w();
        });
        reflect_rows(s, row, right);
        if (reports) {
            p.e[j] = right.h.beta;
            p.taup[j] = right.h.tau;
        }
    }
}

} // namespace

void gebrd_panel(Call *call, const GeneralPanel *panel, Bidiagonal results)
{
    with_scalar(panel->a.type, [&]<class T>(T) {
        Arguments<T> p = {{call, *panel},
                          elements<Real<T>>(results.d),
                          elements<Real<T>>(results.e),
                          elements<T>(results.tauq),
                          elements<T>(results.taup)};
        const Grid grid = PanelSteps<T>::plan(call, p.panel, 2);
        launch(call, gebrd_panel_kernel<T>, grid, p);
    });
}
