/* The singular values of a real upper bidiagonal matrix on the device, whose elements have been normalized.
 */
#ifndef HOIST_SINGULAR_VALUES_H
#define HOIST_SINGULAR_VALUES_H

#include "contract/host_matrix.h"
#include "gpu/runtime/call.h"

typedef struct {
    Matrix d, e; /* e ends with a zero */
    Matrix zeros, interleaved, weighted, counts, bisected;
    Matrix s; /* the results, in descending order */
} SingularValues;

SingularValues carve_singular_values(Call *call, Matrix d, Matrix e);

/* The numbers of those that a problem selects, from the largest on. They are unit times the matrix's. */
Range select_singular_values(Call *call, const SingularValues *w, const Problem *p, double unit);

/* Then this returns them times unit, in the first rows of s. */
Matrix find_singular_values(Call *call, const SingularValues *w, const Problem *p, Range wanted, double unit);

#endif
