/* Costs of the symmetric and Hermitian indefinite routines. */
#include "description/description.h"
#include "routines/numbers.h"

static inline Cost cost_at(const Problem *p, int64_t cpu_rate)
{
    const Rates rates = {ROUTINE_sytrf, .cpu_rate = cpu_rate, .cpu_per_element = 12, .gpu_rate = 20000,
                         .gpu_per_step = 3500};
    const int64_t square = times(p->n, p->n), sides = times(p->n, p->nrhs);
    const int64_t flops = plus(times(square, p->n) / 3, volume(2, sides, p->n, 1));
    return predict(p->type, rates, (Work){flops, square / 2, plus(square, times(2, sides)), p->n});
}

static Cost sytrf_cost(const Problem *p)
{
    return cost_at(p, 50);
}

static Cost unblocked_cost(const Problem *p)
{
    return cost_at(p, 5);
}

/* LAPACK's sytrs works through rank-1 updates. */
static Cost solve_cost(const Problem *p)
{
    const Rates rates = {ROUTINE_sytrf, .cpu_rate = 20, .cpu_per_element = 2, .gpu_rate = 20000,
                         .gpu_per_step = 1500};
    const int64_t triangle = times(p->n, p->n) / 2, sides = times(p->n, p->nrhs);
    return predict(p->type, rates,
                   (Work){volume(2, sides, p->n, 1), triangle, plus(triangle, times(2, sides)), p->n});
}

/* LAPACK's sytri works through products with a vector. The GPU takes three times its flops. */
static Cost inverse_cost(const Problem *p)
{
    const Rates rates = {ROUTINE_sytrf, .cpu_rate = 20, .cpu_per_element = 2, .gpu_rate = 15000,
                         .gpu_per_step = 1500};
    const int64_t square = times(p->n, p->n);
    return predict(p->type, rates, (Work){volume(2, square, p->n, 1) / 3, square / 2, square, p->n});
}

#include "description/tables.h"

#include "routines/indefinite.def"
