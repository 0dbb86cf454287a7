// Batched QR and least squares of items that fit in the registers of a warp or two, as a Tile. Each column of
// threads also holds one right-hand side.
//
// For each column its owners make the reflector and put it in shared memory; a barrier publishes it; and all
// threads apply it to their columns. Two buffers take turns, so that barrier is the only one. The columns of
// R go through the same buffers in the back substitution.
#include "tile.cuh"

namespace
{

template <class T, class S, bool SOLVES>
class Item
{
public:
    struct Shared {
        T column[2][S::M], tau[S::N];
        Real<T> beta[S::N];
        Divisor<Real<T>> by_beta[SOLVES ? S::N : 1];
        uint32_t first_zero_from_end, has_nonzero;
    };

    DEVICE explicit Item(const BatchArguments &arguments)
        : p(arguments), steps(smaller(p.operands[BATCH_A].rows, p.operands[BATCH_A].cols))
    {
    }

    DEVICE void run()
    {
        if (SOLVES && S::member() == 0)
            shared.first_zero_from_end = shared.has_nonzero = 0;
        tile.load(tile.a, operand(BATCH_A));
        if (SOLVES)
            tile.load(b, operand(BATCH_B));
        Tile<T, S>::template each_step<false>(steps, [&]<int I, int J>(int k) { reflect<I, J>(k); });
        tile.store(tile.a, operand(BATCH_A));

        const int info = SOLVES ? solve() : 0;
        if (SOLVES)
            tile.store(b, operand(BATCH_B));
        store_tau(p, S::item(), shared.tau, S::member(), S::SIZE);
        if (S::member() == 0)
            store_info(p, S::item(), info);
    }

private:
    const BatchArguments &p;
    const int steps;
    Shared &shared = S::template own<Shared>();
    Tile<T, S> tile;
    T b[1][S::ROWS] = {};

    DEVICE Strided<T> operand(BatchSlot slot) const
    {
        return item_of<T>(p, slot, S::item());
    }

    template <int I, int J>
    DEVICE void reflect(int k)
    {
        tile.template make_column<I, J>(k, shared.column[k % 2], [&](const Reflector<T> &h) {
            shared.tau[k] = h.tau;
            if (SOLVES)
                shared.beta[k] = h.beta;
        });
        sync_block();

        const T factor = -conjugate(shared.tau[k]);
        T v[S::ROWS];
        tile.template read_column<I>(shared.column[k % 2], v);
        tile.template reflect<I, J>(k, v, factor);
        if (SOLVES)
            tile.template add_multiple<I>(b[0], v, factor * tile.template product<I>(v, b[0]));
    }

    template <int I, int J>
    DEVICE void substitute(int k, bool regular)
    {
        T *const column = shared.column[k % 2];
#pragma unroll
        for (int i = 0; i <= I; i++)
            if (tile.owns(k))
                column[tile.row(i)] = tile.a[J][i];
        sync_block();

        const T solved = shared.by_beta[k](tile.at_row(b[0][I], k));
        if (!regular)
            return;
#pragma unroll
        for (int i = 0; i <= I; i++)
            if (i < I || tile.row(i) < k)
                add_product(b[0][i], -column[tile.row(i)], solved);
        if (tile.row(I) == k)
            b[0][I] = solved;
    }

    DEVICE bool has_nonzero() const
    {
        bool found = false;
#pragma unroll
        for (int i = 0; i < S::ROWS * S::COLUMNS; i++)
            found |= !(tile.a[i / S::ROWS][i % S::ROWS] == T(0));
        return found;
    }

    // Returns INFO. The first barrier frees the buffers, and the later ones publish has_nonzero.
    DEVICE int solve()
    {
#pragma unroll 1
        for (int k = S::member(); k < steps; k += S::SIZE) {
            shared.by_beta[k] = Divisor<Real<T>>(shared.beta[k]);
            if (shared.beta[k] == 0)
                atomic_max(&shared.first_zero_from_end, uint32_t(steps - k));
        }
        sync_block();

        const int info = shared.first_zero_from_end ? steps + 1 - int(shared.first_zero_from_end) : 0;
        if (info == 1)
            atomic_max(&shared.has_nonzero, uint32_t(has_nonzero()));
        Tile<T, S>::template each_step<true>(steps,
                                             [&]<int I, int J>(int k) { substitute<I, J>(k, info == 0); });

        const bool is_zero = info == 1 && !shared.has_nonzero;
#pragma unroll
        for (int i = 0; i < S::ROWS; i++)
            b[0][i] = is_zero ? 0 : b[0][i];
        return is_zero ? 0 : info;
    }
};

template <class T, class S, bool SOLVES>
__global__ void __launch_bounds__(S::THREADS, S::blocks_with(IS_COMPLEX<T> ? 168 : 128))
    register_qr_kernel(const __grid_constant__ BatchArguments p)
{
    Item<T, S, SOLVES>(p).run();
}

template <class T, class S>
bool use_if_it_fits(Plan &plan)
{
    const BatchArguments &p = plan.p;
    const Operand &a = p.operands[BATCH_A], &b = p.operands[BATCH_B];

    if (a.rows > S::M || a.cols > S::N || b.cols > S::ACROSS)
        return false;
    if (p.problem.routine == BATCH_GEQRF)
        return plan.use(register_qr_kernel<T, S, false>, S::template grid<Item<T, S, false>>(p.count));
    return is_least_squares(p.problem) &&
           plan.use(register_qr_kernel<T, S, true>, S::template grid<Item<T, S, true>>(p.count));
}

} // namespace

bool plan_register_qr(Plan &plan)
{
    return with_scalar(plan.p.problem.type, [&]<class T>(T) {
        return first_small_tiling<T>([&]<class S>(S) { return use_if_it_fits<T, S>(plan); });
    });
}
