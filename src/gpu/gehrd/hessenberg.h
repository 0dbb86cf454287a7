/* A = Q H Q^H in LAPACK's format. Only a block on the diagonal is reduced: A is triangular around it. */
#ifndef HOIST_HESSENBERG_H
#define HOIST_HESSENBERG_H

#include "contract/problem.h"
#include "gpu/qr/factored_q.h"
#include "kernels.h"

typedef struct {
    GehrdPanel panel; /* its a is padded, and holds A^H during the reduction */
    Matrix products;
    Matrix taus; /* a zero, and then tau */
    Matrix exponents;
} Gehrd;

Gehrd carve_gehrd(Call *call, Type type, int64_t n);
void run_gehrd(Call *call, const Gehrd *g, Matrix a, Range active);

/* Q as n reflectors, of which the first is the identity, so that its products are aligned. room is padded. */
FactoredQ carve_hessenberg_q(Call *call, Matrix room, Matrix taus);

/* z := Q, for a padded z. The reflectors are in the active block's place in a, and stay there. */
void form_hessenberg_q(Call *call, FactoredQ q, Matrix a, Range active, Matrix z);

static inline Matrix square_at(Matrix a, Range range)
{
    return block(a, range.first, range.first, range.end - range.first, range.end - range.first);
}

/* From ILO and IHI. */
static inline Range active_range(const Problem *p)
{
    return (Range){option(p, "ilo") - 1, option(p, "ihi")};
}

#endif
