/* The blocked Cholesky factorization on the device. */
#ifndef HOIST_CHOLESKY_H
#define HOIST_CHOLESKY_H

#include "gpu/runtime/call.h"

/* a = L L^H in the lower triangle; what is above it may change. Returns LAPACK's INFO. If that is not zero,
 * so many rows are as LAPACK leaves them. work is an INT64. */
int64_t cholesky(Call *call, Matrix a, Matrix work);

#endif
