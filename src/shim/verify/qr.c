#include "probes.h"

#include <string.h>

#include "contract/safe_range.h"

/* A x = Q (R x) */
bool probe_geqrf(const Trial *t)
{
    const Problem *p = t->given, *s = t->solved;
    const bool lq = is_lq(p);
    const HostMatrix a = adjoint_if(lq, host_operand(p, "a")), factors = adjoint_if(lq, host_operand(s, "a"));
    const Real size = add_product(t->v[0], PLAIN, a, WHOLE, t->x);

    add_product(t->v[1], PLAIN, factors, UPPER, t->x);
    apply_q(PLAIN, factors, host_operand(s, "tau"), t->v[1]);
    return is_small(t, distance(t->v[0], t->v[1], a.rows), size);
}

/* gels does not return tau, so its factors are held to A^H A x = R^H R x, for A as it has been scaled. */
static bool has_gram_factor(const Trial *t, HostMatrix a, HostMatrix r)
{
    Number *const *v = t->v;
    Real largest = 0;

    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            if (square(element(a, i, j)) > largest)
                largest = square(element(a, i, j));
    const Real factor = factor_into_range(a.type, (double)root(largest)),
               size = factor * add_product(v[0], PLAIN, a, WHOLE, t->x);

    for (int64_t i = 0; i < a.rows; i++)
        v[0][i] *= factor * factor;
    add_product(v[1], ADJOINT, a, WHOLE, v[0]);
    add_product(v[2], PLAIN, r, UPPER, t->x);
    add_product(v[3], ADJOINT, r, UPPER, v[2]);
    const bool passes = is_small(t, distance(v[1], v[3], a.cols) / (size + t->tiny), size);
    memset(v[0], 0, 4 * (size_t)t->length * sizeof *v[0]);
    return passes;
}

/* For a combination of the columns, r = op(A) x - b is small, or in least squares A^H r is. */
bool probe_gels(const Trial *t)
{
    const Problem *p = t->given, *s = t->solved;
    const bool wide = p->m < p->n, least_squares = wide == is_adjoint(p);
    const HostMatrix a = adjoint_if(wide, host_operand(p, "a")), r = adjoint_if(wide, host_operand(s, "a"));
    const int64_t equations = least_squares ? a.rows : a.cols, unknowns = a.rows + a.cols - equations;
    Number *const x = t->v[0], *const residual = t->v[1], *const normal = t->v[2];

    if (!has_gram_factor(t, a, r))
        return false;
    if (t->info > 0)
        return t->info <= a.cols && element(r, t->info - 1, t->info - 1) == 0;

    const Real x_size =
        add_product(x, PLAIN, host_block(host_operand(s, "b"), 0, 0, unknowns, p->nrhs), WHOLE, t->x);
    const Real b_size =
        add_product(residual, PLAIN, host_block(host_operand(p, "b"), 0, 0, equations, p->nrhs), WHOLE, t->x);
    for (int64_t i = 0; i < equations; i++)
        residual[i] = -residual[i];
    const Real a_size = add_product(residual, least_squares ? PLAIN : ADJOINT, a, WHOLE, x);
    if (a_size == 0)
        return x_size == 0;
    if (least_squares)
        add_product(normal, ADJOINT, a, WHOLE, residual);
    return is_small(t, least_squares ? norm(normal, unknowns) / a_size : norm(residual, equations),
                    a_size * (x_size + t->tiny) + b_size);
}

/* (A; B) x = Q (R x; 0), where each block of Q is I - (I; V) T (I; V)^H */
bool probe_tpqrt(const Trial *t)
{
    const Problem *p = t->given, *s = t->solved;
    const bool lq = is_lq(p);
    const int64_t k = p->k;
    const HostMatrix v = adjoint_if(lq, host_operand(s, "b"));
    Number *const expected = t->v[0], *const found = t->v[1], *const sums = t->v[2], *const weights = t->v[3];
    const Real size = add_product(expected, PLAIN, adjoint_if(lq, host_operand(p, "a")), UPPER, t->x) +
                      add_product(expected + k, PLAIN, adjoint_if(lq, host_operand(p, "b")),
                                  band(-UNBOUNDED, v.rows - p->l), t->x);

    add_product(found, PLAIN, adjoint_if(lq, host_operand(s, "a")), UPPER, t->x);
    for (int64_t j = (k - 1) / p->nb * p->nb; j >= 0; j -= p->nb) {
        const int64_t b = min(p->nb, k - j);
        const HostMatrix panel = host_block(v, 0, j, v.rows, b);
        const Part pentagon = band(-UNBOUNDED, v.rows - p->l + j);

        add_product(sums + j, ADJOINT, panel, pentagon, found + k);
        for (int64_t i = j; i < j + b; i++)
            sums[i] = -sums[i] - found[i];
        add_product(weights + j, PLAIN, host_block(host_operand(s, "t"), 0, j, b, b), UPPER, sums + j);
        for (int64_t i = j; i < j + b; i++)
            found[i] += weights[i];
        add_product(found + k, PLAIN, panel, pentagon, weights + j);
    }
    return is_small(t, distance(expected, found, k + v.rows), size);
}
