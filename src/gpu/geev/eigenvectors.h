/* All eigenvectors of a Schur form T, in the order of its diagonal. */
#ifndef HOIST_EIGENVECTORS_H
#define HOIST_EIGENVECTORS_H

#include "contract/host_matrix.h"
#include "kernels.h"

typedef struct {
    Matrix x; /* the vectors, which are a triangle but for the pairs */
    Matrix solved, exponent;
} Eigenvectors;

Eigenvectors carve_eigenvectors(Call *call, Matrix x);

/* The largest |re| + |im| of each is 1. */
void solve_for_eigenvectors(Call *call, const Eigenvectors *e, Matrix t, Side side);

/* v := z x */
void transform_eigenvectors(Call *call, const Eigenvectors *e, Side side, Matrix z, Matrix v);

static inline HostMatrix host_eigenvectors(const Problem *p, Side side)
{
    return host_operand(p, side == LEFT ? "vl" : "vr");
}

#endif
