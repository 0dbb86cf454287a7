/* Divide and conquer, for the eigenvectors of a real tridiagonal matrix or the singular vectors of an upper
 * bidiagonal one. Its elements have been normalized. */
#ifndef HOIST_DIVIDE_H
#define HOIST_DIVIDE_H

#include "kernels.h"

typedef struct {
    Matrix d, e;
    VectorKind kind; /* that the merges follow from */
    Matrix values, sorted, records, u;
    Matrix vectors[2], left_vectors[2]; /* the second of each holds nodes at odd depths */
} Division;

/* Of no rows, unless it is wanted. */
Division carve_tridiagonal_division(Call *call, Matrix d, Matrix e, bool is_wanted);

/* e has as many elements as d, and ends with a zero. The vectors have one more row, which is zero too. */
Division carve_bidiagonal_division(Call *call, Matrix d, Matrix e, bool is_wanted, bool with_left_vectors);

/* Finds what the vectors follow from. For a tridiagonal matrix, it sets sorted to all eigenvalues. */
void divide_and_conquer(Call *call, const Division *s);

/* z := the vectors from number first on, which counts from the least eigenvalue or the largest singular
 * value. z may be complex. */
void form_vectors(Call *call, const Division *s, VectorKind kind, int64_t first, Matrix z);

/* What form_vectors reads, from another device. */
void copy_last_merge(Call *call, const Division *from, const Division *to);

#endif
