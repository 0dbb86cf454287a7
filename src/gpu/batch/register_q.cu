// Batched products with Q, for items that fit in a Tile. The reflectors pass through its registers to shared
// memory, and the one barrier publishes them. The tile then holds C, or for orgqr the identity.
#include "tile.cuh"

namespace
{

template <class T, class S>
class Item
{
public:
    struct Shared {
        T v[S::N][S::M + S::DOWN], factors[S::N]; // neighbouring columns begin in different banks
    };

    DEVICE explicit Item(const BatchArguments &arguments) : p(arguments) {}

    DEVICE void run()
    {
        const bool generates = p.problem.routine == BATCH_ORGQR;
        const int count = p.operands[BATCH_TAU].rows;
        const Strided<T> c = item_of<T>(p, generates ? BATCH_A : BATCH_B, S::item());

        stage_reflectors();
        each_element([&](T &element, int i, int j) { element = Real<T>(generates && i == j); });
        if (!generates)
            tile.load(tile.a, c);
        sync_block();

#pragma unroll 1
        for (int step = 0; step < count; step++) {
            const int k = adjoint ? step : count - 1 - step;
            T v[S::ROWS];
            tile.template read_column<0>(shared.v[k], v);
            tile.template reflect<0, 0>(-1, v, shared.factors[k]);
        }
        tile.store(tile.a, c);
        if (S::member() == 0)
            store_info(p, S::item(), 0);
    }

private:
    const BatchArguments &p;
    const bool adjoint = p.problem.adjoint != p.problem.right;
    Shared &shared = S::template own<Shared>();
    Tile<T, S> tile;

    template <class Visit>
    DEVICE void each_element(Visit visit)
    {
#pragma unroll
        for (int j = 0; j < S::COLUMNS; j++)
#pragma unroll
            for (int i = 0; i < S::ROWS; i++)
                visit(tile.a[j][i], tile.row(i), tile.column(j));
    }

    DEVICE void stage_reflectors()
    {
        const Strided<T> tau = item_of<T>(p, BATCH_TAU, S::item());

        tile.load(tile.a, item_of<T>(p, BATCH_A, S::item()).corner(0, 0, tau.rows));
#pragma unroll
        for (int k = S::member(); k < S::N; k += S::SIZE)
            shared.factors[k] = k < tau.rows ? -mirrored(tau.get(k), adjoint) : 0;
        each_element([&](T element, int i, int j) { shared.v[j][i] = unit_lower(element, i, j); });
    }
};

template <class T, class S>
__global__ void __launch_bounds__(S::THREADS, S::blocks_with(IS_COMPLEX<T> ? 168 : 128))
    register_q_kernel(const __grid_constant__ BatchArguments p)
{
    Item<T, S>(p).run();
}

} // namespace

bool plan_register_q(Plan &plan)
{
    const BatchArguments &p = plan.p;
    const Operand &a = p.operands[BATCH_A];

    return with_scalar(p.problem.type, [&]<class T>(T) {
        return first_small_tiling<T>([&]<class S>(S) {
            return a.rows <= S::M && larger(a.cols, p.operands[BATCH_B].cols) <= S::N &&
                   plan.use(register_q_kernel<T, S>, S::template grid<Item<T, S>>(p.count));
        });
    });
}
