/* Costs of the routines that form a Q, or multiply by one, from its reflectors. */
#include "description/description.h"
#include "routines/numbers.h"

static const Rates rates = {ROUTINE_ormqr, .cpu_rate = 120, .cpu_per_element = 2, .gpu_rate = 35000,
                            .gpu_per_step = 200};

static int64_t reflectors(const Problem *p)
{
    return operand(p, "tau").rows - max(option(p, "ilo") - 1, 0);
}

static Cost generate_cost(const Problem *p)
{
    const int64_t l = max(p->m, p->n), columns = min(p->m, p->n),
                  vectors = times(reflectors(p), l - reflectors(p) / 2);
    const int64_t flops = volume(4, vectors, columns - reflectors(p) / 2, 1);
    return predict(p->type, rates, (Work){flops, vectors, plus(vectors, times(l, columns)), reflectors(p)});
}

static int64_t order_of_q(const Problem *p)
{
    return is_right(p) ? p->n : p->m;
}

static int64_t other_dimension(const Problem *p)
{
    return is_right(p) ? p->m : p->n;
}

static Cost multiply_cost(const Problem *p)
{
    const int64_t vectors = times(reflectors(p), order_of_q(p) - reflectors(p) / 2);
    const int64_t flops = volume(4, vectors, other_dimension(p), 1);
    return predict(p->type, rates,
                   (Work){flops, vectors, plus(vectors, volume(2, p->m, p->n, 1)), reflectors(p)});
}

#include "description/tables.h"

#include "routines/orthogonal.def"
