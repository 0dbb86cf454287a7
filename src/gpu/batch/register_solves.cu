// Batched getrs and potrs. The factors are read where they are: by columns or by rows, whichever are
// contiguous. The interchanges are made on the way in or out, and the warp's one barrier parts those.
#include "gpu/kernels/ipiv.cuh"
#include "right_hand_side.cuh"

namespace
{

template <class T, int LANES, int ROWS>
class TriangularSolution : RightHandSide<LANES>
{
public:
    DEVICE explicit TriangularSolution(const BatchArguments &arguments)
        : RightHandSide<LANES>(arguments), p(arguments)
    {
    }

    // Malformed pivots give NaNs and INFO = -1.
    DEVICE void run()
    {
        const bool is_lu = p.problem.routine == BATCH_GETRS, is_adjoint = is_lu && p.problem.adjoint;
        const Strided<T> b = item_of<T>(p, BATCH_B, item);
        Strided<T> lower = is_adjoint ? factors.adjoint() : factors;
        int origins[ROWS];
        const bool well_formed = find_origins(origins);

        lower.conjugated ^= is_lu && p.problem.conjugate;
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            x[r] = row(r) < n ? b.get(is_adjoint ? row(r) : origins[r], column) : T(0);
        solve<true>(lower, is_lu && !is_adjoint);
        solve<false>(is_lu ? lower : lower.adjoint(), is_adjoint);
        sync_warp();
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (row(r) < n)
                b.set(is_adjoint ? origins[r] : row(r), column, well_formed ? x[r] : T(Real<T>(NAN)));
        if (row(0) == 0 && column == 0)
            store_info(p, item, well_formed ? 0 : -1);
    }

private:
    using RightHandSide<LANES>::item, RightHandSide<LANES>::column, RightHandSide<LANES>::row;

    const BatchArguments &p;
    const Strided<T> factors = item_of<T>(p, BATCH_A, item);
    const int n = factors.rows; // 0 beyond the batch
    T x[ROWS];

    // The rows that the interchanges bring to the lane's own. Returns whether those are well formed.
    DEVICE bool find_origins(int (&origins)[ROWS]) const
    {
        const Strided<int32_t> ipiv = item_of<int32_t>(p, BATCH_IPIV, item);
        bool well_formed = true;

#pragma unroll
        for (int r = 0; r < ROWS; r++)
            origins[r] = row(r);
#pragma unroll 4
        for (int k = ipiv.rows - 1; k >= 0; k--) {
            const int32_t entry = *ipiv.place(k, 0);

            well_formed &= entry > k && entry <= n;
            const int partner = well_formed ? entry - 1 : k;
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                origins[r] = after_interchange(origins[r], k, partner);
        }
        return well_formed;
    }

    template <bool LOWER>
    DEVICE void solve(const Strided<T> &a, bool is_unit)
    {
        if (a.row_step == 1)
            substitute<LOWER, true>(a, is_unit);
        else
            substitute<LOWER, false>(a, is_unit);
    }

    template <bool LOWER, bool BY_COLUMNS>
    DEVICE void substitute(const Strided<T> &a, bool is_unit)
    {
#pragma unroll
        for (int turn = 0; turn < ROWS; turn++) {
            const int own = LOWER ? turn : ROWS - 1 - turn,
                      count = smaller(LANES, int(p.problem.n) - own * LANES);
#pragma unroll 2
            for (int step = 0; step < count; step++)
                find<LOWER, BY_COLUMNS>(a, is_unit, own, own * LANES + (LOWER ? step : count - 1 - step));
        }
    }

    // x(k), which is in the registers of that number. Either the column after it is eliminated, or the row
    // before it is summed.
    template <bool LOWER, bool BY_COLUMNS>
    DEVICE void find(const Strided<T> &a, bool is_unit, int own, int k)
    {
        constexpr bool DOWNWARD = LOWER == BY_COLUMNS;
        const auto has_term = [&](int r) {
            return (DOWNWARD ? r >= own && row(r) > k : r <= own && row(r) < k) && larger(row(r), k) < n;
        };
        T value = shuffle(x[own], lane_index() / LANES * LANES + k % LANES);

        if constexpr (!BY_COLUMNS) {
            T sum = 0;
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                if (has_term(r))
                    add_product(sum, a.get(k, row(r)), x[r]);
            value -= lanes_sum<LANES>(sum);
        }
        if (!is_unit && k < n)
            value = quotient(value, a.get(k, k));
        x[own] = row(own) == k ? value : x[own];
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (BY_COLUMNS && has_term(r))
                add_product(x[r], -a.get(row(r), k), value);
    }
};

} // namespace

bool plan_register_solves(Plan &plan)
{
    return plan_solution<TriangularSolution>(plan);
}
