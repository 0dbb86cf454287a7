/* A probe multiplies both sides of the equation that defines a result by a random vector, in O(n^2). */
#ifndef HOIST_TRIAL_H
#define HOIST_TRIAL_H

#include "contract/outcome.h"
#include "vectors.h"

enum { PROBE_VECTORS = 6 };

typedef struct Trial {
    const Problem *given, *solved;
    int64_t info, found;
    Real tolerance;           /* 30 n eps, as in LAPACK's testers */
    Real tiny;                /* what underflow may add to a norm */
    int64_t length;           /* of the vectors, which is enough for any side of the problem */
    const Number *x;          /* random, with elements of about 1 */
    Number *v[PROBE_VECTORS]; /* zeros */
} Trial;

typedef bool Probe(const Trial *t);

/* Whether the result passes. It takes so many bytes of zeros for its vectors. */
size_t trial_bytes(const Problem *p);
bool run_probe(Probe *probe, const Problem *given, const Problem *solved, Result result, void *zeros);

static inline Number *cleared(const Trial *t, Number *x)
{
    return memset(x, 0, (size_t)t->length * sizeof *x);
}

/* Whether the error is small beside the size. False for a NaN. */
static inline bool is_small(const Trial *t, Real error, Real size)
{
    return error <= t->tolerance * (size + t->tiny) && isfinite(size);
}

#endif
