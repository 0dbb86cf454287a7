/* Linear least squares and minimum-norm solutions. A wide A becomes its adjoint on its way to the device, so
 * the matrix there is tall, and its QR factors are A's LQ factors. That leaves two cases:
 *
 *     least squares   X = R^-1 (Q^H B)
 *     minimum norm    X = Q (R^-H B, 0)
 */
#ifndef HOIST_GELS_H
#define HOIST_GELS_H

#include "contract/host_matrix.h"

typedef struct {
    bool least_squares;
    HostMatrix a, b;
    HostMatrix given; /* the rows of b that hold the right-hand sides */
} System;

static inline System system_of(const Problem *p)
{
    const bool wide = p->m < p->n, least_squares = wide == is_adjoint(p);
    const HostMatrix a = adjoint_if(wide, host_operand(p, "a")), b = host_operand(p, "b");

    return (System){least_squares, a, b, host_block(b, 0, 0, least_squares ? a.rows : a.cols, p->nrhs)};
}

#endif
