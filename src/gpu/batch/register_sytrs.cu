// Batched sytrs. The factors are read where they are. There is no barrier.
//
// Every column is one step, so that the parts of a warp keep together: an exchange, then an elimination. The
// interchange of a pivot of order 2 belongs to its second column, so the first is read with those rows
// exchanged.
#include "gpu/kernels/pivots.cuh"
#include "right_hand_side.cuh"
#include "symmetric.cuh"

namespace
{

template <class T, int LANES, int ROWS>
class IndefiniteSolution : RightHandSide<LANES>
{
public:
    DEVICE explicit IndefiniteSolution(const BatchArguments &arguments)
        : RightHandSide<LANES>(arguments), p(arguments)
    {
    }

    // Malformed pivots give NaNs and INFO = -1.
    DEVICE void run()
    {
        const Strided<T> b = item_of<T>(p, BATCH_B, item);
        int32_t entries[ROWS];

#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            x[r] = row(r) < n ? b.get(row(r), column) : 0;
            entries[r] = row(r) < n ? pivots.entry(row(r)) : 0;
        }
        const bool well_formed = forward(entries);
        divide(well_formed);
        backward();
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (row(r) < n)
                b.set(row(r), column, well_formed ? x[r] : Real<T>(NAN));
        if (row(0) == 0 && column == 0)
            store_info(p, item, well_formed ? 0 : -1);
    }

private:
    using RightHandSide<LANES>::item, RightHandSide<LANES>::column, RightHandSide<LANES>::row;

    struct Step {
        int16_t partner;
        bool opens, closes; // a pivot of order 2
    };

    const BatchArguments &p;
    const Symmetric<T> a = {item_of<T>(p, BATCH_A, item), p.problem.hermitian};
    const Pivots pivots = pivots_of(p, item);
    const int n = pivots.n; // 0 beyond the batch
    T x[ROWS];
    Step steps[ROWS] = {};

    template <class U>
    DEVICE static U from_lane(U value, int i)
    {
        return shuffle(value, lane_index() / LANES * LANES + (i & (LANES - 1)));
    }

    template <class U>
    DEVICE static U at(const U (&values)[ROWS], int i)
    {
        U value = values[0];
#pragma unroll
        for (int r = 1; r < ROWS; r++)
            value = i >= r * LANES ? values[r] : value;
        return from_lane(value, i);
    }

    DEVICE T multiplier(int i, int k, Step step) const
    {
        const int from = !step.opens ? i : i == k + 1 ? step.partner : i == step.partner ? k + 1 : i;
        return from > k + step.opens && i < n ? a.lower.get(from, k) : 0;
    }

    // Also returns the new x(k).
    DEVICE T exchange(int k, Step step)
    {
        const int other = step.opens ? k : step.partner;
        const T at_k = at(x, k), at_other = at(x, other);
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            x[r] = row(r) == k ? at_other : row(r) == other ? at_k : x[r];
        return at_other;
    }

    // Returns whether the pivots are well formed.
    DEVICE bool forward(const int32_t (&entries)[ROWS])
    {
        bool well_formed = true;
        int32_t opened = 0;

#pragma unroll 4
        for (int k = 0; k < int(p.problem.n); k++) {
            const int32_t entry = at(entries, k);
            const int partner = pivots.position_of(entry);
            const bool opens = entry < 0 && !opened;

            well_formed &= partner >= k + opens && partner < n && (!opened || entry == opened);
            const Step step = {int16_t(well_formed ? partner : k), opens && well_formed, opened != 0};
            opened = opens ? entry : 0;

            const T known = exchange(k, step);
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                add_product(x[r], -multiplier(row(r), k, step), known);
                steps[r] = row(r) == k ? step : steps[r];
            }
        }
        return well_formed;
    }

    DEVICE void divide(bool well_formed)
    {
        T before[ROWS], after[ROWS];

#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            before[r] = from_lane(row(0) == LANES - 1 ? x[larger(r - 1, 0)] : x[r], row(0) - 1);
            after[r] = from_lane(row(0) == 0 ? x[smaller(r + 1, ROWS - 1)] : x[r], row(0) + 1);
        }
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            const Step step = steps[r];
            const int k = row(r) - step.closes;
            if (row(r) >= n || !well_formed)
                continue;
            if (!step.opens && !step.closes) {
                x[r] = quotient(x[r], a.get(k, k));
                continue;
            }
            const TwoByTwo<T> d(a.get(k, k), a.get(k + 1, k), a.get(k + 1, k + 1), a.hermitian);
            const Pair<T> z =
                d.divide_column(step.opens ? Pair<T>{x[r], after[r]} : Pair<T>{before[r], x[r]});
            x[r] = step.opens ? z.first : z.second;
        }
    }

    DEVICE void backward()
    {
#pragma unroll 4
        for (int k = int(p.problem.n) - 1; k >= 0; k--) {
            const Step step = at(steps, k);
            T sum = 0;
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                add_product(sum, mirrored(multiplier(row(r), k, step), a.hermitian), x[r]);
            sum = lanes_sum<LANES>(sum);
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                x[r] = row(r) == k ? x[r] - sum : x[r];
            exchange(k, step);
        }
    }
};

} // namespace

bool plan_register_sytrs(Plan &plan)
{
    return plan_solution<IndefiniteSolution>(plan);
}
