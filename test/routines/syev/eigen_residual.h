/* Of eigenvalues without vectors it can check only the order, and if they are all those of A or T, their sum
 * and that of their squares. */
#ifndef HOIST_EIGEN_RESIDUAL_H
#define HOIST_EIGEN_RESIDUAL_H

#include "support/call.h"

double eigen_residual_of(const Call *before, const Call *after);

#endif
