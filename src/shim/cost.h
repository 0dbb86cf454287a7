/* The cost model: an H100 beside OpenBLAS on 16 cores. Each handler counts its routine's work. The arithmetic
 * is on integers, so that it cannot trap, raise a floating-point flag or depend on the caller's rounding
 * mode. */
#ifndef HOIST_COST_H
#define HOIST_COST_H

#include "request.h"

/* Times are in nanoseconds, and rates are for each nanosecond, which is Gflop/s or GB/s. */
enum {
    STARTUP_COST = 600000000, /* loading the module, creating the CUDA context and the first use of cuBLAS */
    CALL_LATENCY = 200000,    /* waking the copy threads, and one round trip to the device */
    LINK_RATE = 30,           /* bytes between pageable memory and the device */
    CPU_OVERLAP = 4, /* how much more the cores get done with a call each than with one call for all */
    GPU_OVERLAP = 3, /* how many calls' waits the card hides behind each other */
};

/* How fast an algorithm runs on each route, in double precision. */
typedef struct {
    int64_t cpu_rate;
    int64_t cpu_per_element; /* the panels, which wait for memory */
    int64_t gpu_rate;
    int64_t gpu_per_step; /* the exchanges between blocks */
} Rates;

/* As for real numbers. */
typedef struct {
    int64_t flops;
    int64_t elements; /* that go through the CPU's panels */
    int64_t moved;    /* elements, in either direction */
    int64_t steps;
} Work;

/* The sum and the product of non-negative numbers, saturating. */
static inline int64_t plus(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

static inline int64_t times(int64_t a, int64_t b)
{
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

static inline int64_t volume(int64_t factor, int64_t a, int64_t b, int64_t c)
{
    return times(times(factor, a), times(b, c));
}

static inline Cost add_costs(Cost a, Cost b)
{
    return (Cost){plus(a.cpu, b.cpu), plus(a.gpu, b.gpu), plus(a.cpu_share, b.cpu_share),
                  plus(a.gpu_share, b.gpu_share)};
}

/* The CPU's time grows with the bytes of an element. The GPU's products are as fast in either precision, and
 * complex ones have four times the flops at a higher rate. */
static inline Cost predict(Type type, Rates rates, Work work)
{
    const int64_t size = element_size(type);
    const int64_t cpu =
        times(plus(work.flops / rates.cpu_rate, times(work.elements, rates.cpu_per_element)) / 8, size);
    const int64_t products = times(work.flops / rates.gpu_rate, is_complex(type) ? 3 : 1);
    const int64_t busy = plus(products, times(work.moved, size) / LINK_RATE);
    const int64_t waits = plus(CALL_LATENCY, times(work.steps, rates.gpu_per_step));
    return (Cost){cpu, plus(busy, waits), cpu / CPU_OVERLAP, plus(busy, waits / GPU_OVERLAP)};
}

#endif
