/* From the serial routine's formats to ScaLAPACK's. */
#ifndef HOIST_SCALAPACK_RESULTS_H
#define HOIST_SCALAPACK_RESULTS_H

#include "call.h"

/* On the root. ScaLAPACK's pivots count from the first row of the whole matrix, and not of the submatrix. */
void make_pivots_relative(const GridCall *call), make_pivots_absolute(const GridCall *call);

/* Shrinks the operands to what has been found, and sets the results that are no operands. */
void set_results(GridCall *call, int64_t info, int64_t found);

#endif
