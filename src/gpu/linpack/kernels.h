/* The launchers of the kernels of R's QR. All numbers are REAL64s, and r has min(m, n) rows. */
#ifndef HOIST_LINPACK_KERNELS_H
#define HOIST_LINPACK_KERNELS_H

#include "gpu/kernels/kernels.h"

__BEGIN_DECLS

/* aliased_columns.cu. A column's length, and what is left of it beside others, are the same in R as in A. */

typedef struct {
    Matrix r; /* with zeros below its diagonal */
    double tol;
    Matrix lengths; /* of its columns */
    Matrix kept;    /* n + 1 INT32s: the columns before each that are not aliased */
} Aliasing;

/* Sets the lengths. An INT32 of zero is raised to the columns from the first aliased one on. */
void measure_columns(Call *call, const Aliasing *p, Matrix undecided);

/* Sets kept, for the first aliased column that is given. It overwrites r. */
void find_aliased_columns(Call *call, const Aliasing *p, int64_t first);

/* Moves them to the end of jpvt, and sets ipiv to the interchanges for that. */
void put_aliased_columns_last(Call *call, const Aliasing *p, Matrix jpvt, Matrix ipiv);

/* linpack_format.cu */

/* LINPACK takes a negative zero on the diagonal for a positive one. */
void make_zeros_positive(Call *call, Matrix a);

typedef struct {
    Matrix a, tau; /* in LAPACK's format */
    Matrix r, qraux;
} LinpackFactors;

/* Sets r and qraux. a's reflectors then go with qraux in tau's place. */
void take_linpack_triangle(Call *call, const LinpackFactors *f);

/* Into a, whose upper triangle is not read. */
void store_linpack_factors(Call *call, const LinpackFactors *f);

/* An INT32 of zero is raised to the number, from 1, of the last zero on the diagonal. */
void find_last_zero(Call *call, Matrix r, Matrix number);

__END_DECLS

#endif
