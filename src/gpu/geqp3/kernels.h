/* The launchers of the kernels of QR with column pivoting. */
#ifndef HOIST_GEQP3_KERNELS_H
#define HOIST_GEQP3_KERNELS_H

#include "gpu/kernels/general_panel.h"

__BEGIN_DECLS

#include "tuning.def"

/* geqp3_panel.cu */

/* From a panel's first column on. */
typedef struct {
    Matrix tau, jpvt;
    Matrix norms;      /* two REAL64s in each column, which start marked as unwritten */
    Matrix candidates; /* two INT64s for each multiprocessor */
    int64_t above;     /* rows of the matrix, which are interchanged too */
    int64_t fixed;     /* the columns that stay where they are */
} Pivoting;

/* Factors the panel's columns and rows, and leaves the rest of the matrix as it is, but for interchanges. */
void geqp3_panel(Call *call, const GeneralPanel *panel, const Pivoting *pivoting);

/* permutations.cu */

/* From JPVT's marks: jpvt := the order with the marked columns first, ipiv := the interchanges for that, and
 * count := their number, as an INT64. */
void put_fixed_columns_first(Call *call, Matrix jpvt, Matrix ipiv, Matrix count);

/* Row jpvt(i) of to := row i of from */
void scatter_rows(Call *call, Matrix jpvt, Matrix from, Matrix to);

/* rank_estimate.cu */

/* rank := the order, as an INT64, up to which the estimated condition of r's leading triangles stays within 1
 * / rcond. work has two columns as long as r's diagonal. */
void estimate_rank(Call *call, Matrix r, double rcond, Matrix work, Matrix rank);

__END_DECLS

#endif
