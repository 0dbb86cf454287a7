#include "trial.h"

#include <float.h>
#include <stdlib.h>

Outcome run_probe(Probe *probe, const Problem *given, const Problem *solved, Result result)
{
    const bool is_single = real_type(given->type) == REAL32;
    const int64_t length = max(given->m + given->n, given->nrhs);
    const Real order = (Real)(given->m ? min(given->m, given->n) : given->n) + sqrtl((Real)length);
    Number *const x = calloc((size_t)length, (PROBE_VECTORS + 1) * sizeof *x);
    Trial t = {given,
               solved,
               result.info,
               result.found,
               .tolerance = 15 * order * (is_single ? FLT_EPSILON : DBL_EPSILON),
               .tiny = order * (is_single ? FLT_MIN : DBL_MIN),
               length,
               x};
    uint64_t state = 1;

    if (!x)
        return NO_MEMORY;
    for (int i = 0; i < PROBE_VECTORS; i++)
        t.v[i] = x + (i + 1) * length;
    for (int64_t i = 0; i < length; i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        const Real uniform = (Real)(int64_t)state * 0x1p-64L;
        x[i] = uniform + copysignl(0.5L, uniform);
    }
    const bool passes = probe(&t);
    free(x);
    return passes ? SOLVED : REJECTED;
}
