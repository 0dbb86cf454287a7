/* Costs of the Cholesky factorization and its solves. */
#include "description/description.h"
#include "numbers.h"

static const Rates rates = {ROUTINE_potrf, .cpu_rate = 300, .cpu_per_element = 1, .gpu_rate = 20000,
                            .gpu_per_step = 900};

static Cost potrf_cost(const Problem *p)
{
    const int64_t square = times(p->n, p->n), sides = times(p->n, p->nrhs);
    const int64_t flops = plus(times(square, p->n) / 3, volume(2, sides, p->n, 1));
    return predict(p->type, rates, (Work){flops, square / 2, plus(square, times(2, sides)), p->n});
}

/* Its two solves take a quarter of the factorization's steps. */
static Cost potrs_cost(const Problem *p)
{
    const int64_t triangle = times(p->n, p->n) / 2, sides = times(p->n, p->nrhs);
    return predict(p->type, rates,
                   (Work){volume(2, sides, p->n, 1), triangle, plus(triangle, times(2, sides)), p->n / 4});
}

#include "description/tables.h"

#include "cholesky.def"
