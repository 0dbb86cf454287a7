/* A step of a factorization that works from left to right without interchanges. */
#ifndef HOIST_STEPS_H
#define HOIST_STEPS_H

#include "contract/matrix.h"

/* A diagonal block, and what comes after it. */
typedef struct {
    Matrix diagonal, below, beside, rest;
} Step;

static inline Step step_at(Matrix a, int64_t j, int64_t width)
{
    const int64_t b = min(width, a.cols - j), next = j + b, m = a.rows - next;
    return (Step){block(a, j, j, b, b), block(a, next, j, m, b), block(a, j, next, b, m),
                  corner(a, next, next)};
}

#endif
