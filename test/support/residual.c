#include "residual.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "products.h"

enum { MOST_EXACT_COLUMNS = 48, MOST_EXACT_ELEMENTS = 100000 };

double tolerance(Shape s)
{
    const int order = takes(s, 'k') ? most(s.k, 1) : least(s.m, s.n);
    return 30 * epsilon(s.precision) * (order + sqrt(most(s.m, s.n)));
}

/* Both sides start as zeros. x may be overwritten. */
typedef struct {
    const Call *before, *after;
    Number *x, *expected, *found;
} Probe;

/* Fills in both sides, and returns any other error that it sees. */
typedef double Equation(const Probe *p);

static void add_array_product(Number *y, const Call *call, Slot slot, const Number *x)
{
    const Array *array = &call->arrays[slot];
    add_product(y, view(call, slot), array->written.n ? array->written : array->read, x);
}

/* For an m by n equation. */
static double probe(const Call *before, const Call *after, Equation *equation, int m, int n)
{
    const bool exact = n <= MOST_EXACT_COLUMNS && (int64_t)m * n <= MOST_EXACT_ELEMENTS;
    const bool by_column = !takes(before->shape, 'u') || takes(before->shape, 's');
    double error = 0, distance = 0, size = 0;
    uint64_t state = UINT64_MAX;

    for (int j = 0; j < (exact ? n : 1); j++) {
        const Probe p = {before, after, new_vector(n), new_vector(m), new_vector(m)};
        for (int i = 0; i < n; i++)
            p.x[i] = exact ? i == j : uniform(&state) / sqrt(n);
        error = worse(error, equation(&p));
        for (int i = 0; i < m; i++)
            p.found[i] -= p.expected[i];
        distance = hypot(by_column ? 0 : distance, vector_norm(p.found, m));
        size = hypot(by_column ? 0 : size, vector_norm(p.expected, m));
        if (distance != 0 && (by_column || !exact || j == n - 1))
            error = worse(error, distance / size);
        free(p.x);
        free(p.expected);
        free(p.found);
    }
    return error;
}

/* A = Q R */
static double qr_equation(const Probe *p)
{
    const Dense factors = view(p->after, A);
    add_array_product(p->expected, p->before, A, p->x);
    add_product(p->found, factors, band(factors.m, factors.n, -FAR, 0), p->x);
    return apply_q(factors, view(p->after, TAU), false, p->found);
}

/* A tridiagonal reduction's reflectors start one row down. */
static double apply_given_q(const Call *call, bool adjoint, Number *x)
{
    const int skipped = takes(call->shape, 'u');
    const Dense v = view(call, A), tau = view(call, TAU);
    return apply_q(part(v, skipped, 0, v.m - skipped, tau.m), tau, adjoint, x + skipped);
}

/* A = the first columns of Q */
static double generation_equation(const Probe *p)
{
    copy_vector(p->expected, p->x, view(p->after, A).n);
    add_array_product(p->found, p->after, A, p->x);
    return apply_given_q(p->before, false, p->expected);
}

/* C after = op(Q) C before */
static double multiplication_equation(const Probe *p)
{
    add_array_product(p->expected, p->before, B, p->x);
    add_array_product(p->found, p->after, B, p->x);
    return apply_given_q(p->before, applies_adjoint(p->before->shape), p->expected);
}

/* y := y + (A - V W^H - W V^H) x, in the rows and columns that latrd leaves. */
static void add_unreduced_product(Number *y, const Probe *p, int nb)
{
    const int rest = p->before->shape.n - nb;
    const Dense v = part(view(p->after, A), nb, 0, rest, nb), w = part(view(p->after, B), nb, 0, rest, nb);
    Number *sums = new_vector(2 * nb);

    add_symmetric_product(y + nb, part(view(p->before, A), nb, nb, rest, rest), true, p->x + nb);
    add_adjoint_product(sums, w, whole(rest, nb), p->x + nb);
    add_adjoint_product(sums + nb, v, whole(rest, nb), p->x + nb);
    multiply_by(as_dense(sums, 2 * nb), -1);
    add_product(y + nb, v, whole(rest, nb), sums);
    add_product(y + nb, w, whole(rest, nb), sums + nb);
    free(sums);
}

/* A = Q T Q^H. For latrd, only T's first columns are tridiagonal. */
static double tridiagonal_equation(const Probe *p)
{
    const Shape s = p->before->shape;
    const int reduced = s.routine == LATRD ? s.nb : s.n, k = least(reduced, s.n - 1);
    const Dense a = view(p->after, A), v = part(a, 1, 0, s.n - 1, k),
                tau = part(view(p->after, TAU), 0, 0, k, 1);
    bool in_format = true;

    add_symmetric_product(p->expected, view(p->before, A), true, p->x);
    apply_q(v, tau, true, p->x + 1);
    for (int i = 0; i < reduced; i++) {
        p->found[i] += creal(get(a, i, i)) * p->x[i];
        in_format &= s.routine == LATRD || creal(get(a, i, i)) == get(view(p->after, D), i, 0);
    }
    for (int i = 0; i < k; i++) {
        const Number e = get(view(p->after, E), i, 0);
        p->found[i] += e * p->x[i + 1];
        p->found[i + 1] += e * p->x[i];
        in_format &= get(a, i + 1, i) == (s.routine == LATRD ? 1 : e);
    }
    if (reduced < s.n)
        add_unreduced_product(p->found, p, reduced);
    return worse(apply_q(v, tau, false, p->found + 1), in_format ? 0 : INFINITY);
}

/* A = L D L^H */
static double ldl_equation(const Probe *p)
{
    const Shape s = p->before->shape;
    const Dense factors = view(p->after, A);
    int *ipiv = allocate((size_t)s.n + 1, sizeof *ipiv);
    bool in_format = true;

    for (int k = 0; k < s.n; k++) {
        const int entry = p->after->ipiv[s.n - 1 - k];
        ipiv[k] = p->after->arrays[A].reversed ? (entry < 0 ? -s.n - 1 : s.n + 1) - entry : p->after->ipiv[k];
        in_format &= s.symmetric || cimag(get(factors, k, k)) == 0;
    }
    for (int k = 0, end; k < s.n; k = end) {
        end = k + (ipiv[k] < 0 ? 2 : 1);
        in_format &= abs(ipiv[k]) >= end && abs(ipiv[k]) <= s.n && ipiv[end - 1] == ipiv[k];
    }
    add_symmetric_product(p->expected, view(p->before, A), !s.symmetric, p->x);
    if (in_format)
        multiply_ldl(p->found, factors, ipiv, !s.symmetric, p->x);
    free(ipiv);
    return in_format ? 0 : INFINITY;
}

/* [A; B] before = Q [R; 0], or [A; B] after = op(Q) [A; B] before */
static double pentagonal_equation(const Probe *p)
{
    const bool factors = !takes(p->before->shape, 's');
    const int k = view(p->before, A).m;
    const Slot v = factors ? B : V;

    add_array_product(p->expected, p->before, A, p->x);
    add_array_product(p->expected + k, p->before, B, p->x);
    add_array_product(p->found, p->after, A, p->x);
    if (!factors)
        add_array_product(p->found + k, p->after, B, p->x);
    apply_pentagonal_q(view(p->after, v), p->after->arrays[v].read, view(p->after, T),
                       !factors && applies_adjoint(p->before->shape), factors ? p->found : p->expected);
    return 0;
}

/* The two sides of A X = B for a random combination of the columns, as |A x - b| / (|A| |x| + |b|). For least
 * squares, the numerator is |A^H (A x - b)| / |A|. */
static double solution_error(const Call *before, const Call *after)
{
    const Shape s = before->shape;
    const Slot slot = s.routine == SYTRS ? FACTORED : A;
    const Dense a = view(before, slot);
    const Region region = before->arrays[slot].read;
    const bool least_squares = s.routine == GELS && (s.m >= s.n) == (toupper(s.trans) == 'N');
    const int unknowns = least_squares ? a.n : a.m;
    const double norm = s.routine == GELS ? norm_in(a, region) : triangle_norm(a);
    Number *weights = new_vector(s.nrhs), *x = new_vector(a.m), *r = new_vector(a.m),
           *normal = new_vector(a.n);
    uint64_t state = UINT64_MAX;

    for (int j = 0; j < s.nrhs; j++)
        weights[j] = uniform(&state);
    add_product(x, view(after, B), whole(unknowns, s.nrhs), weights);
    add_product(r, view(before, B), before->arrays[B].read, weights);
    const double size = norm * vector_norm(x, unknowns) + vector_norm(r, a.m);
    multiply_by(as_dense(r, a.m), -1);
    if (s.routine != GELS)
        add_symmetric_product(r, a, !s.symmetric, x);
    else
        (least_squares ? add_product : add_adjoint_product)(r, a, region, x);
    multiply_by(as_dense(r, a.m), 1 / size);
    if (least_squares)
        add_adjoint_product(normal, a, region, r);

    const double error = least_squares ? vector_norm(normal, a.n) / norm : vector_norm(r, a.m);
    free(weights);
    free(x);
    free(r);
    free(normal);
    return error;
}

/* A^H A = R^H R, since gels does not return tau. Both sides are divided by |A|. */
static double gram_equation(const Probe *p)
{
    const Dense a = view(p->before, A), r = view(p->after, A);
    const Region upper = band(a.n, a.n, -FAR, 0);
    Number *ax = new_vector(a.m), *rx = new_vector(a.n);

    add_product(ax, a, whole(a.m, a.n), p->x);
    add_product(rx, r, upper, p->x);
    const double factor = 1 / vector_norm(ax, a.m);
    multiply_by(as_dense(ax, a.m), factor);
    multiply_by(as_dense(rx, a.n), factor);
    add_adjoint_product(p->expected, a, whole(a.m, a.n), ax);
    add_adjoint_product(p->found, r, upper, rx);
    free(ax);
    free(rx);
    return 0;
}

double residual_of(const Call *before, const Call *after)
{
    const Shape s = before->shape;
    const Dense a = view(before, A), b = view(before, B);

    if (is_eigen(s.routine))
        return eigen_residual_of(before, after);
    if (s.routine <= GELQF)
        return probe(before, after, qr_equation, a.m, a.n);
    if (s.routine == GELS)
        return worse(probe(before, after, gram_equation, a.n, a.n), solution_error(before, after));
    if (s.routine <= ORGTR)
        return probe(before, after, generation_equation, a.m, a.n);
    if (s.routine <= ORMTR)
        return probe(before, after, multiplication_equation, b.m, b.n);
    if (s.routine <= LATRD)
        return probe(before, after, tridiagonal_equation, s.n, s.n);
    if (s.routine >= TPQRT)
        return probe(before, after, pentagonal_equation, a.m + b.m, b.n);
    return worse(s.routine == SYTRS ? 0 : probe(before, after, ldl_equation, s.n, s.n),
                 b.n > 0 && after->info == 0 ? solution_error(before, after) : 0);
}
