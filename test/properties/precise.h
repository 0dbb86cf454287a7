/* Plain algorithms in long double, as the yardstick for forward errors. */
#ifndef HOIST_TEST_PRECISE_H
#define HOIST_TEST_PRECISE_H

#include "support/dense.h"

typedef long double complex Wide;

/* Its owner frees data. */
typedef struct {
    int m, n;
    Wide *data;
} Precise;

static inline Wide *at(Precise a, int i, int j)
{
    return &a.data[i + (ptrdiff_t)j * a.m];
}

Precise zeros(int m, int n);

/* With zeros outside the region. */
Precise widened(Dense a, Region region);

/* From a lower triangle. */
Precise mirrored(Dense a, bool hermitian);

/* Householder's QR with LAPACK's conventions, of the first k columns, applied to all. tau may be NULL. */
void precise_qr(Precise a, int k, Wide *tau);

/* c := Q c or Q^H c */
void precise_reflect(Precise v, const Wide *tau, int k, bool adjoint, Precise c);

/* b := op(t)^-1 b, or op(t) b, in the first rows of b. t is lower triangular; the rest of it is ignored. */
void precise_solve(Precise t, bool adjoint, Precise b);
void precise_multiply(Precise t, bool adjoint, Precise b);

/* Of the first n rows and columns. The caller frees it. */
Precise adjoint_of(Precise a, int n);

/* The lower triangle of b := L */
void precise_cholesky(Precise b);

/* b := a^-1 b, with complete pivoting. It destroys a. */
void precise_eliminate(Precise a, Precise b);

/* Jacobi's method, which keeps the digits of small eigenvalues. They ascend along a's diagonal. The caller
 * frees the vectors, which have no rows unless they are wanted. */
Precise precise_eigenproblem(Precise a, bool vectors);

/* By Jacobi's rotations of the columns, for an a that is not wide. a becomes U S, with the longest column
 * first, and V is returned. */
Precise precise_svd(Precise a);
long double column_norm(Precise a, int j);

#endif
