// The eigenvectors of the nodes of divide and conquer. The rotations and permutations of deflation are part
// of U, so the shapes of the products do not depend on the matrix, and the host never waits for a node.
#include "kernels.h"
#include "merge.cuh"

namespace
{

template <class R>
struct Arguments {
    Level<R> level;
    View<R> u, vectors;
    int first;
};

template <class R, class Element>
DEVICE void fill_column(const Arguments<R> &a, Node node, int column, Element element)
{
#pragma unroll 4
    for (int i = node.first + a.level.lane(); i < node.end; i += a.level.lanes)
        a.u(i, column) = R(element(i));
}

template <class R>
DEVICE void vector_of_root(const Arguments<R> &a, Node node, int column, Root root)
{
    const Level<R> &p = a.level;
    const Pole *const numerators = p.kind == LEFT_VECTORS ? p.left_numerators : p.numerators;
    const int coupling_row = p.kind == LEFT_VECTORS ? node.middle - 1 : -1;
    const auto element = [&](int i) {
        const double quotient = numerators[i].weight * reciprocal(root.below(numerators[i].place));
        return i == coupling_row ? -1 : quotient;
    };
    double squares = 0;

#pragma unroll 4
    for (int i = node.first + p.lane(); i < node.end; i += p.lanes)
        squares += element(i) * element(i);
    const double factor = inverse_root(p.sum(squares));
    fill_column(a, node, column, [&](int i) { return element(i) * factor; });
}

// An item is an eigenvalue.
template <class R>
__global__ void form_kernel(Arguments<R> a)
{
    const Level<R> &p = a.level;
    if (p.item() >= (p.depth == 0 ? a.u.cols : p.n))
        return;

    const int number = a.first + p.item(), rank = p.kind == EIGENVECTORS ? number : p.n - 1 - number;
    const int row = p.depth == 0 ? int(p.ranked[rank].row) : p.item();
    const Node node = p.node(row);
    const int column = p.item() - node.first;
    const Member own = p.members[row];

    if (own.group == Member::NONE || (p.kind == LEFT_VECTORS && row == node.end - 1))
        fill_column(a, node, column, [&](int i) { return double(i == row); });
    else if (own.next == Member::NONE)
        vector_of_root(a, node, column, p.roots[node.first + own.group]);
    else
        fill_column(a, node, column, [&](int i) {
            const Member &other = p.members[i];
            return other.group == own.group && other.rank <= own.rank ? other.z * own.along
                   : i == own.next                                    ? own.across
                                                                      : 0;
        });
}

// A thread for each row and COLUMNS columns.
constexpr int COLUMNS = 4;

template <class R>
__global__ void multiply_kernel(Arguments<R> a)
{
    const Level<R> &p = a.level;
    const int index = block_index() * MERGE_THREADS + thread_index(), i = index % p.n,
              left = index / p.n * COLUMNS;
    const Node node = p.node(i);
    const int first = i < node.middle ? node.first : node.middle,
              end = i < node.middle ? node.middle : node.end;
    const int count = node.end - node.first - left;
    R sums[COLUMNS] = {};

    if (count <= 0)
        return;
#pragma unroll 4
    for (int k = first; k < end; k++)
#pragma unroll
        for (int j = 0; j < COLUMNS; j++)
            sums[j] += p.halves(i, k - first) * a.u(k, left + smaller(j, count - 1));
#pragma unroll
    for (int j = 0; j < COLUMNS; j++)
        if (j < count)
            a.vectors(i, left + j) = sums[j];
}

} // namespace

void form_merge_vectors(Call *call, const Merges *merges, int64_t first, Matrix u)
{
    with_real(u.type, [&]<class R>(R) {
        const Level<R> p(*merges);
        launch(call, form_kernel<R>, p.grid(p.depth == 0 ? u.cols : p.n), {p, view<R>(u), {}, int(first)});
    });
}

void multiply_small_merges(Call *call, const Merges *merges, Matrix u, Matrix vectors)
{
    with_real(u.type, [&]<class R>(R) {
        launch(
            call, multiply_kernel<R>,
            independent_blocks(divide_up(u.rows * divide_up(u.cols, COLUMNS), MERGE_THREADS), MERGE_THREADS),
            {Level<R>(*merges), view<R>(u), view<R>(vectors), 0});
    });
}
