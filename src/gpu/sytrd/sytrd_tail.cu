// The unblocked reduction to tridiagonal form of a matrix that fits in the blocks' registers and shared
// memory.
//
// The columns of the whole Hermitian matrix are cyclic over the blocks, and the rows to twice as
// many threads, so that the last ones come out even. A thread holds its rows of its block's columns, and of
// the vectors x, v and w. Each phase finishes one of its rows and two of its columns, and has code of its own
// for what is left. The first columns are in shared memory, and the last in registers.
//
// In step j a block makes one pass over its columns, which applies the previous step's update and takes their
// products y with x, the scaled tail of column j. One exchange then gives everyone y and column j + 1, called
// g. From B v = g + s y each block computes v, w and the next column for itself.
//
// Of a step's three barriers, the first publishes v and w at the block's columns and the scale of x, the
// second the warps' products, and the third is that of the sum v^H B v.
#include "gpu/kernels/rank_two.cuh"
#include "gpu/kernels/waiting.cuh"
#include "kernels.h"

namespace
{

constexpr int THREADS = block_size(256), WARPS = THREADS / WARP;

// As many as an H100 has room for. A thread's rows and columns are numbered from the last one.
template <class T>
constexpr int THREAD_ROWS = sizeof(T) == 4   ? 12
                            : sizeof(T) == 8 ? 8
                                             : 5;
template <class T>
constexpr int REGISTER_COLUMNS = sizeof(T) == 4   ? 10
                                 : sizeof(T) == 8 ? 8
                                                  : 4;

template <class T>
struct Arguments {
    View<T> a;
    Real<T> *d, *e;
    T *tau;
    int phases, headroom;
    Pair<T> *words; // g and y
    int *expired;
};

template <class T>
struct Exchanged {
    static constexpr int COLUMNS = 2 * THREAD_ROWS<T>;

    Pair<T> at_columns[COLUMNS]; // v and w, conjugated
    Pair<T> first;               // g and B v at row j + 1
    T next[COLUMNS], products[WARPS][COLUMNS], alpha;
    Real<T> squares[WARPS], forms[WARPS];
    uint32_t exponents[WARPS];
};

template <class T>
struct Shared {
    Exchanged<T> *small;
    T *matrix;

    ANYWHERE Shared(Layout &layout, int phases)
        : small(layout.take<Exchanged<T>>(1)),
          matrix(layout.take<T>(larger(2 * phases - REGISTER_COLUMNS<T>, 0) * THREAD_ROWS<T> * THREADS))
    {
    }
};

// A step that has some rows left has a word for each, from the last row up. They start on a sector of the
// cache.
ANYWHERE int64_t words_before(int left)
{
    return int64_t(left / 2) * ((left + 1) / 2) * 2;
}

template <class T>
class Tail
{
public:
    DEVICE explicit Tail(const Arguments<T> &arguments)
        : p(arguments), order(int(p.a.rows)), blocks(block_count()),
          shared(carve_shared<Shared<T>>(p.phases)), small(*shared.small), waiter(p.expired)
    {
    }

    // A block leaves when its columns are done.
    DEVICE void run()
    {
        if (block_index() == 0 && thread_index() == 0)
            p.d[0] = real(p.a(0, 0));
        if (block_index() >= order - 1)
            return;
        load();
        is_graded = find_grading();
        run_phases<ROWS>(order - 1);
    }

private:
    using R = Real<T>;
    static constexpr int ROWS = THREAD_ROWS<T>, COLUMNS = 2 * ROWS, IN_REGISTERS = REGISTER_COLUMNS<T>;
    static constexpr int NO_ROW = 1 << 30;

    const Arguments<T> &p;
    const int order, blocks;
    const Shared<T> shared;
    Exchanged<T> &small;
    Waiter waiter;
    const int first_row = thread_index() < 2 * blocks ? thread_index() : NO_ROW;
    T a[IN_REGISTERS][ROWS], x[ROWS], v[ROWS] = {}, w[ROWS] = {};
    bool is_graded = false;

    // These two count back from the last row and column. With some left, row j + 1 is number left - 1.

    DEVICE int row(int k) const
    {
        return first_row + 2 * k * blocks;
    }

    DEVICE int column(int c) const
    {
        return block_index() + c * blocks;
    }

    DEVICE T &element(int c, int k)
    {
        return c < IN_REGISTERS ? a[c][k]
                                : shared.matrix[((c - IN_REGISTERS) * ROWS + k) * THREADS + thread_index()];
    }

    DEVICE T given(int i, int j) const
    {
        return i < order && j < order ? p.a.symmetric(order - 1 - i, order - 1 - j, true) : 0;
    }

    DEVICE void load()
    {
#pragma unroll
        for (int k = 0; k < ROWS; k++) {
            x[k] = given(row(k), order - 1);
#pragma unroll
            for (int c = 0; c < IN_REGISTERS; c++)
                a[c][k] = given(row(k), column(c));
        }
        for (int c = IN_REGISTERS; c < 2 * p.phases; c++)
#pragma unroll 4
            for (int k = 0; k < ROWS; k++)
                shared.matrix[((c - IN_REGISTERS) * ROWS + k) * THREADS + thread_index()] =
                    given(row(k), column(c));
    }

    // The size of a row, as far as three of its elements tell.
    DEVICE int exponent_of(int i) const
    {
        const auto at = [&](int j) { return biased_exponent(p.a.symmetric(i, j, true)); };
        return int(
            larger(at(i), larger(at(smaller(i + 1, order - 1)), at(i > 0 ? i - 1 : smaller(2, order - 1)))));
    }

    // The barriers publish the warps' findings, and free their places.
    DEVICE bool find_grading()
    {
        constexpr int MOST_GRADING = 5;
        const int first = exponent_of(0);
        uint32_t found = 0;

#pragma unroll 4
        for (int i = thread_index(); i < order; i += THREADS) {
            const int difference = exponent_of(i) - first;
            found |= larger(difference, -difference) > MOST_GRADING;
        }
        found = warp_max(found);
        if (lane_index() == 0)
            small.exponents[warp_index()] = found;
        sync_block();
        found = fold<WARPS>(small.exponents, 1, Larger{});
        sync_block();
        return found;
    }

    template <int LIVE>
    DEVICE void run_phases(int left)
    {
#pragma unroll 1
        for (; left > larger(2 * (LIVE - 1) * blocks, block_index()); left--)
            step<LIVE>(left);
        if constexpr (LIVE > 1)
            run_phases<LIVE - 1>(left);
    }

    template <int LIVE>
    DEVICE static R dot(const T (&one)[ROWS], const T (&other)[ROWS])
    {
        R sums[2] = {};
#pragma unroll
        for (int k = 0; k < LIVE; k++)
            sums[k % 2] += real_dot(one[k], other[k]);
        return sums[0] + sums[1];
    }

    // Splits column j into alpha and x, and scales x. Returns the exponent.
    template <int LIVE>
    DEVICE int prepare(int left)
    {
        const bool has_columns = first_row == block_index() || first_row == block_index() + blocks;
        uint32_t largest = 0;

        if (row(LIVE - 1) == left - 1)
            small.alpha = x[LIVE - 1];
        x[LIVE - 1] = row(LIVE - 1) < left - 1 ? x[LIVE - 1] : 0;
#pragma unroll
        for (int k = 0; k < LIVE; k++) {
            if (has_columns)
                small.at_columns[2 * k + (first_row >= blocks)] = {conjugate(v[k]), conjugate(w[k])};
            largest = larger(largest, biased_exponent(x[k]));
        }
        largest = warp_max(largest);
        if (lane_index() == 0)
            small.exponents[warp_index()] = largest;
        sync_block();

        const int exponent = exponent_above<T>(fold<WARPS>(small.exponents, 1, Larger{}), p.headroom);
#pragma unroll
        for (int k = 0; k < LIVE; k++)
            x[k] = x[k] * power_of_two<T>(-exponent);
        return exponent;
    }

    // Only its sign is right, which the compiler knows for all but two columns of each row.
    DEVICE int below_diagonal(int c, int k) const
    {
        return c / 2 == k ? column(c % 2) - first_row : c / 2 - k;
    }

    // A warp sums the products of a group of columns at once.
    template <int LIVE, int FIRST, bool IN_ORDER>
    DEVICE void update_and_multiply(bool has_next_row)
    {
        constexpr int REST = 2 * LIVE - FIRST, GROUP = REST > 4 && sizeof(T) <= 8 ? 8 : REST > 2 ? 4 : 2;
        T sums[GROUP] = {};

#pragma unroll
        for (int c = FIRST; c < FIRST + smaller(GROUP, REST); c++) {
            const Pair<T> at_column = small.at_columns[c];
#pragma unroll
            for (int k = 0; k < LIVE; k++) {
                T value = element(c, k);
                subtract_pair(value, IN_ORDER ? below_diagonal(c, k) : 1, {v[k], w[k]}, at_column);
                element(c, k) = value;
                add_product(sums[c - FIRST], conjugate(value), x[k]);
                if (k == LIVE - 1 && has_next_row)
                    small.next[c] = conjugate(value);
            }
        }
        const T sum = transposed_sum<WARP>(sums);
        if constexpr (GROUP < REST)
            update_and_multiply<LIVE, FIRST + GROUP, IN_ORDER>(has_next_row);
        if (lane_index() < smaller(GROUP, REST))
            small.products[warp_index()][FIRST + lane_index()] = sum;
    }

    // Marking the words may have pushed them out of L2.
    DEVICE void prefetch_words(int left) const
    {
        constexpr int AHEAD = 6, PER_SECTOR = larger(32 / int(sizeof(Pair<T>)), 1);
        const int i = (block_index() + (THREADS - 1 - thread_index()) * blocks) * PER_SECTOR;
        if (i < left - AHEAD)
            prefetch(p.words + words_before(left - AHEAD) + i);
    }

    // The update hides the latency of the norm's sum, if no branch lies between them.
    template <int LIVE, bool IN_ORDER>
    DEVICE void sweep(int left)
    {
        const R squares = lanes_sum<WARP>(dot<LIVE>(x, x));

        update_and_multiply<LIVE, 0, IN_ORDER>(row(LIVE - 1) == left - 1);
        if (lane_index() == 0)
            small.squares[warp_index()] = squares;
    }

    template <int LIVE>
    DEVICE void step(int left)
    {
        Pair<T> *const words = p.words + words_before(left);
        const int exponent = prepare<LIVE>(left), c = thread_index();
        const T alpha = small.alpha;

        if (is_graded)
            sweep<LIVE, true>(left);
        else
            sweep<LIVE, false>(left);
        sync_block();
        if (column(c) < left)
            publish(words + column(c), {small.next[c], fold<WARPS>(&small.products[0][0] + c, COLUMNS)});
        prefetch_words(left);
        advance<LIVE>(left, make_reflector(alpha, fold<WARPS>(small.squares), exponent), words);
    }

    template <int LIVE>
    DEVICE void advance(int left, const Reflector<T> &h, const Pair<T> *words)
    {
        const bool has_next_row = row(LIVE - 1) == left - 1;
        Pair<T> received[LIVE] = {};

#pragma unroll
        for (int k = 0; k < LIVE; k++)
            v[k] = k == LIVE - 1 && has_next_row ? 1 : h.scale * x[k];
        waiter.until([&] {
            bool all = true;
#pragma unroll
            for (int k = 0; k < LIVE; k++)
                if (row(k < LIVE - 1 ? 0 : k) < left)
                    received[k] = peek(words + row(k));
#pragma unroll
            for (int k = 0; k < LIVE; k++)
                all &= is_written(received[k]);
            return all;
        });

        // w holds B v until the sum is known.
#pragma unroll
        for (int k = 0; k < LIVE; k++) {
            x[k] = k == LIVE - 1 && has_next_row ? real(received[k].first) : received[k].first;
            w[k] = x[k] + h.scale * received[k].second;
        }
        if (has_next_row)
            small.first = {x[LIVE - 1], w[LIVE - 1]};
        const R form = lanes_sum<WARP>(dot<LIVE>(v, w));
        if (lane_index() == 0)
            small.forms[warp_index()] = form;
        sync_block();

        const R along_v = -real_dot(h.tau, h.tau) / 2 * fold<WARPS>(small.forms);
        const T first_w = h.tau * small.first.second + along_v;
#pragma unroll
        for (int k = 0; k < LIVE; k++) {
            w[k] = h.tau * w[k] + v[k] * along_v;
            x[k] = x[k] - v[k] * conjugate(first_w) - w[k];
        }
        if (left - 1 == column(2 * LIVE - 1) || left - 1 == column(2 * LIVE - 2))
            store<LIVE>(left, h);
    }

    // Every block that reads the matrix has done so before it sent its first word.
    template <int LIVE>
    DEVICE void store(int left, const Reflector<T> &h) const
    {
        const int j = order - 1 - left;
#pragma unroll
        for (int k = 0; k < LIVE; k++)
            if (row(k) < left)
                p.a(order - 1 - row(k), j) = row(k) == left - 1 ? h.beta : v[k];
        if (row(LIVE - 1) == left - 1) {
            p.a(j + 1, j + 1) = p.d[j + 1] = real(x[LIVE - 1]);
            p.e[j] = h.beta;
            p.tau[j] = h.tau;
        }
    }
};

template <class T>
__global__ void __launch_bounds__(THREADS, 1) sytrd_tail_kernel(const __grid_constant__ Arguments<T> p)
{
    Tail<T>(p).run();
}

int64_t most_blocks()
{
    return smaller<int64_t>(TUNED(multiprocessors), THREADS / 2);
}

} // namespace

int64_t sytrd_tail_order(const Call *call, Type type)
{
    return with_scalar(type, [&]<class T>(T) {
        int phases = THREAD_ROWS<T>;
        while (bytes_for<Shared<T>>(phases) > size_t(card(call)->shared_bytes))
            phases--;
        return smaller(TUNED(sytrd_tail), most_blocks() * 2 * phases);
    });
}

int64_t sytrd_tail_work(int64_t n)
{
    return 2 * words_before(int(n));
}

void sytrd_tail(Call *call, const Tridiagonal *problem, Matrix work)
{
    const int64_t order = problem->a.rows;
    const int64_t blocks = smaller(most_blocks(), divide_up(order, TUNED(sytrd_tail_columns)));
    const int phases = int(divide_up(order, 2 * blocks));

    with_scalar(problem->a.type, [&]<class T>(T) {
        launch(call, sytrd_tail_kernel<T>, cooperating_blocks(blocks, THREADS, bytes_for<Shared<T>>(phases)),
               {view<T>(problem->a), elements<Real<T>>(problem->d), elements<Real<T>>(problem->e),
                elements<T>(problem->tau), phases, headroom_for(order), elements<Pair<T>>(work),
                expiry_flag(call)});
    });
}
