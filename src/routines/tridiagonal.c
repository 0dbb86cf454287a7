/* Costs of the reduction to tridiagonal form. */
#include "description/description.h"
#include "numbers.h"

static const Rates rates = {ROUTINE_sytrd, .cpu_rate = 80, .cpu_per_element = 8, .gpu_rate = 2800,
                            .gpu_per_step = 1800};

static Cost sytrd_cost(const Problem *p)
{
    const int64_t square = times(p->n, p->n);
    return predict(p->type, rates, (Work){volume(4, square, p->n, 1) / 3, square / 2, square, p->n});
}

/* Each column multiplies the rest of the matrix by a vector, which is the slower half of sytrd's flops. */
static Cost latrd_cost(const Problem *p)
{
    const int64_t middle = p->n - p->nb / 2, panel = times(p->n, p->nb);
    const int64_t moved = plus(times(p->n, p->n) / 2, times(2, panel));
    return predict(p->type, rates, (Work){volume(3, middle, middle, p->nb), panel, moved, times(2, p->nb)});
}

#include "description/tables.h"

#include "tridiagonal.def"
