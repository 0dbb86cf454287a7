/* Level-3 operations and fills, queued on a call's stream. */
#ifndef HOIST_BLAS_H
#define HOIST_BLAS_H

#include "gpu/runtime/copies.h"
#include "kernels.h"

/* c := alpha op(a) op(b) + beta c */
void gemm(Call *call, Op op_a, Op op_b, double alpha, Matrix a, Matrix b, double beta, Matrix c);
void gemm_with_factors(Call *call, Op op_a, Op op_b, Factor alpha, Matrix a, Matrix b, Factor beta, Matrix c);

/* Cuts a and b into runs of height rows, and sets the i-th block of b.cols columns of parts to a_i^H b_i. */
void gemm_in_parts(Call *call, Matrix a, Matrix b, int64_t height, Matrix parts);

/* c := c - x op(y) in the lower triangle. What is above the diagonal may change too. It is called on the
 * foreground stream or the first background one, and uses the later ones too. */
void update_lower(Call *call, Matrix x, Op op, Matrix y, Matrix c);

/* The same where c has only every so many runs of width columns, and y only their rows. */
void update_lower_runs(Call *call, Matrix x, Op op, Matrix y, Matrix c, int64_t width, int every);

/* b is multiplied from one side by op(a)^-1, or by op(a). Nothing outside the triangle is read. */
void solve_triangle(Call *call, Side side, Triangle triangle, Op op, Matrix a, Matrix b);
void multiply_triangle(Call *call, Side side, Triangle triangle, Op op, Matrix a, Matrix b);

/* b := b a^-1. It multiplies by the reciprocals of a's diagonal, and so rounds as LAPACK's inverses do. */
void solve_for_inverse(Call *call, Triangle triangle, Matrix a, Matrix b);

#endif
