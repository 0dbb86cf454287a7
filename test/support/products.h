/* Products of a vector with matrices in LAPACK's formats, from their definitions. */
#ifndef HOIST_TEST_PRODUCTS_H
#define HOIST_TEST_PRODUCTS_H

#include "dense.h"

/* y := y + a x, or y + a^H x, with the elements in the region. */
void add_product(Number *y, Dense a, Region region, const Number *x);
void add_adjoint_product(Number *y, Dense a, Region region, const Number *x);

/* y := y + a x, from a's lower triangle. */
void add_symmetric_product(Number *y, Dense a, bool hermitian, const Number *x);

/* a as TRANS has it. */
Dense with_trans(char trans, Dense a);

/* y := y + op(a) x, with the elements in the region, and if it is a unit triangle with ones on the diagonal.
 */
void add_op_product(Number *y, char trans, Dense a, Region region, bool is_unit, const Number *x);

/* x := Q x or Q^H x, with the reflectors below v's diagonal. Returns how far from unitary the worst one is.
 */
double apply_q(Dense v, Dense tau, bool adjoint, Number *x);

/* The same for tpqrt's Q. x has the triangle's rows and then the pentagon's. */
void apply_pentagonal_q(Dense v, Region pentagon, Dense t, bool adjoint, Number *x);

/* x := op(L) x or op(L)^-1 x, with l's lower triangle. */
void apply_lower(Dense l, bool adjoint, bool inverse, Number *x);

/* y := L D L^H x, or with L^T. x is overwritten. */
void multiply_ldl(Number *y, Dense factors, const int *ipiv, bool hermitian, Number *x);

Number *new_vector(int count);
void copy_vector(Number *to, const Number *from, int count);
double vector_norm(Number *x, int count);

/* |x - y|. Both are freed. */
double distance_between(Number *x, Number *y, int n);

/* Of a's lower triangle, without the imaginary parts of the diagonal, which may be NaN. */
double triangle_norm(Dense a);

/* The larger of two errors, or NaN if either is. */
double worse(double a, double b);

#endif
