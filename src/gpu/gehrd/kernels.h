/* The launcher of the kernel of the reduction to Hessenberg form. */
#ifndef HOIST_GEHRD_KERNELS_H
#define HOIST_GEHRD_KERNELS_H

#include "gpu/kernels/general_panel.h"

__BEGIN_DECLS

#include "tuning.def"

/* The panel's matrix is A^H, which is square and has more columns than the panel. This reduces the first
 * columns of A to LAPACK's format, by Q = I - W V^H, and leaves the others as they are. It sets the panel's
 * left to V^H, its right to (A W)^H, and w to W^H. */
void gehrd_panel(Call *call, const GeneralPanel *panel, Matrix w, Matrix tau);

__END_DECLS

#endif
