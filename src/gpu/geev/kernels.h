/* The launchers of the kernels that balance a matrix, and that make its eigenvectors. The vector of a pair
 * has its real and imaginary parts in the pair's two columns. */
#ifndef HOIST_GEEV_KERNELS_H
#define HOIST_GEEV_KERNELS_H

#include "gpu/blas/kernels.h"

__BEGIN_DECLS

#include "tuning.def"

/* Element (i, j) of the balanced matrix is A(order[i], order[j]) 2^(exponents[j] - exponents[i]). */
typedef struct {
    Matrix order, exponents; /* INT32s */
    Matrix partners;         /* the rows with which those outside the active range were interchanged */
    Matrix counts;           /* two columns of INT32s */
    Matrix bounds;           /* ILO and IHI, as INT64s */
    Matrix lines;            /* BALANCING_SUMS REAL64s for each row of a block */
    Matrix has_changed;      /* an INT32 */
} Balancing;

enum { MOST_BALANCED_ROWS = 32, BALANCING_SUMS = 6 };

/* isolation.cu */

/* Sets the order, the partners and the bounds, as gebal would. Without permutes, all rows stay active. */
void isolate_eigenvalues(Call *call, const Balancing *b, Matrix a, bool permutes);

/* to(i, j) := from(order[i], order[j]) */
void permute_both_sides(Call *call, Matrix order, Matrix from, Matrix to);

/* to(order[i], j) := from(i, j) */
void restore_row_order(Call *call, Matrix order, Matrix from, Matrix to);

/* equilibration.cu */

/* Improves the exponents of some rows in turn, and notes if it has. a is permuted, but not scaled. */
void improve_exponents(Call *call, const Balancing *b, Matrix a, Range active, Range block);
void apply_exponents(Call *call, const Balancing *b, Matrix a);

/* result := LAPACK's SCALE, and then the norm */
void describe_balancing(Call *call, const Balancing *b, Range active, double norm, Matrix result);

/* back_substitution.cu */

enum { MOST_SOLVED_ROWS = 32 };

/* x holds the right-hand sides above the rows that are solved, and starts as zeros. This solves the next
 * rows, up to the last of a pair that begins before the block. It also sets solved to the rows from that
 * before the block on, with zeros where it has not solved any, and needs that of its last launch. t's
 * elements are below 2^exponent. */
void solve_rows(Call *call, Matrix t, int exponent, Range block, Matrix x, Matrix solved);

/* eigenvector_norms.cu. t shows the pairs. */

/* Makes the largest |re| + |im| of each vector 1. */
void normalize_by_largest(Call *call, Matrix t, Matrix v);

/* Scales the rows as the balancing demands, which has been undone in their order. Then each vector gets a
 * norm of 1, a largest element that is real, and in a real matrix the sign of signs.h. */
void finish_eigenvectors(Call *call, Matrix t, const Balancing *b, Side side, Matrix v);

/* cosines := |u^H v| / (|u| |v|), for vectors whose largest elements are near 1 */
void eigenvector_cosines(Call *call, Matrix t, Matrix u, Matrix v, Matrix cosines);

/* The columns whose mark is not zero go to that column of to, from 1. */
void gather_marked_columns(Call *call, Matrix marks, Matrix from, Matrix to);

__END_DECLS

#endif
