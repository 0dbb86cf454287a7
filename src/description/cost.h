/* What a call costs, as each routine counts it for an H100 beside OpenBLAS on 16 cores. model.c then corrects
 * that by measurements, and for the machine at hand. The arithmetic is on integers, so that it cannot trap,
 * raise a floating-point flag or depend on the caller's rounding mode. */
#ifndef HOIST_COST_H
#define HOIST_COST_H

#include "contract/problem.h"

/* A profile has a curve of times for each routine whose cost names its own. Other routines borrow one that
 * runs alike. */
enum { NO_CURVE = -1 };

/* Times are in nanoseconds. */
typedef struct {
    int curve; /* a routine's number */
    Type type;
    int64_t cpu, serial;     /* the second is on one core of any LAPACK, and comes on top */
    int64_t products, waits; /* of the GPU */
    int64_t flops, bytes;    /* real ones, and those that are transferred */
} Cost;

/* How fast an algorithm runs on each route, in double precision. Times are in nanoseconds, and rates are for
 * each nanosecond, which is Gflop/s. */
typedef struct {
    int curve; /* a routine's number */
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

static inline int64_t volume(int64_t factor, int64_t a, int64_t b, int64_t c)
{
    return times(times(factor, a), times(b, c));
}

/* On the curve of the first. */
static inline Cost add_costs(Cost a, Cost b)
{
    return (Cost){a.curve,
                  a.type,
                  plus(a.cpu, b.cpu),
                  plus(a.serial, b.serial),
                  plus(a.products, b.products),
                  plus(a.waits, b.waits),
                  plus(a.flops, b.flops),
                  plus(a.bytes, b.bytes)};
}

/* A solve with few right-hand sides waits for one core to read so many elements, at 16 GB/s. */
static inline Cost with_reading(Cost cost, int64_t elements)
{
    cost.serial = plus(cost.serial, times(elements, element_size(cost.type)) / 16);
    return cost;
}

/* The CPU's time grows with the bytes of an element. The GPU's products are as fast in either precision, and
 * complex ones have four times the flops at a higher rate. */
static inline Cost predict(Type type, Rates rates, Work work)
{
    const int64_t size = element_size(type);

    return (Cost){
        rates.curve,
        type,
        .cpu =
            times(plus(work.flops / rates.cpu_rate, times(work.elements, rates.cpu_per_element)) / 8, size),
        .products = times(work.flops / rates.gpu_rate, is_complex(type) ? 3 : 1),
        .waits = times(work.steps, rates.gpu_per_step),
        .flops = times(work.flops, is_complex(type) ? 4 : 1),
        .bytes = times(work.moved, size)};
}

#endif
