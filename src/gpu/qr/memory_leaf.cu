// Householder QR of up to 8 columns of any height. They stay in memory, and one pass over them both applies a
// reflector and sums the products for the next.
//
// A thread always takes the same rows, so it reads nothing that another has written. The first threads of
// each block also keep a row of the top square in registers. leaf.cuh has the exchange between warps and
// blocks.
#include "kernels.h"
#include "leaf.cuh"

namespace
{

constexpr int WIDTH = QR_TALL_LEAF_COLUMNS, ROWS_IN_FLIGHT = 2;

// With 64 KB of loads in flight on each multiprocessor, or half that in single precision.
template <class T>
constexpr int THREADS = block_size(sizeof(T) > 8 ? 256 : 512);

template <class T>
using Steps = Leaf<T, WIDTH, THREADS<T> / WARP>;

// Registers cannot be indexed by a variable, so a column is picked by comparing with each.
template <class T>
struct Row {
    T a[WIDTH];

    DEVICE T at(int j) const
    {
        T element = 0;
#pragma unroll
        for (int c = 0; c < WIDTH; c++)
            element = c == j ? a[c] : element;
        return element;
    }

    DEVICE void reflect(int j, T v, T in_column, const T (&weights)[WIDTH])
    {
#pragma unroll
        for (int c = 0; c < WIDTH; c++) {
            add_product(a[c], -v, weights[c]);
            a[c] = c == j ? in_column : a[c];
        }
    }

    // x stands in for the element in column j.
    DEVICE void add_products(int j, T x, T (&sums)[WIDTH]) const
    {
#pragma unroll
        for (int c = 0; c < WIDTH; c++)
            add_product(sums[c], conjugate(x), c == j ? x : a[c]);
    }
};

template <class T>
class Columns
{
public:
    DEVICE explicit Columns(const View<T> &matrix) : a(matrix), top(load(has_top() ? thread_index() : a.rows))
    {
    }

    DEVICE void select(int column, T *pivot_row)
    {
        j = column;
        factor = 1;
#pragma unroll
        for (int c = 0; c < WIDTH; c++)
            if (thread_index() == j)
                pivot_row[c] = top.a[c];
    }

    DEVICE T products()
    {
        T sums[WIDTH] = {};
        top.add_products(j, block_index() == 0 ? top_tail() * factor : 0, sums);
        pass([&](const Row<T> &row) { row.add_products(j, row.at(j) * factor, sums); });
        return transposed_sum<WARP>(sums);
    }

    DEVICE Real<T> largest()
    {
        Real<T> found = largest_part(top_tail());
        pass([&](const Row<T> &row) { found = larger(found, largest_part(row.at(j))); });
        return found;
    }

    DEVICE void multiply(Real<T> by)
    {
        factor = by;
    }

    // Reaches the rows in memory during the next pass.
    DEVICE void reflect(const Step<T> &step)
    {
#pragma unroll
        for (int c = 0; c < WIDTH; c++)
            weights[c] = shuffle(step.weight, c);
        due = j;
        due_factor = factor;
        due_scale = step.h.scale;

        const T v = top_tail() * factor * due_scale;
        if (thread_index() == j)
            top.reflect(j, 1, step.h.beta, weights);
        else if (thread_index() > j)
            top.reflect(j, v, v, weights);
    }

    DEVICE void store(const Steps<T> &leaf)
    {
        pass([](const Row<T> &) {});
#pragma unroll
        for (int c = 0; c < WIDTH; c++)
            if (block_index() == 0 && has_top() && c < a.cols)
                leaf.store_top(thread_index(), c, top.a[c]);
    }

private:
    static constexpr int NOTHING = WIDTH;

    const View<T> &a;
    Row<T> top;
    int j = 0, due = NOTHING;
    Real<T> factor = 1, due_factor = 1;
    T due_scale = 0, weights[WIDTH] = {};

    DEVICE bool has_top() const
    {
        return thread_index() < smaller<int64_t>(WIDTH, a.rows);
    }

    DEVICE T top_tail() const
    {
        return thread_index() > j ? top.at(j) : 0;
    }

    DEVICE Row<T> load(int64_t i) const
    {
        Row<T> row;
#pragma unroll
        for (int c = 0; c < WIDTH; c++)
            row.a[c] = i < a.rows && c < a.cols ? a(i, c) : 0;
        return row;
    }

    DEVICE void catch_up(int64_t i, Row<T> &row) const
    {
        const T v = row.at(due) * due_factor * due_scale;
        row.reflect(due, v, v, weights);
#pragma unroll
        for (int c = 0; c < WIDTH; c++)
            if (i < a.rows && c >= due && c < a.cols)
                a(i, c) = row.a[c];
    }

    template <class Visit>
    DEVICE void pass(Visit visit)
    {
        const int64_t stride = int64_t(block_count()) * THREADS<T>;
        for (int64_t i = WIDTH + block_index() * THREADS<T> + thread_index(); i < a.rows;
             i += ROWS_IN_FLIGHT * stride) {
            Row<T> rows[ROWS_IN_FLIGHT];
#pragma unroll
            for (int k = 0; k < ROWS_IN_FLIGHT; k++)
                rows[k] = load(i + k * stride);
#pragma unroll
            for (int k = 0; k < ROWS_IN_FLIGHT; k++) {
                if (due != NOTHING)
                    catch_up(i + k * stride, rows[k]);
                visit(rows[k]);
            }
        }
        due = NOTHING;
    }
};

template <class T>
__global__ void __launch_bounds__(THREADS<T>, 1)
    memory_leaf_kernel(const __grid_constant__ LeafArguments<T> p)
{
    Steps<T> leaf(p);
    Columns<T> columns(p.a);

    save_rows_above(p);
    for (int j = 0; j < p.a.cols; j++) {
        columns.select(j, leaf.pivot_row(j));
        columns.reflect(leaf.step(j, columns));
    }
    columns.store(leaf);
    leaf.finish();
}

} // namespace

void qr_memory_leaf(Call *call, const QrLeaf *leaf)
{
    with_scalar(leaf->a.type, [&]<class T>(T) {
        const int64_t blocks = smaller(divide_up(leaf->a.rows, THREADS<T>), TUNED(multiprocessors));
        launch(call, memory_leaf_kernel<T>,
               cooperating_blocks(blocks, THREADS<T>, sizeof(typename Steps<T>::Shared)),
               leaf_arguments<T>(call, leaf));
    });
}
