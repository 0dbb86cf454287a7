/* The cost model: an H100 beside OpenBLAS on 16 cores. Rates are per nanosecond, which is Gflop/s or GB/s. */
#include "cost.h"

enum {
    CALL_LATENCY = 150000, /* waking the copy threads, and one round trip to the device */
    LINK_RATE = 35,        /* bytes between pageable memory and the device */
    ELEMENT_BYTES = 8,
};

/* How fast one algorithm runs on each route. */
typedef struct {
    int64_t cpu_rate;
    int64_t cpu_per_element; /* the panels, which wait for memory */
    int64_t gpu_rate;
    int64_t gpu_per_column; /* the exchanges between blocks */
} Rates;

/* Each of the elements travels to the device and back. */
static inline Cost predict(Rates rates, int64_t flops, int64_t elements, int64_t columns)
{
    const int64_t transfers = times(elements, 2 * (int64_t)ELEMENT_BYTES) / LINK_RATE;
    const int64_t compute = plus(flops / rates.gpu_rate, times(columns, rates.gpu_per_column));
    return (Cost){.cpu = plus(flops / rates.cpu_rate, times(elements, rates.cpu_per_element)),
                  .gpu = plus(CALL_LATENCY, plus(transfers, compute))};
}

Cost qr_cost(const Problem *p)
{
    const Rates rates = {.cpu_rate = 110, .cpu_per_element = 4, .gpu_rate = 30000, .gpu_per_column = 2500};
    const int64_t k = min(p->m, p->n), l = max(p->m, p->n);
    /* 2 k^2 (l - k/3) to factor, and 4 k (l - k/4) for each right-hand side */
    const int64_t factor = times(times(2, times(k, k)), l - k / 3);
    const int64_t solve = times(times(4, times(k, p->nrhs)), l - k / 4);
    return predict(rates, plus(factor, solve), times(l, plus(k, p->nrhs)), k);
}

Cost sytrd_cost(const Problem *p)
{
    const Rates rates = {.cpu_rate = 60, .cpu_per_element = 8, .gpu_rate = 2800, .gpu_per_column = 3000};
    const int64_t square = times(p->n, p->n);
    return predict(rates, times(square, times(4, p->n)) / 3, square / 2, p->n);
}

Cost sytrf_cost(const Problem *p)
{
    const Rates rates = {.cpu_rate = 45, .cpu_per_element = 8, .gpu_rate = 30000, .gpu_per_column = 3500};
    const int64_t square = times(p->n, p->n);
    return predict(rates, times(square, p->n) / 3, square / 2, p->n);
}
