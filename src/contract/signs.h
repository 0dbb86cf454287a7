/* The sign of an eigenvector or a singular vector, which is the same on both routes: the sum of its real
 * numbers, each times a fixed pseudo-random weight, is not negative. Unlike its largest element or its first,
 * that is unlikely to be decided by rounding, whatever symmetry the matrix has. */
#ifndef HOIST_SIGNS_H
#define HOIST_SIGNS_H

#include <stdint.h>

#ifdef __CUDACC__
#define SIGN_FUNCTION static inline __host__ __device__
#else
#define SIGN_FUNCTION static inline
#endif

/* Of real number i of a vector in the caller's order, where a complex element has two. */
SIGN_FUNCTION double sign_weight(int64_t i)
{
    uint32_t bits = ((uint32_t)i + 1) * 0x9e3779b9U;

    bits = (bits ^ bits >> 15) * 0x85ebca77U;
    bits = (bits ^ bits >> 13) * 0xc2b2ae3dU;
    return (double)(bits ^ bits >> 16) * 0x1p-31 - 1;
}

#endif
