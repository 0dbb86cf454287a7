/* The ranges into which drivers bring a matrix's largest element. */
#ifndef HOIST_SAFE_RANGE_H
#define HOIST_SAFE_RANGE_H

#include <float.h>

#include "types.h"

/* That of LAPACK's gels, which returns the factors of the scaled A, and the residual of the scaled B. */
static inline double factor_into_range(Type type, double largest)
{
    const double least = real_type(type) == REAL32 ? FLT_MIN / FLT_EPSILON : DBL_MIN / DBL_EPSILON;
    const double most = 1 / least;

    if (largest > 0 && largest < least)
        return least / largest;
    return largest > most ? most / largest : 1;
}

static inline int exponent_bias(Type type)
{
    return (real_type(type) == REAL32 ? FLT_MAX_EXP : DBL_MAX_EXP) - 1;
}

/* The exponent of the factor for the nonsymmetric eigenproblem, in which a product of two elements must keep
 * its digits. A large matrix is scaled no further than that needs, since its smallest elements may count. */
static inline int exponent_into_range(Type type, int biased_exponent)
{
    const int digits = real_type(type) == REAL32 ? FLT_MANT_DIG : DBL_MANT_DIG;
    const int most = exponent_bias(type) / 2 - digits, exponent = biased_exponent - exponent_bias(type);

    return exponent < -most ? -exponent : exponent > most ? most - exponent : 0;
}

#endif
