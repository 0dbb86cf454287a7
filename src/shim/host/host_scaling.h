/* LAPACK's drivers scale a matrix before they call trsen or trsna, which take tiny numbers for zeros. */
#ifndef HOIST_HOST_SCALING_H
#define HOIST_HOST_SCALING_H

#include "contract/host_matrix.h"

/* Multiplies a Schur form by a power of two if it is outside their range, and returns the exponent. */
int scale_schur_form(HostMatrix t);

/* Divides the elements up to the subdiagonal by 2^exponent, or all of a row. None becomes zero that was not.
 */
void undo_scaling(HostMatrix a, int exponent);

#endif
