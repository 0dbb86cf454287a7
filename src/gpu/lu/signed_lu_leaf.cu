// The signed LU factors of a diagonal block, in one block's registers. The threads form a square, and hold
// the matrix cyclically. A step's barrier publishes its row and its column, and two sets of those take turns.
#include "gpu/kernels/common.cuh"
#include "kernels.h"

namespace
{

constexpr int SIDE = MINIATURE ? 8 : 16, THREADS = SIDE * SIDE, OWN = SIGNED_LU_LEAF_ORDER / SIDE;

template <class T>
struct Cross {
    T row[SIGNED_LU_LEAF_ORDER], column[SIGNED_LU_LEAF_ORDER];
};

// At least 1 in size, and about 2 at most if the matrix is unitary.
template <class T>
DEVICE T signed_pivot(T element)
{
    return element + std::copysign(Real<T>(1), real(element));
}

// With the pivot at k, which is number turn of its thread's rows and columns.
template <class T>
DEVICE void eliminate(T (&a)[OWN][OWN], int k, int turn)
{
    Cross<T> &cross = reinterpret_cast<Cross<T> *>(shared_memory())[k % 2];
    const int down = thread_index() % SIDE, across = thread_index() / SIDE, owner = k - turn * SIDE;

#pragma unroll
    for (int i = turn; i < OWN; i++) {
        if (down == owner)
            cross.row[across + i * SIDE] = a[turn][i];
        if (across == owner)
            cross.column[down + i * SIDE] = a[i][turn];
    }
    sync_block();

    const T pivot = signed_pivot(cross.row[k]), inverse = quick_inverse(pivot);
#pragma unroll
    for (int i = turn; i < OWN; i++) {
        const bool is_below = i > turn || down > owner;
        const T l = cross.column[down + i * SIDE] * inverse;

#pragma unroll
        for (int j = turn; j < OWN; j++)
            if (is_below && (j > turn || across > owner))
                add_product(a[i][j], -l, cross.row[across + j * SIDE]);
        if (across == owner && (is_below || down == owner))
            a[i][turn] = is_below ? l : pivot;
    }
}

template <class T>
__global__ void __launch_bounds__(THREADS) signed_lu_kernel(View<T> matrix)
{
    const int order = int(matrix.rows);
    T a[OWN][OWN] = {};
    const auto each_element = [&](auto visit) {
#pragma unroll
        for (int k = 0; k < OWN * OWN; k++) {
            const int i = thread_index() % SIDE + k % OWN * SIDE, j = thread_index() / SIDE + k / OWN * SIDE;
            if (larger(i, j) < order)
                visit(a[k % OWN][k / OWN], matrix(i, j));
        }
    };

    each_element([](T &held, T &stored) { held = stored; });
#pragma unroll
    for (int turn = 0; turn < OWN; turn++)
#pragma unroll 1
        for (int k = turn * SIDE; k < smaller((turn + 1) * SIDE, order); k++)
            eliminate(a, k, turn);
    each_element([](T &held, T &stored) { stored = held; });
}

} // namespace

void signed_lu_leaf(Call *call, Matrix a)
{
    with_scalar(a.type, [&]<class T>(T) {
        launch(call, signed_lu_kernel<T>, independent_blocks(1, THREADS, 2 * sizeof(Cross<T>)), view<T>(a));
    });
}
