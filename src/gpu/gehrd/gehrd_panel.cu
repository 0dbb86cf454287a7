// A panel of gehrd. With Q = I - W V^H so far and Y = A W, a column x of A - Y V^H becomes x - V (W^H x), and
// gives the reflector v. Then
//
//     w = tau (v - W V^H v),   y = tau (A v - Y V^H v).
//
// A warp owns some rows of A, V, W and Y. The device has A^H, so a row lies together, and its product with v
// stays within its block. A column takes two grid barriers: one publishes the sums W^H x, and the other x,
// its norm and V^H x.
#include "gpu/kernels/general_panel.cuh"
#include "kernels.h"

namespace
{

template <class T>
struct Arguments {
    PanelArguments<T> panel;
    View<T> w;
    T *tau;
};

// The rows that are read together, and a thread's elements of each.
constexpr int GROUP = 4;
template <class T>
constexpr int ELEMENTS = sizeof(T) > 8 ? 2 : 4;

template <class T>
DEVICE const T *own_row(const PanelSteps<T> &s, int slot)
{
    return &s.p.a(0, block_index() + slot * block_count());
}

// A panel does not change the rest of A, so the first of the block's rows stay in shared memory, after v. A
// thread reads only the elements that it has copied. Null for the other rows.
template <class T>
DEVICE T *cached_row(const PanelSteps<T> &s, int slot)
{
    return slot + 1 < s.p.shared_vectors ? s.shared.vectors + (slot + 1) * s.m : nullptr;
}

template <class T>
DEVICE int own_rows(const PanelSteps<T> &s)
{
    return (s.m - block_index() + block_count() - 1) / block_count();
}

template <class T>
DEVICE void cache_rows(const PanelSteps<T> &s)
{
    for (int slot = 0; slot < own_rows(s) && cached_row(s, slot); slot++)
        for (int c = thread_index(); c < s.m; c += PANEL_THREADS)
            copy_later(cached_row(s, slot) + c, own_row(s, slot) + c);
    end_copy_group();
    await_copy_groups<0>();
}

// The last reflector begins with 1 in row j, which its owner may not have written yet.
template <class T>
DEVICE void update_column(PanelSteps<T> &s, View<T> w, int j)
{
    const PanelArguments<T> &p = s.p;
    const Line<T> line = {p.row, w, 0, j, 1};
    const T factor = lane_index() < j - 1 ? p.left(lane_index(), j) : T(1);

    line.each_own(0, [&](int i) {
        const T due = warp_sum(lane_index() < j ? conjugate(p.right(lane_index(), i)) * factor : T(0));
        if (lane_index() == 0)
            p.row[i] = conjugate(p.a(j, i)) - due;
    });
    const T weight = j > 0 ? s.project(line) : T(0);
    line.each_own(0, [&](int i) {
        const T due = s.due_in_row(i, j, weight);
        if (lane_index() == 0)
            p.column[i] = p.row[i] - due;
    });
}

// The warps' parts of A v, for a group of the block's rows. A thread reads only its own elements of v.
template <class T>
DEVICE void multiply_group(const PanelSteps<T> &s, int head, int first, int count, T *parts)
{
    const T *rows[GROUP];
    T dots[GROUP] = {};

#pragma unroll
    for (int q = 0; q < GROUP; q++) {
        const int slot = smaller(first + q, count - 1);
        rows[q] = cached_row(s, slot) ? cached_row(s, slot) : own_row(s, slot);
    }
    for (int start = thread_index(); start < s.m; start += ELEMENTS<T> * PANEL_THREADS) {
        T loaded[ELEMENTS<T>][GROUP];

#pragma unroll
        for (int k = 0; k < ELEMENTS<T> * GROUP; k++) {
            const int c = start + k / GROUP * PANEL_THREADS;
            loaded[k / GROUP][k % GROUP] = c >= head && c < s.m ? rows[k % GROUP][c] : T(0);
        }
#pragma unroll
        for (int k = 0; k < ELEMENTS<T>; k++) {
            const int c = start + k * PANEL_THREADS;
            const T element = c < s.m ? s.v[c] : T(0);
#pragma unroll
            for (int q = 0; q < GROUP; q++)
                add_product(dots[q], conjugate(loaded[k][q]), element);
        }
    }
    const T dot = transposed_sum<WARP>(dots);
    if (lane_index() < GROUP)
        parts[lane_index()] = dot;
}

// Sets row i of the column, of V, of W and of Y, given the lane's part of A v.
template <class T>
DEVICE void finish_row(const Arguments<T> &args, const Line<T> &column, const Reflection<T> &r, int i, T part)
{
    const PanelArguments<T> &p = args.panel;
    const int j = column.depth, lane = lane_index();
    const T v = i < column.head ? T(0) : r.element(column, i);
    const T w = v - lanes_sum<WARP>(lane < j ? conjugate(args.w(lane, i)) * r.projection : T(0));
    const T y = lanes_sum<WARP>(part - (lane < j ? conjugate(p.right(lane, i)) * r.projection : T(0)));

    if (lane != j)
        return;
    p.left(j, i) = conjugate(v);
    args.w(j, i) = conjugate(r.h.tau * w);
    p.right(j, i) = conjugate(r.h.tau * y);
    p.a(j, i) = conjugate(i < column.head ? column.x[i] : i == column.head ? T(r.h.beta) : v);
}

// Successive columns go through the rows in opposite directions, so each finds the other's last rows in L2.
// The barriers hand a round's parts to the rows' owners, and back.
template <class T>
DEVICE void reflect(const PanelSteps<T> &s, const Arguments<T> &args, const Line<T> &column,
                    const Reflection<T> &r)
{
    constexpr int ROUND = PanelSteps<T>::ROUND;
    const int count = own_rows(s);
    const auto in_turn = [&](int t, int all) { return column.head % 2 ? all - 1 - t : t; };

    static_assert(ROUND % GROUP == 0);
#pragma unroll 8
    for (int i = thread_index(); i < s.m; i += PANEL_THREADS)
        s.v[i] = i < column.head ? T(0) : r.element(column, i);
    for (int round = 0, rounds = (count + ROUND - 1) / ROUND; round < rounds; round++) {
        const int start = in_turn(round, rounds) * ROUND, size = smaller(ROUND, count - start);

        for (int group = 0, groups = (size + GROUP - 1) / GROUP; group < groups; group++) {
            const int slot = in_turn(group, groups) * GROUP;
            multiply_group(s, column.head, start + slot, count, s.shared.dots + warp_index() * ROUND + slot);
        }
        sync_block();
        for (int slot = warp_index(); slot < size; slot += PANEL_WARPS)
            finish_row(args, column, r, block_index() + (start + slot) * block_count(),
                       lane_index() < PANEL_WARPS ? s.shared.dots[lane_index() * ROUND + slot] : T(0));
        sync_block();
    }
}

template <class T>
__global__ void __launch_bounds__(PANEL_THREADS, 1) gehrd_panel_kernel(const __grid_constant__ Arguments<T> p)
{
    PanelSteps<T> s(p.panel);

    cache_rows(s);
    for (int j = 0; j < p.panel.width; j++) {
        const Line<T> column = {p.panel.column, p.panel.left, j + 1, j, 1};

        update_column(s, p.w, j);
        const Reflection<T> r = s.reflector(column, [](Real<T>) {});
        reflect(s, p, column, r);
        if (block_index() == 0 && thread_index() == 0)
            p.tau[j] = r.h.tau;
    }
}

} // namespace

void gehrd_panel(Call *call, const GeneralPanel *panel, Matrix w, Matrix tau)
{
    with_scalar(panel->a.type, [&]<class T>(T) {
        Arguments<T> p = {{call, *panel}, view<T>(w), elements<T>(tau)};
        const Grid grid = PanelSteps<T>::plan(call, p.panel, 1 + int(divide_up(panel->a.rows, panel->sums.cols / 2)));
        launch(call, gehrd_panel_kernel<T>, grid, p);
    });
}
