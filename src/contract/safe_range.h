/* LAPACK's gels brings the largest element of A, and that of B, into a range where the solution is safe. It
 * returns the factors of the scaled A, and the residual of the scaled B. */
#ifndef HOIST_SAFE_RANGE_H
#define HOIST_SAFE_RANGE_H

#include <float.h>

#include "types.h"

static inline double factor_into_range(Type type, double largest)
{
    const double least = real_type(type) == REAL32 ? FLT_MIN / FLT_EPSILON : DBL_MIN / DBL_EPSILON;
    const double most = 1 / least;

    if (largest > 0 && largest < least)
        return least / largest;
    return largest > most ? most / largest : 1;
}

#endif
