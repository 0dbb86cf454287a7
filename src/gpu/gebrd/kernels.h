/* The launcher of the kernel of the reduction to bidiagonal form. */
#ifndef HOIST_GEBRD_KERNELS_H
#define HOIST_GEBRD_KERNELS_H

#include "gpu/kernels/general_panel.h"

__BEGIN_DECLS

#include "tuning.def"

/* Each has an element for each column. The last of e and of taup is not written. */
typedef struct {
    Matrix d, e, tauq, taup;
} Bidiagonal;

/* Reduces the panel's columns and rows to LAPACK's format, and leaves the rest of the matrix as it is. That
 * is not wide, and its elements are far from overflow. */
void gebrd_panel(Call *call, const GeneralPanel *panel, Bidiagonal results);

__END_DECLS

#endif
