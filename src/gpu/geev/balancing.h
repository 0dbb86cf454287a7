/* The similarity with which the drivers begin: a permutation, and a scaling by powers of two. */
#ifndef HOIST_BALANCING_H
#define HOIST_BALANCING_H

#include "kernels.h"

Balancing carve_balancing(Call *call, int64_t n);

/* to := from, balanced as gebal does for this letter. Returns the active range. */
Range balance(Call *call, const Balancing *b, int64_t job, Matrix from, Matrix to);

#endif
