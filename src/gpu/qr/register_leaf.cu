// Householder QR of up to 32 columns that stay in registers from the first step to the last.
//
// Four neighbouring lanes share four neighbouring columns and take the rows in turn, so a warp spans all 32
// columns and needs no barrier to spread the current one. leaf.cuh has the exchange between warps and
// blocks. A tall leaf is first offered to gram_leaf.cuh, which is several times as fast if it accepts.
#include "gram_leaf.cuh"
#include "kernels.h"
#include "leaf.cuh"

namespace
{

constexpr int THREADS = block_size(256), WARPS = THREADS / WARP, WIDTH = QR_LEAF_COLUMNS;
constexpr int TEAM = 4;             // lanes, and their columns
constexpr int LAYER = WARPS * TEAM; // the rows of a block when each thread has one
constexpr int TOP = WIDTH / LAYER;  // a thread's rows of the top square

// A thread's other rows. More would spill.
template <class T>
constexpr int MOST_ROWS = sizeof(T) > 8 ? 8 : 16;
template <class T>
constexpr int FEWEST_ROWS = MOST_ROWS<T> / 4;

template <class T>
using Steps = Leaf<T, WIDTH, WARPS>;

template <class T>
using Gram = GramLeaf<T, THREADS>;

template <class T>
struct Arguments {
    LeafArguments<T> leaf;
    Message<Wide<T>> *gram_messages; // null if that way is not tried
};

DEVICE int member()
{
    return lane_index() % TEAM;
}

DEVICE int first_column()
{
    return lane_index() - member();
}

// A thread's elements. The first TOP of its rows are in the top square.
template <class T, int ROWS>
struct Tile {
    T a[TOP + ROWS][TEAM];
    T x[TOP + ROWS]; // the tail of the current column, in the same rows
    int j, c;        // the current column, and j % TEAM, which the compiler knows

    DEVICE static int row(int k)
    {
        if (k < TOP)
            return k * LAYER + warp_index() * TEAM + member();
        return WIDTH + ((block_index() * WARPS + warp_index()) * ROWS + k - TOP) * TEAM + member();
    }

    template <class Visit>
    DEVICE void each_element(const View<T> &matrix, Visit visit)
    {
#pragma unroll
        for (int i = 0; i < TEAM; i++)
#pragma unroll
            for (int k = 0; k < TOP + ROWS; k++)
                if (row(k) < int(matrix.rows) && first_column() + i < int(matrix.cols))
                    visit(a[k][i], k < TOP, row(k), first_column() + i);
    }

    // Whether a[k][c] is in the tail of the current column.
    DEVICE bool in_tail(int k) const
    {
        return first_column() == j - c && (k >= TOP || row(k) > j);
    }

    DEVICE void select(int first, int offset, T *pivot_row)
    {
        j = first + offset;
        c = offset;
#pragma unroll
        for (int k = 0; k < TOP + ROWS; k++)
            x[k] = k < TOP && row(k) <= j ? 0 : a[k][c];
        shuffle_all(x, j - c + member());
#pragma unroll
        for (int k = 0; k < TOP; k++)
#pragma unroll
            for (int i = 0; i < TEAM; i++)
                if (row(k) == j)
                    pivot_row[first_column() + i] = a[k][i];
    }

    DEVICE T products() const
    {
        T sums[TEAM];
#pragma unroll
        for (int i = 0; i < TEAM; i++) {
            T chains[2] = {};
#pragma unroll
            for (int k = 0; k < TOP + ROWS; k++)
                add_product(chains[k % 2], k < TOP && block_index() > 0 ? 0 : conjugate(x[k]), a[k][i]);
            sums[i] = chains[0] + chains[1];
        }
        return transposed_sum<TEAM>(sums);
    }

    DEVICE Real<T> largest() const
    {
        Real<T> found = 0;
#pragma unroll
        for (int k = 0; k < TOP + ROWS; k++)
            found = larger(found, largest_part(x[k]));
        return found;
    }

    DEVICE void multiply(Real<T> factor)
    {
#pragma unroll
        for (int k = 0; k < TOP + ROWS; k++) {
            x[k] = x[k] * factor;
            if (in_tail(k))
                a[k][c] = x[k];
        }
    }

    DEVICE void reflect(const Step<T> &step)
    {
        T weights[TEAM];
#pragma unroll
        for (int i = 0; i < TEAM; i++)
            weights[i] = shuffle(step.weight, first_column() + i);
#pragma unroll
        for (int k = 0; k < TOP + ROWS; k++) {
            const bool on_diagonal = k < TOP && row(k) == j;
            const T v = on_diagonal ? 1 : x[k] * step.h.scale;
#pragma unroll
            for (int i = 0; i < TEAM; i++)
                add_product(a[k][i], -v, weights[i]);
            if (in_tail(k))
                a[k][c] = v;
            else if (on_diagonal && first_column() == j - c)
                a[k][c] = step.h.beta;
        }
    }
};

template <class T, int ROWS>
DEVICE void factor_by_columns(const LeafArguments<T> &p)
{
    Steps<T> leaf(p);
    Tile<T, ROWS> tile{};

    tile.each_element(p.a, [&](T &element, bool, int i, int j) { element = p.a(i, j); });
    for (int first = 0; first < p.a.cols; first += TEAM) {
#pragma unroll
        for (int c = 0; c < TEAM; c++) {
            const int j = first + c;
            if (j < p.a.cols) {
                tile.select(first, c, leaf.pivot_row(j));
                tile.reflect(leaf.step(j, tile));
            }
        }
    }
    tile.each_element(p.a, [&](T element, bool in_top, int i, int j) {
        if (!in_top)
            p.a(i, j) = element;
        else if (block_index() == 0)
            leaf.store_top(i, j, element);
    });
    leaf.finish();
}

template <class T, int ROWS>
__global__ void __launch_bounds__(THREADS, 1) register_leaf_kernel(const __grid_constant__ Arguments<T> p)
{
    if (p.gram_messages) {
        Gram<T> gram(p.leaf, p.gram_messages);

        save_rows_above(p.leaf);
        if (gram.factor())
            return;
        sync_block();
    } else {
        save_rows_above(p.leaf);
    }
    factor_by_columns<T, ROWS>(p.leaf);
}

int64_t column_messages()
{
    return 2 * TUNED(multiprocessors) * WIDTH;
}

// Takes the fewest rows a thread that need no more than the wanted blocks.
template <class T, int ROWS>
void launch_leaf(Call *call, const QrLeaf *leaf)
{
    const int64_t blocks = divide_up(larger<int64_t>(leaf->a.rows - WIDTH, 1), int64_t(LAYER) * ROWS);
    if constexpr (ROWS < MOST_ROWS<T>)
        if (blocks > smaller(TUNED(qr_leaf_blocks), TUNED(multiprocessors)))
            return launch_leaf<T, 2 * ROWS>(call, leaf);

    const size_t gram_bytes =
        bytes_for<typename Gram<T>::Shared>(Gram<T>::height_for(leaf->a.rows, int(blocks)), int(blocks));
    const bool tries_gram = leaf->a.rows >= TUNED(qr_gram_rows) && leaf->a.cols > TEAM &&
                            !card(call)->slow_doubles && gram_bytes <= size_t(card(call)->shared_bytes);
    const Matrix gram_messages = corner(leaf->messages, INTEGERS_PER_MESSAGE * column_messages(), 0);

    launch(call, register_leaf_kernel<T, ROWS>,
           cooperating_blocks(blocks, THREADS,
                              larger(sizeof(typename Steps<T>::Shared), tries_gram ? gram_bytes : 0)),
           {leaf_arguments<T>(call, leaf), tries_gram ? elements<Message<Wide<T>>>(gram_messages) : nullptr});
}

} // namespace

int64_t qr_leaf_messages(int64_t m)
{
    const int64_t blocks = divide_up(m + 1, int64_t(LAYER) * FEWEST_ROWS<Complex<double>>);
    return column_messages() + Gram<double>::messages_for(smaller(blocks, TUNED(multiprocessors)));
}

int64_t qr_register_leaf_rows(Type type)
{
    int64_t rows = 0;
    with_scalar(type, [&]<class T>(T) { rows = WIDTH + TUNED(multiprocessors) * LAYER * MOST_ROWS<T>; });
    return smaller(rows, TUNED(qr_register_rows));
}

void qr_register_leaf(Call *call, const QrLeaf *leaf)
{
    with_scalar(leaf->a.type, [&]<class T>(T) { launch_leaf<T, FEWEST_ROWS<T>>(call, leaf); });
}
