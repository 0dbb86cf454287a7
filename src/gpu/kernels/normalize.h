/* Exact scaling that brings the largest element near 1. Results then depend on the input's scale only in
 * their own. */
#ifndef HOIST_NORMALIZE_H
#define HOIST_NORMALIZE_H

#include "gpu/runtime/call.h"

/* Divides the matrices by one power of two, and returns it. The call fails if they are not finite. work is an
 * INT32. */
double normalize(Call *call, const Matrix *matrices, int count, Matrix work);

/* Its steps: the largest biased exponent, and the power for that, which is a normal number, as its inverse
 * is. */
int32_t largest_exponent(Call *call, const Matrix *matrices, int count, Matrix work);
double unit_for(Call *call, Type type, int64_t biased);

/* That for a largest magnitude. */
double unit_above(Call *call, Type type, double largest);

/* By how many powers of two the rows differ in size, or the columns. Those that are zero do not count. work
 * is two INT32s. */
int grading_of(Call *call, Matrix a, bool of_rows, Matrix work);

/* Its last step. */
int fetch_grading(Call *call, Matrix line_exponents);

/* A factor of 1 costs nothing. */
void rescale(Call *call, Matrix a, double factor);

/* By the ratio of two units, which may be beyond the range itself. */
void rescale_by_ratio(Call *call, Matrix a, double unit, double divisor);

#endif
