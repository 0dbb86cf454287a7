/* Costs of QR and LQ, also of a triangle and a pentagon, and of least squares. */
#include "description/description.h"
#include "routines/numbers.h"

static Cost geqrf_cost(const Problem *p)
{
    const Rates rates = {ROUTINE_geqrf, .cpu_rate = 120, .cpu_per_element = 3, .gpu_rate = 35000,
                         .gpu_per_step = 2500};
    const int64_t k = min(p->m, p->n), l = max(p->m, p->n), elements = times(l, plus(k, p->nrhs));
    /* 2 k^2 (l - k/3) to factor, and 4 k (l - k/4) for each right-hand side */
    const int64_t flops = plus(volume(2, k, k, l - k / 3), volume(4, k, p->nrhs, l - k / 4));
    return predict(p->type, rates, (Work){flops, elements, times(2, elements), k});
}

/* LINPACK goes through the matrix for each column, with BLAS of level 1. */
static Cost linpack_cost(const Problem *p)
{
    enum { RATE = 8 };
    Cost cost = geqrf_cost(p);

    cost.serial = cost.flops / RATE;
    return cost;
}

/* Of k reflectors of a given length, whose last l rows are a trapezoid. */
static int64_t pentagon_area(const Problem *p, int64_t length, int64_t k)
{
    return plus(times(length - p->l, k), times(p->l, k - p->l / 2));
}

static Cost tpqrt_cost(const Problem *p)
{
    const Rates rates = {ROUTINE_tpqrt, .cpu_rate = 120, .cpu_per_element = 4, .gpu_rate = 30000,
                         .gpu_per_step = 3000};
    const int64_t area = pentagon_area(p, p->m - p->k + p->n, p->k);
    const int64_t moved = plus(times(2, area), times(p->k, p->k));
    return predict(p->type, rates, (Work){volume(2, area, p->k, 1), area, moved, p->k});
}

static Cost tpmqrt_cost(const Problem *p)
{
    const Rates rates = {ROUTINE_ormqr, .cpu_rate = 200, .cpu_per_element = 1, .gpu_rate = 30000,
                         .gpu_per_step = 300};
    const int64_t length = is_right(p) ? p->n : p->m, vectors = is_right(p) ? p->m : p->n;
    const int64_t area = pentagon_area(p, length, p->k);
    const int64_t moved = plus(area, volume(2, plus(length, p->k), vectors, 1));
    return predict(p->type, rates, (Work){volume(4, area, vectors, 1), area, moved, p->k});
}

#include "description/tables.h"

#include "routines/linpack.def"
#include "routines/qr.def"
