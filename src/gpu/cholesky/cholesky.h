/* Blocked triangular factorizations that need no interchanges. */
#ifndef HOIST_CHOLESKY_H
#define HOIST_CHOLESKY_H

#include "gpu/runtime/call.h"
#include "gpu/runtime/host_matrix.h"

/* a = L L^H in the lower triangle; what is above it may change. Returns LAPACK's INFO. work is an INT64. */
int64_t cholesky(Call *call, Matrix a, Matrix work);

/* a - S = L U, for a unitary a, as signed_lu_leaf does it. What is below the diagonal, from the second column
 * on, goes to host as it is finished. */
void signed_lu(Call *call, Matrix a, HostMatrix host);

#endif
