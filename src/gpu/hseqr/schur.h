/* The Schur form H = Z T Z^H of a Hessenberg matrix, its reordering, and its eigenvalues. */
#ifndef HOIST_SCHUR_H
#define HOIST_SCHUR_H

#include "gpu/runtime/transfer.h"
#include "kernels.h"

typedef struct {
    Windows windows;
    Matrix shifts;
    Matrix status; /* INT32s, for what the host fetches */
    Matrix w, wi;
} Schur;

/* h becomes T, and z is multiplied by Z. z may be empty. */
Schur carve_schur(Call *call, Matrix h, Matrix z);

/* Multiplies a by a power of two if its products could overflow or underflow, and returns the exponent. work
 * is an INT32. */
int scale_into_range(Call *call, Matrix a, Matrix work);

/* h is triangular outside the active range, and only those rows of z change. Without wants_t, only the blocks
 * on the diagonal are made. The call fails if the iteration does not converge. */
void run_qr_iteration(Call *call, const Schur *s, Range active, bool wants_t);

/* Moves the marked rows to the top. False if two blocks were too close to be exchanged. */
bool reorder_schur_form(Call *call, const Schur *s, Matrix marks);

/* Of a T that was scaled with this exponent, to the problem's W and WI. */
void return_eigenvalues(Call *call, const Problem *p, const Schur *s, Range active, int exponent);

/* For the problem's T and SELECT. */
typedef struct {
    Matrix t, select, marks, status;
} GivenSchur;

GivenSchur carve_given_schur(Call *call, const Problem *p);

/* Returns the number of selected rows. The call fails if T is no Schur form. */
int64_t upload_and_select(Call *call, const Problem *p, const GivenSchur *given);

#endif
