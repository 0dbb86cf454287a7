/* Costs of the LU factorization, its solves and its inverse. */
#include "description/description.h"
#include "routines/numbers.h"

static const Rates rates = {ROUTINE_getrf, .cpu_rate = 400, .cpu_per_element = 3, .gpu_rate = 45000,
                            .gpu_per_step = 1800};

/* A solve has no panels, and is trsm twice. */
static const Rates solve_rates = {ROUTINE_trsm, .cpu_rate = 500, .gpu_rate = 45000, .gpu_per_step = 120};

/* k^2 (l - k/3) to factor, and 2 n^2 for each right-hand side */
static Cost getrf_cost(const Problem *p)
{
    const Operand a = operand(p, "a");
    const int64_t k = min(a.rows, a.cols), l = max(a.rows, a.cols), sides = times(p->n, p->nrhs);
    const int64_t flops = plus(volume(1, k, k, l - k / 3), volume(2, sides, p->n, 1));

    return predict(p->type, rates, (Work){flops, times(a.rows, k), times(2, plus(times(k, l), sides)), k});
}

static Cost getrs_cost(const Problem *p)
{
    const int64_t square = times(p->n, p->n);
    const int64_t moved = plus(square, volume(2, p->n, p->nrhs, 1));

    return with_reading(
        predict(p->type, solve_rates, (Work){volume(2, square, p->nrhs, 1), 0, moved, 2 * p->n}), square);
}

static Cost getri_cost(const Problem *p)
{
    const int64_t square = times(p->n, p->n);
    return predict(p->type, rates,
                   (Work){volume(4, square, p->n, 1) / 3, square, times(2, square), p->n / 4});
}

#include "description/tables.h"

#include "routines/lu.def"
