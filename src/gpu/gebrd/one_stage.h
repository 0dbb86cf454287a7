/* A = Q B P^H in LAPACK's format, for an A that is not wide. */
#ifndef HOIST_GEBRD_ONE_STAGE_H
#define HOIST_GEBRD_ONE_STAGE_H

#include "kernels.h"

typedef struct {
    GeneralPanel panel; /* its a is A, and is padded */
    Bidiagonal results;
    Matrix taups; /* a zero, and then taup */
} Gebrd;

Gebrd carve_gebrd(Call *call, Type type, int64_t m, int64_t n);

/* From an A whose elements are far from overflow. e and taup end with zeros. */
void run_gebrd(Call *call, const Gebrd *w, bool graded);

#endif
