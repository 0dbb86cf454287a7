/* Costs of the Cholesky factorization, and of solves and inverses with triangles. */
#include "description/description.h"
#include "routines/numbers.h"

static const Rates rates = {ROUTINE_potrf, .cpu_rate = 300, .cpu_per_element = 1, .gpu_rate = 20000,
                            .gpu_per_step = 900};

static Cost potrf_cost(const Problem *p)
{
    const int64_t square = times(p->n, p->n), sides = times(p->n, p->nrhs);
    const int64_t flops = plus(times(square, p->n) / 3, volume(2, sides, p->n, 1));
    return predict(p->type, rates, (Work){flops, square / 2, plus(square, times(2, sides)), p->n});
}

static Cost cost_of_solves(const Problem *p, int64_t count)
{
    const Rates solve_rates = {ROUTINE_trsm, .cpu_rate = 500, .gpu_rate = 45000, .gpu_per_step = 120};
    const int64_t triangle = times(p->n, p->n) / 2, sides = times(p->n, p->nrhs);
    const Work work = {volume(count, sides, p->n, 1), 0, plus(triangle, times(2, sides)), count * p->n};

    return with_reading(predict(p->type, solve_rates, work), times(count, triangle));
}

static Cost potrs_cost(const Problem *p)
{
    return cost_of_solves(p, 2);
}

static Cost trtrs_cost(const Problem *p)
{
    return cost_of_solves(p, 1);
}

/* Each step has potrf's flops, and waits less than it does. */
static Cost cost_of_steps(const Problem *p, int64_t count)
{
    const int64_t square = times(p->n, p->n);
    return predict(p->type, rates, (Work){volume(count, square, p->n, 1) / 3, square / 2, square, p->n / 2});
}

static Cost potri_cost(const Problem *p)
{
    return cost_of_steps(p, 2);
}

static Cost triangle_cost(const Problem *p)
{
    return cost_of_steps(p, 1);
}

#include "description/tables.h"

#include "routines/cholesky.def"
