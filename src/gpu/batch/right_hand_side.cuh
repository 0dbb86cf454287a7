// What the batched solves share. A warp, or a part of one, holds one right-hand side cyclically in its
// registers.
#pragma once

#include "batch.cuh"

constexpr int SOLVE_THREADS = block_size(128);

template <int LANES>
struct RightHandSide {
    int64_t item;
    int column;

    DEVICE explicit RightHandSide(const BatchArguments &p)
    {
        const uint32_t unit =
            uint32_t(block_index()) * (SOLVE_THREADS / LANES) + uint32_t(thread_index() / LANES);

        item = unit / uint32_t(p.problem.nrhs);
        column = int(unit % uint32_t(p.problem.nrhs));
    }

    // The one in the lane's register of that number.
    DEVICE static int row(int r)
    {
        return lane_index() % LANES + r * LANES;
    }
};

template <class Solution>
__global__ void __launch_bounds__(SOLVE_THREADS)
    register_solve_kernel(const __grid_constant__ BatchArguments p)
{
    Solution(p).run();
}

template <template <class, int, int> class Solution, class T, int LANES, int ROWS>
bool use_solution_if_it_fits(Plan &plan)
{
    const int64_t units = plan.p.count * plan.p.problem.nrhs;

    return plan.p.problem.n <= LANES * ROWS && units > 0 && units <= INT32_MAX &&
           plan.use(register_solve_kernel<Solution<T, LANES, ROWS>>,
                    independent_blocks(divide_up(units, SOLVE_THREADS / LANES), SOLVE_THREADS));
}

template <template <class, int, int> class Solution>
bool plan_solution(Plan &plan)
{
    return with_scalar(plan.p.problem.type, [&]<class T>(T) {
        return use_solution_if_it_fits<Solution, T, 8, 2>(plan) ||
               use_solution_if_it_fits<Solution, T, 16, 2>(plan) ||
               use_solution_if_it_fits<Solution, T, 32, 4>(plan);
    });
}
