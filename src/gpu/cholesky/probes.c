#include "probes.h"

#include "gpu/verify/trial.h"

static HostMatrix lower_a(const Problem *p)
{
    return adjoint_if(is_upper(p), host_operand(p, "a"));
}

/* y := L L^H x. work starts as zeros. Returns the square of L's norm. */
static Real multiply_by_factors(const Trial *t, Number *y, const Number *x, Number *work)
{
    const Real size = add_product(work, ADJOINT, lower_a(t->solved), LOWER, x);

    add_product(y, PLAIN, lower_a(t->solved), LOWER, work);
    return size * size;
}

/* L L^H X = B, for a combination of the columns. */
bool probe_potrs(const Trial *t)
{
    Number *const x = t->v[0], *const b = t->v[1], *const product = t->v[2];
    const Real x_size = add_product(x, PLAIN, host_operand(t->solved, "b"), WHOLE, t->x);
    const Real a_size = multiply_by_factors(t, product, x, t->v[3]);

    add_product(b, PLAIN, host_operand(t->given, "b"), WHOLE, t->x);
    return is_small(t, distance(b, product, t->given->n), a_size * (x_size + t->tiny));
}

/* A x = L L^H x, and then any solution. */
bool probe_potrf(const Trial *t)
{
    Number *const *v = t->v;
    const Real size = add_symmetric_product(v[4], lower_a(t->given), true, t->x);

    multiply_by_factors(t, v[5], t->x, v[3]);
    memset(v[3], 0, (size_t)t->length * sizeof *v[3]);
    return is_small(t, distance(v[4], v[5], t->given->n), size) && (t->given->nrhs == 0 || probe_potrs(t));
}
