/* Predicted times. The arithmetic is on integers, so that it cannot trap, raise a floating-point flag or
 * depend on the caller's rounding mode. */
#ifndef HOIST_COST_H
#define HOIST_COST_H

#include "request.h"

/* Loading the module, creating the CUDA context and the first use of cuBLAS, in nanoseconds. */
enum { STARTUP_COST = 600000000 };

Cost qr_cost(const Problem *problem);
Cost sytrd_cost(const Problem *problem);
Cost sytrf_cost(const Problem *problem);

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

#endif
