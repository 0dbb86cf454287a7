/* The errors of left and right eigenvectors, which are in B and V. */
#ifndef HOIST_TEST_VECTORS_H
#define HOIST_TEST_VECTORS_H

#include "support/call.h"

/* Column j of the first count has eigenvalue values[j]. Each vector has a small residual relative to the
 * input's norm, and is normalized: by trevc3 to a largest |Re| + |Im| of 1, and by the drivers to a norm of 1
 * with a real largest element. */
double eigenvector_error(const Call *before, const Call *after, const Number *values, int count);

#endif
