/* Exact scaling that brings the largest element near 1. Results then depend on the input's scale only in
 * their own. */
#ifndef HOIST_NORMALIZE_H
#define HOIST_NORMALIZE_H

#include "call.h"

/* Divides the matrices by one power of two, and returns it. The call fails if they are not finite. work is an
 * INT32. */
double normalize(Call *call, const Matrix *matrices, int count, Matrix work);

#endif
