/* Exact scaling that brings the largest element near 1. Results then depend on the input's scale only in
 * their own. */
#ifndef HOIST_NORMALIZE_H
#define HOIST_NORMALIZE_H

#include "gpu/runtime/call.h"

/* Divides the matrices by one power of two, and returns it. The call fails if they are not finite. work is an
 * INT32. */
double normalize(Call *call, const Matrix *matrices, int count, Matrix work);

/* The same for a matrix on each of the call's devices, each with its work. */
double normalize_on_all_devices(Call *call, const Matrix *matrices, const Matrix *work);

/* By how many powers of two the rows differ in size, or the columns. Those that are zero do not count. work
 * is two INT32s. */
int grading_of(Call *call, Matrix a, bool of_rows, Matrix work);

/* A factor of 1 costs nothing. */
void rescale(Call *call, Matrix a, double factor);

/* LAPACK's gels brings the largest element of A, and that of B, into a range where the solution is safe. It
 * returns the factors of the scaled A, and the residual of the scaled B. */
double factor_into_range(Type type, double largest);

#endif
