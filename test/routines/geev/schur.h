/* The errors of eigenvalues and Schur forms. They are relative to the input's Frobenius norm. */
#ifndef HOIST_TEST_SCHUR_H
#define HOIST_TEST_SCHUR_H

#include "support/call.h"

/* Lays out W, or WR and WI. */
void lay_out_eigenvalues(Call *call);

Number eigenvalue_at(const Call *call, int j);

/* Whether a 2 by 2 block of a Schur form begins in column j. */
bool begins_pair(Dense t, int j);

/* Of a Schur form, with the positive imaginary part first in a pair. */
Number diagonal_eigenvalue(Dense t, int j);

/* Zero below its diagonal blocks, which are in standard form. */
bool is_schur_form(Dense t);

/* 1 for a matrix of zeros. */
double input_norm(const Call *before);

/* op(M) x in a new vector. M is A, or Z A Z^H if the call is given a unitary Z. */
Number *times_input(const Call *before, bool adjoint, const Number *x);

/* The eigenvalues' sum against the trace. Infinite unless conjugate pairs are in LAPACK's order. */
double trace_error(const Call *before, const Call *after);

/* |Z^H Z x - x| / |x| for a random x. */
double skew_of(Dense z);

/* A holds a Schur form T with the call's eigenvalues and the input's norm, and M = Z T Z^H with a unitary Z
 * if there is one. */
double schur_error(const Call *before, const Call *after);

/* The largest distance of the first count eigenvalues from the expected ones, in any order. Those are
 * overwritten. */
double distance_from(const Call *call, Number *expected, int count);

/* A Record's distance: the same eigenvalues in any order, and the same count of selected ones. */
double eigenvalue_distance(const Call *before, const Call *after, const Call *reference);

/* Of geevx's ABNRM. Infinite unless ILO, IHI and SCALE are the same. */
double balancing_distance(const Call *after, const Call *reference);

#endif
