/* Where a problem has its singular vectors. */
#ifndef HOIST_SINGULAR_H
#define HOIST_SINGULAR_H

#include "host_matrix.h"

/* As columns, and none if they are not wanted. The option in_a names the side that overwrites A. */
static inline HostMatrix singular_vectors(const Problem *p, bool right)
{
    const bool is_in_a = option(p, "in_a") == (right ? 'V' : 'U');
    return adjoint_if(right, host_operand(p, is_in_a ? "over" : right ? "vt" : "u"));
}

static inline bool wants_singular_vectors(const Problem *p)
{
    return singular_vectors(p, false).cols > 0 || singular_vectors(p, true).cols > 0;
}

/* The sign of a pair is that of its shorter vector, or of V's in a square matrix, whichever are returned. So
 * a U and a V from two calls belong together. gelss has no U, and goes by V. */
static inline bool right_vectors_lead(const Problem *p)
{
    return p->m >= p->n || !*operand(p, "u").name;
}

#endif
