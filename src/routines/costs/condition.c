/* Costs of the estimates of a condition number. */
#include "description/description.h"
#include "routines/numbers.h"

/* An estimate takes about five solves with one vector, which wait for memory on the CPU and for launches on
 * the GPU. */
static Cost condition_cost(const Problem *p)
{
    const Rates rates = {ROUTINE_gecon, .cpu_rate = 2, .gpu_rate = 500, .gpu_per_step = 600};
    const int64_t triangle = times(p->n, p->n) / 2, solves = p->routine == ROUTINE_trcon ? 1 : 2;
    const int64_t moved = times(triangle, p->routine == ROUTINE_gecon ? 2 : 1);

    return predict(p->type, rates, (Work){volume(10, solves, triangle, 1), 0, moved, solves * p->n});
}

#include "description/tables.h"

#include "routines/condition.def"
