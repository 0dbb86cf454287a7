/* Solutions with getrf's factors on the device. */
#ifndef HOIST_GETRS_H
#define HOIST_GETRS_H

#include "gpu/blas/solves.h"

/* b := op(L U)^-1 b, without the interchanges. */
void solve_with_l_and_u(Call *call, Op op, Matrix a, Matrix b);

#endif
