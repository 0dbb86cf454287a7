/* The probes of the factorizations. Each sees its arrays as its driver does: lower, and QR. */
#include "probes.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/kernels/normalize.h"
#include "gpu/ldl/pivots.h"

Outcome run_probe(Probe *probe, const Problem *given, const Problem *solved, int64_t info)
{
    const bool is_single = real_type(given->type) == REAL32;
    const int64_t length = max(given->m + given->n, given->nrhs);
    const Real order = (Real)(given->m ? min(given->m, given->n) : given->n) + sqrtl((Real)length);
    Number *const x = calloc((size_t)length, (PROBE_VECTORS + 1) * sizeof *x);
    Trial t = {given,
               solved,
               info,
               .tolerance = 15 * order * (is_single ? FLT_EPSILON : DBL_EPSILON),
               .tiny = order * (is_single ? FLT_MIN : DBL_MIN),
               length,
               x};
    uint64_t state = 1;

    if (!x)
        return NO_MEMORY;
    for (int i = 0; i < PROBE_VECTORS; i++)
        t.v[i] = x + (i + 1) * length;
    for (int64_t i = 0; i < length; i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        const Real uniform = (Real)(int64_t)state * 0x1p-64L;
        x[i] = uniform + copysignl(0.5L, uniform);
    }
    const bool passes = probe(&t);
    free(x);
    return passes ? SOLVED : REJECTED;
}

/* A x = Q (R x) */
bool probe_geqrf(const Trial *t)
{
    const Problem *p = t->given, *s = t->solved;
    const bool lq = p->operation == OPERATION_gelqf;
    const HostMatrix a = adjoint_if(lq, host_matrix(p->type, p->a, p->m, p->n)),
                     factors = adjoint_if(lq, host_matrix(p->type, s->a, p->m, p->n));
    const Real size = add_product(t->v[0], PLAIN, a, WHOLE, t->x);

    add_product(t->v[1], PLAIN, factors, UPPER, t->x);
    apply_q(PLAIN, factors, host_vector(p->type, s->tau, min(p->m, p->n)), t->v[1]);
    return is_small(t, distance(t->v[0], t->v[1], a.rows), size);
}

/* gels does not return tau, so its factors are held to A^H A x = R^H R x, for A as it has been scaled. */
static bool has_gram_factor(const Trial *t, HostMatrix a, HostMatrix r)
{
    Number *const *v = t->v;
    double largest = 0;

    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            largest = fmax(largest, cabs((double complex)element(a, i, j)));
    const Real factor = factor_into_range(a.type, largest),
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
    const bool wide = p->m < p->n, least_squares = wide == p->adjoint;
    const HostMatrix a = adjoint_if(wide, host_matrix(p->type, p->a, p->m, p->n)),
                     r = adjoint_if(wide, host_matrix(p->type, s->a, p->m, p->n));
    const int64_t equations = least_squares ? a.rows : a.cols, unknowns = a.rows + a.cols - equations;
    Number *const x = t->v[0], *const residual = t->v[1], *const normal = t->v[2];

    if (!has_gram_factor(t, a, r))
        return false;
    if (t->info > 0)
        return t->info <= a.cols && element(r, t->info - 1, t->info - 1) == 0;

    const Real x_size = add_product(x, PLAIN, host_matrix(p->type, s->b, unknowns, p->nrhs), WHOLE, t->x);
    const Real b_size =
        add_product(residual, PLAIN, host_matrix(p->type, p->b, equations, p->nrhs), WHOLE, t->x);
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
    const bool lq = p->operation == OPERATION_tplqt;
    const int64_t k = p->k;
    const HostMatrix v = adjoint_if(lq, host_matrix(p->type, s->b, p->m, p->n));
    Number *const expected = t->v[0], *const found = t->v[1], *const sums = t->v[2], *const weights = t->v[3];
    const Real size =
        add_product(expected, PLAIN, adjoint_if(lq, host_matrix(p->type, p->a, k, k)), UPPER, t->x) +
        add_product(expected + k, PLAIN, adjoint_if(lq, host_matrix(p->type, p->b, p->m, p->n)),
                    band(-UNBOUNDED, v.rows - p->l), t->x);

    add_product(found, PLAIN, adjoint_if(lq, host_matrix(p->type, s->a, k, k)), UPPER, t->x);
    for (int64_t j = (k - 1) / p->nb * p->nb; j >= 0; j -= p->nb) {
        const int64_t b = min(p->nb, k - j);
        const HostMatrix panel = host_block(v, 0, j, v.rows, b);
        const Part pentagon = band(-UNBOUNDED, v.rows - p->l + j);

        add_product(sums + j, ADJOINT, panel, pentagon, found + k);
        for (int64_t i = j; i < j + b; i++)
            sums[i] = -sums[i] - found[i];
        add_product(weights + j, PLAIN, host_block(host_matrix(p->type, s->t, p->nb, k), 0, j, b, b), UPPER,
                    sums + j);
        for (int64_t i = j; i < j + b; i++)
            found[i] += weights[i];
        add_product(found + k, PLAIN, panel, pentagon, weights + j);
    }
    return is_small(t, distance(expected, found, k + v.rows), size);
}

/* A x = Q T Q^H x, and T is the same in A as in D and E. */
bool probe_sytrd(const Trial *t)
{
    const Problem *p = t->given, *s = t->solved;
    const int64_t n = p->n;
    const HostMatrix a = host_triangle(s), v = host_block(a, 1, 0, n - 1, n - 1),
                     d = reversed_if(p->upper, host_vector(real_type(p->type), s->d, n)),
                     e = reversed_if(p->upper, host_vector(d.type, s->e, n - 1)),
                     tau = reversed_if(p->upper, host_vector(p->type, s->tau, n - 1));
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

static void interchange(Number *x, int64_t i, int64_t j)
{
    const Number kept = x[i];
    x[i] = x[j];
    x[j] = kept;
}

/* y := L D L^H x, where L = P1 L1 P2 L2 ..., and each Lk is the identity but for the columns of one pivot. */
static void multiply_by_factors(const Problem *s, Number *y, Number *x)
{
    const HostMatrix a = host_triangle(s), ipiv = host_pivots(s);
    const int64_t n = s->n;

    for (int64_t k = 0, end = 0; k < n; k = end) {
        end = k + pivot_order(ipiv, k);
        interchange(x, end - 1, pivot_row(ipiv, k, s->upper));
        add_product(x + k, s->hermitian ? ADJOINT : TRANSPOSE, host_block(a, end, k, n - end, end - k), WHOLE,
                    x + end);
        add_symmetric_product(y + k, host_block(a, k, k, end - k, end - k), s->hermitian, x + k);
    }
    for (int64_t end = n, k = 0; end > 0; end = k) {
        k = end - pivot_order(ipiv, end - 1);
        add_product(y + end, PLAIN, host_block(a, end, k, n - end, end - k), WHOLE, y + k);
        interchange(y, end - 1, pivot_row(ipiv, k, s->upper));
    }
}

/* A x = L D L^H x, and A X = B for a combination of the columns. */
bool probe_sytrf(const Trial *t)
{
    const Problem *p = t->given, *s = t->solved;
    const int64_t n = p->n;
    Number *const *v = t->v;

    if (!are_pivots_well_formed(s))
        return false;
    const Real size = add_symmetric_product(v[0], host_triangle(p), p->hermitian, t->x);
    multiply_by_factors(s, v[1], memcpy(v[2], t->x, (size_t)n * sizeof *t->x));
    if (!is_small(t, distance(v[0], v[1], n), size))
        return false;
    if (p->nrhs == 0 || t->info > 0)
        return true;

    const Real x_size = add_product(
        v[3], PLAIN, upside_down_if(p->upper, host_matrix(p->type, s->b, n, p->nrhs)), WHOLE, t->x);
    add_product(v[4], PLAIN, upside_down_if(p->upper, host_matrix(p->type, p->b, n, p->nrhs)), WHOLE, t->x);
    add_symmetric_product(v[5], host_triangle(p), p->hermitian, v[3]);
    return is_small(t, distance(v[4], v[5], n), size * (x_size + t->tiny));
}
