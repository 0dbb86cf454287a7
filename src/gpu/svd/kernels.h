/* The launchers of the kernels of truncated solutions. */
#ifndef HOIST_SVD_KERNELS_H
#define HOIST_SVD_KERNELS_H

#include "gpu/kernels/kernels.h"

__BEGIN_DECLS

#include "tuning.def"

/* count := how many of the descending values s are above both ratio times the first and least, as an INT64.
 */
void count_above(Call *call, Matrix s, double ratio, double least, Matrix count);

/* Row i by element i of the real s. */
void divide_rows(Call *call, Matrix a, Matrix s);

__END_DECLS

#endif
