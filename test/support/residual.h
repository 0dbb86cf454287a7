/* Relative backward errors, found without LAPACK's help. The two sides of the equation that defines a result
 * are multiplied by each unit vector if they are small, and by a random vector otherwise. */
#ifndef HOIST_TEST_RESIDUAL_H
#define HOIST_TEST_RESIDUAL_H

#include "call.h"

/* Infinite if the result is not in LAPACK's format, and NaN if it holds a NaN. In a small QR factorization,
 * each column's error is relative to that column. */
double residual_of(const Call *before, const Call *after);

/* The same for an eigenproblem. Of eigenvalues without vectors it can check only the order, and if they are
 * all those of A or T, their sum and that of their squares. */
double eigen_residual_of(const Call *before, const Call *after);

/* What a residual must not exceed: LAPACK's own testers allow 30 n eps. */
double tolerance(Shape shape);

#endif
