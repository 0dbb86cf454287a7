/* LU factors of a unitary matrix, which need no interchanges. */
#ifndef HOIST_SIGNED_LU_H
#define HOIST_SIGNED_LU_H

#include "contract/host_matrix.h"
#include "gpu/runtime/call.h"

/* a - S = L U, for a unitary a, as signed_lu_leaf does it. What is below the diagonal, from the second column
 * on, goes to host as it is finished. */
void signed_lu(Call *call, Matrix a, HostMatrix host);

#endif
