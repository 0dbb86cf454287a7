/* The caller's arrays as those of a QR factorization, and of a product from the left with its Q. An LQ
 * factorization's Q is the adjoint of that of A^H, and C Q = (Q^H C^H)^H. */
#ifndef HOIST_OPERANDS_H
#define HOIST_OPERANDS_H

#include "contract/host_matrix.h"

static inline HostMatrix by_columns(const Problem *p, const char *name)
{
    return adjoint_if(is_lq(p), host_operand(p, name));
}

static inline HostMatrix from_the_left(const Problem *p, const char *name)
{
    return adjoint_if(is_right(p), host_operand(p, name));
}

static inline bool applies_adjoint(const Problem *p)
{
    return (is_adjoint(p) != is_right(p)) != is_lq(p);
}

#endif
