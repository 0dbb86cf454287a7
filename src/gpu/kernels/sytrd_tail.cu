// The unblocked reduction to tridiagonal form of a matrix that fits in the blocks' shared memory.
//
// The columns of the whole Hermitian matrix are dealt out in turn. Every block holds the vectors x, v and w
// in registers, a few rows to a thread. In step j a block makes one pass over its columns, which applies the
// previous step's update and takes their products y with x, the scaled tail of column j. One exchange then
// gives everyone y and column j + 1, called g. From B v = g + s y each block computes v, w and the next
// column for itself.
//
// Of a step's three barriers, the first publishes v and w at the block's columns and the scale of x, the
// second the warps' products, and the third is that of the sum v^H B v.
#include "waiting.cuh"

namespace
{

constexpr int THREADS = block_size(512), WARPS = THREADS / WARP;

// A thread's rows are enough for the largest matrix that an H100 holds. A warp sums the products of a group
// of columns at once, which have to fit in its registers.
template <class T>
constexpr int THREAD_ROWS = sizeof(T) == 4   ? 6
                            : sizeof(T) == 8 ? 4
                                             : 3;
template <class T>
constexpr int GROUP_COLUMNS = sizeof(T) > 8 ? 2 : 4;

template <class T>
struct Arguments {
    View<T> a;
    Real<T> *d, *e;
    T *tau;
    int columns, headroom; // columns of each block
    Pair<T> *words;        // g and y
    int *expired;
};

template <class T>
struct Shared {
    Pair<T> *at_columns; // v and w, conjugated
    T *matrix, *products;
    Real<T> *squares, *forms;
    Pair<T> *first; // g and B v at row j + 1
    T *alpha;
    uint32_t *exponents;

    ANYWHERE Shared(Layout &layout, int order, int columns)
    {
        at_columns = layout.take<Pair<T>>(columns);
        first = layout.take<Pair<T>>(1);
        matrix = layout.take<T>(columns * order);
        products = layout.take<T>(columns * WARPS);
        squares = layout.take<Real<T>>(WARPS);
        forms = layout.take<Real<T>>(WARPS);
        alpha = layout.take<T>(1);
        exponents = layout.take<uint32_t>(WARPS);
    }
};

// Each step has words of its own, one for each row below j. They start on a sector of the cache.
ANYWHERE int64_t words_of_step(int order, int j)
{
    return int64_t(j) * ((order + 1) / 2 * 2) - int64_t(j / 2) * ((j - 1) / 2) * 2;
}

template <class T>
class Tail
{
public:
    DEVICE explicit Tail(const Arguments<T> &arguments)
        : p(arguments), order(int(p.a.rows)), shared(carve_shared<Shared<T>>(order, p.columns)),
          owned((order - block_index() + block_count() - 1) / block_count()), waiter(p.expired)
    {
    }

    // A block leaves when its columns are done.
    DEVICE int last_column() const
    {
        return column(owned - 1);
    }

    DEVICE void load()
    {
        for (int c = 0; c < owned; c++)
            each_row(0,
                     [&](int, int i) { shared.matrix[c * order + i] = p.a.symmetric(i, column(c), true); });
        each_row(0, [&](int k, int i) { x[k] = p.a(i, 0); });
#pragma unroll
        for (int k = 0; k < ROWS; k++)
            owned_as[k] = row(k) % block_count() == block_index() ? row(k) / block_count() : -1;
    }

    DEVICE void step(int j)
    {
        const int live = (j - block_index() + block_count()) / block_count(); // the first column after j
        const int exponent = prepare(j);
        const T alpha = *shared.alpha;

        for (int c = live; c < owned; c += GROUP)
            update_and_multiply(j, c);
        const Real<T> squares = block_sum<WARPS>(dot(x, x), shared.squares);

        Pair<T> *words = p.words + words_of_step(order, j) - j / 2 * 2;
        for (int c = live + thread_index(); c < owned; c += THREADS)
            publish(words + column(c),
                    {conjugate(shared.matrix[c * order + j + 1]), fold<WARPS>(shared.products + c * WARPS)});
        advance(j, make_reflector(alpha, squares, exponent), words);
    }

private:
    static constexpr int ROWS = THREAD_ROWS<T>, GROUP = GROUP_COLUMNS<T>;

    const Arguments<T> &p;
    const int order;
    const Shared<T> shared;
    const int owned;
    Waiter waiter;
    int owned_as[ROWS] = {}; // which of the block's columns has this row's number, or -1
    T x[ROWS] = {}, v[ROWS] = {}, w[ROWS] = {};

    DEVICE static int row(int k)
    {
        return k * THREADS + thread_index();
    }

    DEVICE static int column(int c)
    {
        return c * block_count() + block_index();
    }

    DEVICE bool is_live(int j, int k) const
    {
        return row(k) > j && row(k) < order;
    }

    template <class Visit>
    DEVICE void each_row(int j, Visit visit) const
    {
#pragma unroll
        for (int k = 0; k < ROWS; k++)
            if (is_live(j, k))
                visit(k, row(k));
    }

    DEVICE static Real<T> dot(const T (&a)[ROWS], const T (&b)[ROWS])
    {
        Real<T> sum = 0;
#pragma unroll
        for (int k = 0; k < ROWS; k++)
            sum += real_dot(a[k], b[k]);
        return sum;
    }

    // Splits column j into alpha and x, and scales x. Returns the exponent.
    DEVICE int prepare(int j)
    {
        uint32_t largest = 0;
        each_row(j, [&](int k, int i) {
            if (i == j + 1)
                *shared.alpha = x[k];
            if (owned_as[k] >= 0)
                shared.at_columns[owned_as[k]] = {conjugate(v[k]), conjugate(w[k])};
        });
#pragma unroll
        for (int k = 0; k < ROWS; k++) {
            x[k] = is_live(j + 1, k) ? x[k] : 0;
            largest = larger(largest, biased_exponent(x[k]));
        }
        largest = warp_max(largest);
        if (lane_index() == 0)
            shared.exponents[warp_index()] = largest;
        sync_block();

        const int exponent = exponent_above<T>(warp_max(shared.exponents[lane_index() % WARPS]), p.headroom);
#pragma unroll
        for (int k = 0; k < ROWS; k++)
            x[k] = x[k] * power_of_two<T>(-exponent);
        return exponent;
    }

    // All loads come before the first store, since the compiler cannot tell that the columns are apart.
    DEVICE void update_and_multiply(int j, int first) const
    {
        T elements[GROUP][ROWS] = {}, sums[GROUP] = {};
        Pair<T> at_column[GROUP] = {};
#pragma unroll
        for (int c = 0; c < GROUP; c++)
            if (first + c < owned) {
                at_column[c] = shared.at_columns[first + c];
                each_row(j, [&](int k, int i) { elements[c][k] = shared.matrix[(first + c) * order + i]; });
            }
#pragma unroll
        for (int c = 0; c < GROUP; c++)
            if (first + c < owned)
                each_row(j, [&](int k, int i) {
                    T element = elements[c][k];
                    add_product(element, -v[k], at_column[c].second);
                    add_product(element, -w[k], at_column[c].first);
                    shared.matrix[(first + c) * order + i] = element;
                    add_product(sums[c], conjugate(element), x[k]);
                });
        const T sum = transposed_sum<WARP>(sums);
        if (lane_index() < smaller(GROUP, owned - first))
            shared.products[(first + lane_index()) * WARPS + warp_index()] = sum;
    }

    DEVICE void advance(int j, const Reflector<T> &h, const Pair<T> *words)
    {
        Pair<T> received[ROWS] = {};
        waiter.until([&] {
            bool all = true;
            each_row(j, [&](int k, int i) { received[k] = peek(words + i); });
            each_row(j, [&](int k, int) { all &= is_written(received[k]); });
            return all;
        });

        // w holds B v until the sum is known.
#pragma unroll
        for (int k = 0; k < ROWS; k++) {
            v[k] = row(k) == j + 1 ? 1 : h.scale * x[k];
            x[k] = row(k) == j + 1 ? real(received[k].first) : received[k].first;
            w[k] = x[k] + h.scale * received[k].second;
            if (row(k) == j + 1)
                *shared.first = {x[k], w[k]};
        }
        const Real<T> along_v = -real_dot(h.tau, h.tau) / 2 * block_sum<WARPS>(dot(v, w), shared.forms);
        const T first_w = h.tau * shared.first->second + along_v;
#pragma unroll
        for (int k = 0; k < ROWS; k++) {
            w[k] = h.tau * w[k] + v[k] * along_v;
            x[k] = x[k] - v[k] * conjugate(first_w) - w[k];
        }
        if ((j + 1) % block_count() == block_index())
            store(j, h);
    }

    // Every block that reads the matrix has done so before it sent its first word.
    DEVICE void store(int j, const Reflector<T> &h) const
    {
        each_row(j, [&](int k, int i) {
            p.a(i, j) = i == j + 1 ? h.beta : v[k];
            if (i == j + 1) {
                p.a(i, i) = p.d[i] = real(x[k]);
                p.e[j] = h.beta;
                p.tau[j] = h.tau;
            }
        });
    }
};

template <class T>
__global__ void __launch_bounds__(THREADS, 1) sytrd_tail_kernel(const __grid_constant__ Arguments<T> p)
{
    Tail<T> tail(p);

    if (block_index() == 0 && thread_index() == 0)
        p.d[0] = real(p.a(0, 0));
    if (tail.last_column() > 0)
        tail.load();
    for (int j = 0; j < tail.last_column(); j++)
        tail.step(j);
}

} // namespace

int64_t sytrd_tail_order(const Call *call, Type type)
{
    const int64_t blocks = tuning(call)->multiprocessors;
    int order = 0;
    with_scalar(type, [&]<class T>(T) {
        order = int(smaller<int64_t>(tuning(call)->sytrd_tail, THREAD_ROWS<T> * THREADS));
        while (bytes_for<Shared<T>>(order, int(divide_up(order, blocks))) > size_t(card(call)->shared_bytes))
            order--;
    });
    return order;
}

int64_t sytrd_tail_work(int64_t n)
{
    return 2 * words_of_step(int(n), int(n));
}

void sytrd_tail(Call *call, const Tridiagonal *problem, Matrix work)
{
    const int order = int(problem->a.rows), columns = int(divide_up(order, tuning(call)->multiprocessors));

    with_scalar(problem->a.type, [&]<class T>(T) {
        launch(call, sytrd_tail_kernel<T>,
               cooperating_blocks(divide_up(order, columns), THREADS, bytes_for<Shared<T>>(order, columns)),
               {view<T>(problem->a), elements<Real<T>>(problem->d), elements<Real<T>>(problem->e),
                elements<T>(problem->tau), columns, headroom_for(order), elements<Pair<T>>(work),
                expiry_flag(call)});
    });
}
