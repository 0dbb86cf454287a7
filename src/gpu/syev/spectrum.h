/* The eigenproblem of a real tridiagonal matrix on the device, whose elements have been normalized. */
#ifndef HOIST_SPECTRUM_H
#define HOIST_SPECTRUM_H

#include "contract/host_matrix.h"
#include "divide.h"

typedef struct {
    Matrix d, e;
    Matrix weighted, counts, bisected, w;
    Division division;
} Spectrum;

Spectrum carve_spectrum(Call *call, Matrix d, Matrix e, bool with_vectors);

/* The eigenvalues that a problem selects, by their numbers. */
typedef struct {
    Range wanted;
    Call *call;    /* on which they will be ready */
    Matrix values; /* REAL64s */
    ValueRange range;
} Selection;

/* Finds them, and what their vectors follow from if it wants those. They will be multiplied by unit. */
Selection find_eigenvalues(Call *call, const Spectrum *s, const Problem *p, double unit);

/* Sends them to the problem, and reports and returns how many there are. */
int64_t send_eigenvalues(const Spectrum *s, const Problem *p, Selection selection);

#endif
