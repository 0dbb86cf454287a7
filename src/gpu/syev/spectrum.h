/* The eigenproblem of a real tridiagonal matrix on the device, whose elements have been normalized. */
#ifndef HOIST_SPECTRUM_H
#define HOIST_SPECTRUM_H

#include "gpu/runtime/call.h"
#include "gpu/runtime/host_matrix.h"

typedef struct {
    Matrix d, e;
    Matrix weighted, counts, bisected;
    Matrix values, sorted, w;
    Matrix records, u, vectors[2]; /* of divide and conquer; the second holds nodes at odd depths */
} Spectrum;

Spectrum carve_spectrum(Call *call, Matrix d, Matrix e, bool with_vectors);

/* Finds the eigenvalues that a problem selects, and sends them to it, multiplied by unit. If it wants
 * vectors, they go to the first columns of z, which may be complex. Returns how many there are.
 *
 * Each of the call's devices has an s and a z. The first s has the problem, and each z gets its share_of the
 * vectors. */
int64_t solve_tridiagonal(Call *call, const Spectrum *s, const Problem *p, double unit, const Matrix *z);

#endif
