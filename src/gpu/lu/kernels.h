/* The launchers of the kernels of LU. */
#ifndef HOIST_LU_KERNELS_H
#define HOIST_LU_KERNELS_H

#include "gpu/kernels/kernels.h"

__BEGIN_DECLS

#include "tuning.def"

enum { SIGNED_LU_LEAF_ORDER = 64 };

/* a - S = L U, where each of the signs on the diagonal of S is opposite to that of its pivot's real part. */
void signed_lu_leaf(Call *call, Matrix a);

__END_DECLS

#endif
