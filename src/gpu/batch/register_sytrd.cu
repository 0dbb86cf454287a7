// Batched sytd2 of items that fit in registers. A Tile holds both triangles but not the first row, so that
// step k reflects from its row k down, as in QR, and A v needs sums along columns only.
//
// Each step has two barriers. The first publishes v, whose two buffers take turns, and the second x = tau A
// v. One before them all publishes the columns' norms, and a last one lets D and E be read from the stored
// matrix.
#include "gpu/kernels/rank_two.cuh"
#include "symmetric.cuh"
#include "tile.cuh"

namespace
{

template <class T, class S>
class Item
{
public:
    // The vectors are indexed by the rows of the matrix.
    struct Shared {
        T v[2][S::N + 1], x[S::N + 1], tau[S::N];
    };

    DEVICE explicit Item(const BatchArguments &arguments) : p(arguments) {}

    DEVICE void run()
    {
        const Symmetric<T> a = {item_of<T>(p, BATCH_A, S::item()), true};

        if (S::member() == 0)
            shared.x[S::N] = 0;
#pragma unroll
        for (int j = 0; j < S::COLUMNS; j++)
            a.load(S::DOWN, tile.down + 1, tile.column(j), tile.a[j]);
        find_grading(a.lower.rows);
        if (graded_lanes)
            reduce_all<true>();
        else
            reduce_all<false>();
#pragma unroll
        for (int j = 0; j < S::COLUMNS; j++) {
            Run run = a.lower.every(S::DOWN, tile.down + 1, tile.column(j));
            run.first = (run.j - run.i + S::DOWN - 1) / S::DOWN;
            a.lower.store(run, tile.a[j]);
        }
        sync_block();

        store_tridiagonal(p, S::item(), a, S::member(), S::SIZE);
        store_tau(p, S::item(), shared.tau, S::member(), S::SIZE);
        if (S::member() == 0)
            store_info(p, S::item(), 0);
    }

private:
    const BatchArguments &p;
    Shared &shared = S::template own<Shared>();
    Tile<T, S> tile;
    uint32_t graded_lanes = 0; // of this warp

    // Compares the columns of the matrix that the first step updates. Each warp of an item finds the same, so
    // all reach the same barriers.
    DEVICE void find_grading(int n)
    {
        constexpr int LANES = smaller(S::SIZE, WARP), MOST_GRADING = 2;
        bool stands_out = false;

#pragma unroll
        for (int j = 0; j < S::COLUMNS; j++) {
            const Real<T> norm = Tile<T, S>::one_norm(tile.a[j]);
            if (tile.down == 0)
                shared.x[tile.column(j)] = norm;
        }
        sync_block();
#pragma unroll
        for (int first = 0; first < S::N; first += LANES) {
            const int j = first + S::member() % LANES;
            const int difference =
                int(biased_exponent(real(shared.x[j])) - biased_exponent(real(shared.x[1])));
            stands_out |= j > 0 && j < n && larger(difference, -difference) > MOST_GRADING;
        }
        graded_lanes = warp_vote(stands_out);
    }

    // If some lanes are.
    DEVICE bool is_graded() const
    {
        return S::ITEMS == 1 || (graded_lanes >> (lane_index() - S::member())) % (1U << S::SIZE % WARP) != 0;
    }

    // A branch in each step would cost more than a second copy of them all.
    template <bool MAY_BE_GRADED>
    DEVICE void reduce_all()
    {
        Tile<T, S>::template each_step<false>(int(p.problem.n) - 1,
                                              [&]<int I, int J>(int k) { reduce<I, J, MAY_BE_GRADED>(k); });
    }

    template <int I, int J, bool MAY_BE_GRADED>
    DEVICE void reduce(int k)
    {
        T *const shared_v = shared.v[k % 2];
        T v[S::ROWS];

        tile.template make_column<I, J>(k, shared_v + 1,
                                        [&](const Reflector<T> &h) { shared.tau[k] = h.tau; });
        sync_block();

        const T tau = shared.tau[k];
        T along[S::COLUMNS];
        tile.template read_column<I>(shared_v + 1, v);
#pragma unroll
        for (int j = J; j < S::COLUMNS; j++)
            along[j] = tau * conjugate(tile.template product<I>(v, tile.a[j]));
#pragma unroll
        for (int j = J; j < S::COLUMNS; j++)
            if (tile.down == 0)
                shared.x[tile.column(j)] = along[j];
        sync_block();

        update<I, J, MAY_BE_GRADED>(k, tau, v, along);
    }

    // A := A - x v^H - v (x + shift v)^H. Without a branch after the sum for shift, the first term hides its
    // latency.
    template <int I, int J, bool MAY_BE_GRADED>
    DEVICE void update(int k, T tau, const T (&v)[S::ROWS], const T (&along)[S::COLUMNS])
    {
        T x[S::ROWS];

        tile.template read_column<I>(shared.x + 1, x);
        x[I] = tile.row(I) >= k ? x[I] : 0;
        const Real<T> shift = -real(tau * tile.template product<I>(x, v));
        if (MAY_BE_GRADED && is_graded()) {
#pragma unroll
            for (int i = I; i < S::ROWS; i++)
                x[i] = fused_sum(x[i], shift / 2, v[i]);
            each_trailing_column<J>(k, [&](int j, T v_j, bool trails) {
                const Pair<T> at_column = {conjugate(v_j),
                                           trails ? conjugate(fused_sum(along[j], shift / 2, v_j)) : 0};
#pragma unroll
                for (int i = I; i < S::ROWS; i++)
                    subtract_pair(tile.a[j][i], below_diagonal(i, j), {v[i], x[i]}, at_column);
            });
            return;
        }
        each_trailing_column<J>(k, [&](int j, T v_j, bool trails) {
            tile.template add_multiple<I>(tile.a[j], x, -conjugate(v_j));
            tile.template add_multiple<I>(tile.a[j], v, trails ? -conjugate(along[j] + v_j * shift) : 0);
        });
    }

    // The first may be finished already, and then has no v.
    template <int J, class Visit>
    DEVICE void each_trailing_column(int k, Visit visit) const
    {
#pragma unroll
        for (int j = J; j < S::COLUMNS; j++) {
            const bool trails = j > J || tile.column(j) > k;
            visit(j, trails ? shared.v[k % 2][tile.column(j)] : 0, trails);
        }
    }

    // Only its sign is right, which the compiler knows except in the registers that the diagonal crosses.
    DEVICE int below_diagonal(int i, int j) const
    {
        if (i * S::DOWN + 1 >= (j + 1) * S::ACROSS)
            return 1;
        return (i + 1) * S::DOWN < j * S::ACROSS ? -1 : tile.row(i) + 1 - tile.column(j);
    }
};

// Those that a thread may have.
template <class T, class S>
constexpr int registers_for()
{
    if (S::ROWS * S::COLUMNS * sizeof(T) > 256)
        return 255;
    return IS_COMPLEX<T> ? 168 : 128;
}

template <class T, class S>
__global__ void __launch_bounds__(S::THREADS, S::blocks_with(registers_for<T, S>()))
    register_sytrd_kernel(const __grid_constant__ BatchArguments p)
{
    Item<T, S>(p).run();
}

template <class T, class... S>
bool use_first(Plan &plan)
{
    return ((plan.p.problem.n <= S::N &&
             plan.use(register_sytrd_kernel<T, S>, S::template grid<Item<T, S>>(plan.p.count))) ||
            ...);
}

} // namespace

bool plan_register_sytrd(Plan &plan)
{
    return with_scalar(plan.p.problem.type, [&]<class T>(T) {
        if constexpr (sizeof(T) > 8)
            return use_first<T, Tiling<4, 4, 4, 4>, Tiling<8, 8, 4, 4>, Tiling<16, 16, 4, 4>>(plan);
        else
            return use_first<T, Tiling<4, 2, 4, 8>, Tiling<4, 4, 8, 8>, Tiling<8, 8, 8, 8>,
                             Tiling<16, 16, 8, 8>>(plan);
    });
}
