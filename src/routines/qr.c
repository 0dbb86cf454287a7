/* Costs of QR, LQ and least squares. */
#include "description/description.h"
#include "numbers.h"

static Cost geqrf_cost(const Problem *p)
{
    const Rates rates = {ROUTINE_geqrf, .cpu_rate = 120, .cpu_per_element = 3, .gpu_rate = 35000,
                         .gpu_per_step = 2500};
    const int64_t k = min(p->m, p->n), l = max(p->m, p->n), elements = times(l, plus(k, p->nrhs));
    /* 2 k^2 (l - k/3) to factor, and 4 k (l - k/4) for each right-hand side */
    const int64_t flops = plus(volume(2, k, k, l - k / 3), volume(4, k, p->nrhs, l - k / 4));
    return predict(p->type, rates, (Work){flops, elements, times(2, elements), k});
}

#include "description/tables.h"

#include "qr.def"
