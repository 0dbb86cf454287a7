// Batched QR and least squares of items that fit in registers.
//
// A grid of threads, which may be part of a warp, holds an item cyclically in both directions. The lanes that
// share a column are neighbours. For each column its owners make the reflector and put it in shared memory; a
// barrier publishes it; and all threads apply it to their columns. Two buffers take turns, so that barrier is
// the only one.
//
// Only the loop over a thread's registers is unrolled, so finished rows and columns cost nothing. Each column
// of threads also holds one right-hand side.
#include <utility>

#include "batch.cuh"

namespace
{

// Threads down and across, and the rows and columns of each.
template <int DOWN_, int ACROSS_, int ROWS_, int COLUMNS_>
struct Tiling {
    static constexpr int DOWN = DOWN_, ACROSS = ACROSS_, ROWS = ROWS_, COLUMNS = COLUMNS_;
    static constexpr int M = DOWN * ROWS, N = ACROSS * COLUMNS, GROUP = DOWN * ACROSS;
    static constexpr int THREADS = GROUP < WARP ? WARP : GROUP, ITEMS = THREADS / GROUP;
    static constexpr int RUN = DOWN < ACROSS ? DOWN : ACROSS; // steps with the same first registers
};

template <int... I, class Visit>
DEVICE void each_constant(std::integer_sequence<int, I...>, Visit visit)
{
    (visit(std::integral_constant<int, I>{}), ...);
}

// For sums that are safe as they are. Its few instructions are a large part of a small item's work.
template <class T>
DEVICE Reflector<T> quick_reflector(T alpha, Real<T> total)
{
    const Real<T> inverse = -std::copysign(inverse_root(total), real(alpha)), beta = total * inverse;
    const T gap = alpha - beta;
    if constexpr (IS_COMPLEX<T>)
        return {beta, -gap * inverse, conjugate(gap) * reciprocal(real_dot(gap, gap))};
    else
        return {beta, -gap * inverse, reciprocal(gap)};
}

template <class T, class S>
class Item
{
public:
    struct Shared {
        T column[2][S::M], tau[S::N];
        Real<T> beta[S::N];
        uint32_t has_nonzero;
    };

    // A group beyond the batch has no rows, and only keeps the others company.
    DEVICE explicit Item(const BatchArguments &arguments)
        : p(arguments), number(int64_t(block_index()) * S::ITEMS + thread_index() / S::GROUP),
          down(thread_index() % S::DOWN), across(thread_index() % S::GROUP / S::DOWN),
          steps(smaller(p.operands[BATCH_A].rows(), p.operands[BATCH_A].cols())),
          shared(reinterpret_cast<Shared *>(shared_memory())[thread_index() / S::GROUP])
    {
    }

    DEVICE void run()
    {
        if (member() == 0)
            shared.has_nonzero = 0;
        each_element(BATCH_A, a,
                     [](T &element, const Strided<T> &from, int i, int j) { element = from.get(i, j); });
        each_element(BATCH_B, b,
                     [](T &element, const Strided<T> &from, int i, int j) { element = from.get(i, j); });
        each_step<false>([&]<int I, int J>(int k) { reflect<I, J>(k); });
        each_element(BATCH_A, a,
                     [](T element, const Strided<T> &to, int i, int j) { to.set(i, j, element); });

        const int info = solves() ? solve() : 0;
        each_element(BATCH_B, b,
                     [](T element, const Strided<T> &to, int i, int j) { to.set(i, j, element); });
        if (number >= p.count)
            return;
        const Strided<T> tau = p.operands[BATCH_TAU].item<T>(number);
        for (int k = member(); k < steps && tau.data; k += S::GROUP)
            tau.set(k, 0, shared.tau[k]);
        if (member() == 0)
            store_info(p, number, info);
    }

private:
    const BatchArguments &p;
    const int64_t number;
    const int down, across, steps;
    Shared &shared;
    T a[S::COLUMNS][S::ROWS] = {}, b[1][S::ROWS] = {};

    DEVICE static int member()
    {
        return thread_index() % S::GROUP;
    }

    DEVICE bool solves() const
    {
        return p.problem.operation == OPERATION_gels;
    }

    DEVICE int row(int i) const
    {
        return down + i * S::DOWN;
    }

    template <int COLUMNS, class Visit>
    DEVICE void each_element(BatchSlot slot, T (&elements)[COLUMNS][S::ROWS], Visit visit) const
    {
        if (number >= p.count || p.operands[slot].cols() == 0)
            return;
        const Strided<T> matrix = p.operands[slot].item<T>(number);
#pragma unroll
        for (int j = 0; j < COLUMNS; j++)
#pragma unroll
            for (int i = 0; i < S::ROWS; i++)
                if (row(i) < matrix.rows && across + j * S::ACROSS < matrix.cols)
                    visit(elements[j][i], matrix, row(i), across + j * S::ACROSS);
    }

    // Row k is in the registers numbered I, and column k in those numbered J.
    template <bool BACKWARDS, class Step>
    DEVICE void each_step(Step step)
    {
        constexpr int RUNS = smaller(S::M, S::N) / S::RUN;
        each_constant(std::make_integer_sequence<int, RUNS>{}, [&](auto run) {
            constexpr int FIRST = (BACKWARDS ? RUNS - 1 - run.value : run.value) * S::RUN;
            const int end = smaller(FIRST + S::RUN, steps);
#pragma unroll 1
            for (int k = FIRST; k < end; k++)
                step.template operator()<FIRST / S::DOWN, FIRST / S::ACROSS>(BACKWARDS ? end - 1 - k + FIRST
                                                                                       : k);
        });
    }

    template <class U, class Combine = Add>
    DEVICE static U along_column(U value, Combine combine = {})
    {
#pragma unroll
        for (int mask = 1; mask < S::DOWN; mask *= 2)
            value = combine(value, shuffle_xor(value, mask));
        return value;
    }

    DEVICE T at_row(T value, int k) const
    {
        return shuffle(value, lane_index() - down + k % S::DOWN);
    }

    template <int I>
    DEVICE static Real<T> squares_of(const T (&x)[S::ROWS])
    {
        Real<T> sums[2] = {};
#pragma unroll
        for (int i = I; i < S::ROWS; i++)
            sums[i % 2] += real_dot(x[i], x[i]);
        return along_column(sums[0] + sums[1]);
    }

    // Scales x.
    template <int I>
    DEVICE static Reflector<T> careful_reflector(T alpha, T (&x)[S::ROWS])
    {
        uint32_t largest = 0;
#pragma unroll
        for (int i = I; i < S::ROWS; i++)
            largest = larger(largest, biased_exponent(x[i]));
        const int exponent = exponent_above<T>(along_column(largest, Larger{}), 0);
#pragma unroll
        for (int i = I; i < S::ROWS; i++)
            x[i] = x[i] * power_of_two<T>(-exponent);
        return make_reflector(alpha, squares_of<I>(x), exponent);
    }

    // The whole warp takes part. An item's bits do not depend on its neighbours in the warp.
    template <int I>
    DEVICE void make_column(int k, T (&column)[S::ROWS], bool owns)
    {
        using F = Format<Real<T>>;
        T x[S::ROWS];
#pragma unroll
        for (int i = I; i < S::ROWS; i++)
            x[i] = i > I || row(i) > k ? column[i] : 0;
        const T alpha = at_row(column[I], k);
        const Real<T> squares = squares_of<I>(x), total = squares + real_dot(alpha, alpha);
        const bool safe = squares >= F::SAFE_LEAST && total <= F::SAFE_MOST;

        Reflector<T> h = quick_reflector(alpha, total);
        if (warp_vote(owns && !safe)) {
            const Reflector<T> careful = careful_reflector<I>(alpha, x);
            h = safe ? h : careful;
#pragma unroll
            for (int i = I; i < S::ROWS; i++)
                x[i] = safe && (i > I || row(i) > k) ? column[i] : x[i];
        }
        if (!owns)
            return;
#pragma unroll
        for (int i = I; i < S::ROWS; i++) {
            const T v = x[i] * h.scale;
            shared.column[k % 2][row(i)] = i == I && row(i) == k ? 1 : v;
            column[i] = i > I || row(i) > k ? v : row(i) == k ? h.beta : column[i];
        }
        if (row(I) == k) {
            shared.tau[k] = h.tau;
            shared.beta[k] = h.beta;
        }
    }

    template <int I>
    DEVICE static T product(const T (&v)[S::ROWS], const T (&x)[S::ROWS])
    {
        T sum = 0;
#pragma unroll
        for (int i = I; i < S::ROWS; i++)
            add_product(sum, conjugate(v[i]), x[i]);
        return along_column(sum);
    }

    template <int I>
    DEVICE static void add_multiple(T (&x)[S::ROWS], const T (&v)[S::ROWS], T weight)
    {
#pragma unroll
        for (int i = I; i < S::ROWS; i++)
            add_product(x[i], v[i], weight);
    }

    template <int I, int J>
    DEVICE void reflect(int k)
    {
        const int owner = k % S::ACROSS;
        if (S::GROUP <= WARP || warp_index() == owner * S::DOWN / WARP)
            make_column<I>(k, a[J], across == owner);
        sync_block();

        const T factor = -conjugate(shared.tau[k]);
        T v[S::ROWS];
#pragma unroll
        for (int i = I; i < S::ROWS; i++)
            v[i] = shared.column[k % 2][row(i)];
#pragma unroll
        for (int j = J; j < S::COLUMNS; j++) {
            const T weight = factor * product<I>(v, a[j]);
            add_multiple<I>(a[j], v, j > J || across > owner ? weight : 0);
        }
        if (solves())
            add_multiple<I>(b[0], v, factor * product<I>(v, b[0]));
    }

    template <int I, int J>
    DEVICE void substitute(int k, bool regular)
    {
#pragma unroll
        for (int i = 0; i <= I; i++)
            if (across == k % S::ACROSS)
                shared.column[k % 2][row(i)] = a[J][i];
        sync_block();

        const T known = at_row(b[0][I], k);
        const T solved = from_parts<T>(real(known) / shared.beta[k], imaginary(known) / shared.beta[k]);
#pragma unroll
        for (int i = 0; i <= I; i++)
            if (regular && (i < I || row(i) < k))
                add_product(b[0][i], -shared.column[k % 2][row(i)], solved);
            else if (regular && row(i) == k)
                b[0][i] = solved;
    }

    // Returns INFO. The first barrier frees the buffers, and the later ones publish has_nonzero.
    DEVICE int solve()
    {
        int info = 0;
        for (int k = steps; k > 0; k--)
            info = shared.beta[k - 1] == 0 ? k : info;
        if (info == 1)
            each_element(BATCH_A, a, [&](T element, const Strided<T> &, int, int) {
                atomic_max(&shared.has_nonzero, uint32_t(!(element == T(0))));
            });
        sync_block();
        each_step<true>([&]<int I, int J>(int k) { substitute<I, J>(k, info == 0); });

        const bool is_zero = info == 1 && !shared.has_nonzero;
#pragma unroll
        for (int i = 0; i < S::ROWS; i++)
            b[0][i] = is_zero ? 0 : b[0][i];
        return is_zero ? 0 : info;
    }
};

template <class T, class S>
__global__ void __launch_bounds__(S::THREADS) register_qr_kernel(const __grid_constant__ BatchArguments p)
{
    Item<T, S>(p).run();
}

template <class T, class S>
bool launch_if_it_fits(Call *call, const BatchArguments &p)
{
    const int64_t blocks = divide_up(p.count, S::ITEMS);
    const bool fits = p.operands[BATCH_A].rows() <= S::M && p.operands[BATCH_A].cols() <= S::N &&
                      p.operands[BATCH_B].cols() <= S::ACROSS && blocks <= INT32_MAX;
    if (fits)
        launch(call, register_qr_kernel<T, S>,
               independent_blocks(blocks, S::THREADS, S::ITEMS * sizeof(typename Item<T, S>::Shared)), p);
    return fits;
}

template <class T, class... Tilings>
bool launch_first(Call *call, const BatchArguments &p)
{
    return (launch_if_it_fits<T, Tilings>(call, p) || ...);
}

} // namespace

// A thread has at most 512 bytes of the matrix.
bool batch_register_qr(Call *call, const BatchArguments &p)
{
    const Problem &problem = p.problem;
    const int64_t elements = problem.m * problem.n;
    bool launched = false;

    if (elements == 0 || elements > tuning(call)->batch_register_elements ||
        !(problem.operation == OPERATION_geqrf ||
          (problem.operation == OPERATION_gels && is_least_squares(problem))))
        return false;
    with_scalar(problem.type, [&]<class T>(T) {
        if constexpr (sizeof(T) > 8)
            launched = launch_first<T, Tiling<4, 4, 4, 4>, Tiling<8, 8, 4, 4>, Tiling<16, 16, 4, 4>,
                                    Tiling<32, 8, 8, 4>>(call, p);
        else
            launched = launch_first<T, Tiling<4, 2, 4, 8>, Tiling<4, 8, 8, 4>, Tiling<8, 8, 8, 8>,
                                    Tiling<32, 4, 8, 8>, Tiling<16, 16, 8, 8>>(call, p);
    });
    return launched;
}
