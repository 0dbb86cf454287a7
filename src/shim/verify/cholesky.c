#include "probes.h"

static HostMatrix lower_a(const Problem *p)
{
    return adjoint_if(is_upper(p), host_operand(p, "a"));
}

/* y := L L^H x. Returns the square of L's norm. */
static Real multiply_by_factors(const Trial *t, HostMatrix l, Number *y, const Number *x)
{
    Number *const work = memset(t->v[3], 0, (size_t)t->length * sizeof *work);
    const Real size = add_product(work, ADJOINT, l, LOWER, x);

    add_product(y, PLAIN, l, LOWER, work);
    return size * size;
}

/* L L^H X = B, for a combination of the columns. */
bool probe_potrs(const Trial *t)
{
    Number *const x = t->v[0], *const b = t->v[1], *const product = t->v[2];
    const Real x_size = add_product(x, PLAIN, host_operand(t->solved, "b"), WHOLE, t->x);
    const Real a_size = multiply_by_factors(t, lower_a(t->solved), product, x);

    add_product(b, PLAIN, host_operand(t->given, "b"), WHOLE, t->x);
    return is_small(t, distance(b, product, t->given->n), a_size * (x_size + t->tiny));
}

/* In the leading rows, A = L L^H but for the last diagonal element, which has the pivot on top. */
static bool stops_rightly(const Trial *t)
{
    const int64_t last = t->info - 1;
    const HostMatrix l = lower_a(t->solved);
    const Real pivot = creall(element(l, last, last));
    Number *const *v = t->v;
    const Real size =
        add_symmetric_product(v[4], host_block(lower_a(t->given), 0, 0, t->info, t->info), true, t->x) +
        multiply_by_factors(t, host_block(l, 0, 0, t->info, last), v[5], t->x);

    v[5][last] += pivot * t->x[last];
    return pivot <= 0 && is_small(t, distance(v[4], v[5], t->info), size);
}

/* A x = L L^H x, and then any solution. */
bool probe_potrf(const Trial *t)
{
    Number *const *v = t->v;

    if (t->info != 0)
        return t->info > 0 && t->info <= t->given->n && stops_rightly(t);

    const Real size = add_symmetric_product(v[4], lower_a(t->given), true, t->x);
    multiply_by_factors(t, lower_a(t->solved), v[5], t->x);
    return is_small(t, distance(v[4], v[5], t->given->n), size) && (t->given->nrhs == 0 || probe_potrs(t));
}
