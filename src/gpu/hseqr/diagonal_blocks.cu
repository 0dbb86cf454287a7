// What is read from the blocks on the diagonal of a Schur form, with a thread for each row.
#include "gpu/kernels/ipiv.cuh"
#include "kernels.h"
#include "pairs.cuh"

namespace
{

constexpr int THREADS = block_size(256);

template <class T>
struct Eigenvalues {
    View<T> t;
    int first, end;
    T *w;
    Real<T> *wi;
};

template <class T>
__global__ void eigenvalue_kernel(Eigenvalues<T> p)
{
    const int i = block_index() * THREADS + thread_index();
    const View<T> inner = {&p.t(p.first, p.first), p.end - p.first, p.end - p.first, p.t.ld};

    if (i >= p.t.rows)
        return;
    p.w[i] = p.t(i, i) + T(0); // no zero is negative, which would choose the other branch of a root
    if constexpr (!IS_COMPLEX<T>)
        p.wi[i] = i >= p.first && i < p.end ? eigenvalue_at(inner, i - p.first, p.end - p.first).im : 0;
}

template <class T>
struct Marking {
    View<T> t;
    Ipiv select;
    int32_t *marks;
    Selection *result;
};

// One warp. Its barrier lets all lanes read SELECT before any is changed. An Ipiv counts from 1, so there a
// false LOGICAL is -1.
template <class T>
__global__ void marking_kernel(Marking<T> p)
{
    const int n = int(p.t.rows);
    const auto is_set = [&](int i) { return !p.select.data || p.select.get(i) != -1; };
    Selection all = {};

    for (int i = lane_index(); i - lane_index() < n; i += WARP) {
        const bool is_second = joins_above(p.t, i, n), is_first = joins_above(p.t, i + 1, n);
        const bool is_selected =
            i < n && (is_set(i) || (is_second && is_set(i - 1)) || (is_first && is_set(i + 1)));
        const uint32_t selected = warp_vote(is_selected);

        if (i < n)
            p.marks[i] = is_selected ? all.count + lane_count(selected << (WARP - 1 - lane_index())) : 0;
        all.count += lane_count(selected);
        all.is_malformed |= warp_vote(is_first && is_second) != 0;
    }
    sync_warp();
    for (int i = lane_index(); i < n && p.select.data; i += WARP)
        if (const bool stays = p.marks[i] && !joins_above(p.t, i, n); stays != is_set(i))
            p.select.set(i, stays ? 0 : -1);
    if (lane_index() == 0)
        *p.result = all;
}

} // namespace

void extract_eigenvalues(Call *call, Matrix t, Range range, Matrix w, Matrix wi)
{
    with_scalar(t.type, [&]<class T>(T) {
        launch(call, eigenvalue_kernel<T>, independent_blocks(divide_up(t.rows, THREADS), THREADS),
               {view<T>(t), int(range.first), int(range.end), elements<T>(w), elements<Real<T>>(wi)});
    });
}

void mark_selected(Call *call, Matrix t, Matrix select, Matrix marks, Matrix selection)
{
    with_scalar(t.type, [&]<class T>(T) {
        launch(call, marking_kernel<T>, independent_blocks(1, WARP),
               {view<T>(t), Ipiv(is_empty(select) ? Matrix{} : select), elements<int32_t>(marks),
                elements<Selection>(selection)});
    });
}
