#include "probes.h"

#include <string.h>

/* A x = Q T Q^H x, and T is the same in A as in D and E. */
bool probe_sytrd(const Trial *t)
{
    const Problem *p = t->given, *s = t->solved;
    const int64_t n = p->n;
    const HostMatrix a = host_triangle(s), v = host_block(a, 1, 0, n - 1, n - 1),
                     d = reversed_if(is_upper(p), host_operand(s, "d")),
                     e = reversed_if(is_upper(p), host_operand(s, "e")),
                     tau = reversed_if(is_upper(p), host_operand(s, "tau"));
    Number *const x = memcpy(t->v[0], t->x, (size_t)n * sizeof *x), *const expected = t->v[1],
                  *const found = t->v[2];
    const Real size = add_symmetric_product(expected, host_triangle(p), true, x);

    for (int64_t i = 0; i < n; i++)
        if (element(d, i, 0) != element(a, i, i) || (i > 0 && element(e, i - 1, 0) != element(a, i, i - 1)))
            return false;
    apply_q(ADJOINT, v, tau, x + 1);
    add_product(found, PLAIN, a, band(0, 1), x);
    add_product(found, ADJOINT, a, band(1, 1), x);
    apply_q(PLAIN, v, tau, found + 1);
    return is_small(t, distance(expected, found, n), size);
}
