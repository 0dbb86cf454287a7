/* What the records and the tests of the singular value decomposition share. */
#ifndef HOIST_TEST_SVD_H
#define HOIST_TEST_SVD_H

#include "support/call.h"

/* Of a finished call. The vectors are columns, and there are none if they were not asked for. */
Dense singular_values_of(const Call *call);
Dense singular_vectors_of(const Call *call, bool right);

/* The worst of the backward errors, and of the vectors' distances from orthonormal ones. */
double svd_residual(const Call *before, const Call *after);

/* Of the normal equations, for a random combination of the columns. */
double least_squares_error(const Call *before, const Call *after);

#endif
