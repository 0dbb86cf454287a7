/* Relative backward errors, from the definitions of LAPACK's formats and without its help. A small
 * factorization is multiplied out column by column, and a large one is multiplied by a random vector. A NaN
 * in the result gives NaN. The symmetric ones take the whole matrix and the factors of the lower case. */
#ifndef HOIST_TEST_RESIDUAL_H
#define HOIST_TEST_RESIDUAL_H

#include "dense.h"

/* What a residual must not exceed: LAPACK's own testers allow 30 n eps. */
double tolerance(int m, int n);

/* Of A = Q R. In a small matrix, each column's error is relative to that column. */
double qr_residual(Dense a, Dense factors, const double *tau);

/* Of A = Q T Q^T. */
double tridiagonal_residual(Dense a, Dense factors, const double *d, const double *e, const double *tau);

/* Of A = L D L^T. Infinite if ipiv is not in LAPACK's format. */
double ldl_residual(Dense a, Dense factors, const int *ipiv);

/* How far from orthogonal the worst of the reflectors below the diagonal is. */
double reflector_error(Dense vectors, const double *tau);

/* Of the normal equations for a tall A, and of A X = B for any other. */
double solution_residual(Dense a, Dense x, Dense b);

/* x := Q x, or Q^T x, for a vector x. */
void apply_q(Dense vectors, const double *tau, bool transpose, double *x);

/* The larger of two errors, or NaN if either is. */
double worse(double a, double b);

#endif
