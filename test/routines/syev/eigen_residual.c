/* Every problem is checked as a standard one, C Y = Y W with Y^H Y = I, by products with a random vector. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "eigen_residual.h"
#include "support/products.h"
#include "support/residual.h"

typedef struct {
    const Call *before, *after;
    int n, itype; /* which is 0 without a B */
    Dense l;
} Problem;

static Number *random_vector(int count, int room)
{
    Number *x = new_vector(room);
    uint64_t state = UINT64_MAX;

    for (int i = 0; i < count; i++)
        x[i] = uniform(&state) / sqrt(count);
    return x;
}

static double relative(double error, double size)
{
    return error == 0 ? 0 : error / size;
}

/* Each of these replaces a vector of n elements by its product with a matrix. */

static void times_symmetric(Dense a, Number *x)
{
    Number *y = new_vector(a.n);
    add_symmetric_product(y, a, true, x);
    copy_vector(x, y, a.n);
    free(y);
}

static void times_general(Dense a, bool adjoint, Number *x)
{
    Number *y = new_vector(a.m);
    (adjoint ? add_adjoint_product : add_product)(y, a, whole(a.m, a.n), x);
    copy_vector(x, y, a.m);
    free(y);
}

static void times_c(const Problem *p, Number *x)
{
    if (p->before->shape.routine == STEDC) {
        const Dense d = view(p->before, D), e = view(p->before, E);
        Number above = 0;
        for (int i = 0; i < p->n; i++) {
            const Number coupling = i + 1 < p->n ? get(e, i, 0) : 0, own = x[i];
            x[i] = above + get(d, i, 0) * own + (i + 1 < p->n ? coupling * x[i + 1] : 0);
            above = coupling * own;
        }
        return;
    }
    if (p->itype)
        apply_lower(p->l, p->itype == 1, p->itype == 1, x);
    times_symmetric(view(p->before, A), x);
    if (p->itype)
        apply_lower(p->l, p->itype != 1, p->itype == 1, x);
}

/* Y = F Z */
static void times_f(const Problem *p, bool adjoint, Number *x)
{
    if (p->itype)
        apply_lower(p->l, (p->itype != 3) != adjoint, p->itype == 3, x);
    if (p->before->arrays[V].read.n > 0)
        times_general(view(p->before, V), !adjoint, x);
}

static void times_y(const Problem *p, Number *x)
{
    times_general(eigenvectors_of(p->after), false, x);
    times_f(p, false, x);
}

/* |C x| for a random x whose norm is about 1. */
static double size_of_c(const Problem *p)
{
    Number *x = random_vector(p->n, p->n);
    const double norm = vector_norm(x, p->n);

    times_c(p, x);
    return distance_between(x, new_vector(p->n), p->n) / norm;
}

static double cholesky_error(const Problem *p)
{
    Number *x = random_vector(p->n, p->n), *y = random_vector(p->n, p->n);

    times_symmetric(view(p->before, B), x);
    apply_lower(p->l, true, false, y);
    apply_lower(p->l, false, false, y);
    const double size = vector_norm(x, p->n);
    return distance_between(x, y, p->n) / size;
}

static double standard_form_error(const Problem *p)
{
    Number *x = random_vector(p->n, p->n), *y = random_vector(p->n, p->n);

    times_c(p, x);
    times_symmetric(view(p->after, A), y);
    return relative(distance_between(x, y, p->n), size_of_c(p));
}

static double vectors_error(const Problem *p, Dense w)
{
    Number *left = random_vector(w.m, p->n), *right = random_vector(w.m, p->n), *x = random_vector(w.m, p->n);
    const double size = fmax(size_of_c(p), fmax(cabs(get(w, 0, 0)), cabs(get(w, w.m - 1, 0))));

    times_y(p, left);
    copy_vector(x, left, p->n);
    times_c(p, left);
    for (int i = 0; i < w.m; i++)
        right[i] *= get(w, i, 0);
    times_y(p, right);
    times_f(p, true, x);
    times_general(eigenvectors_of(p->after), true, x);
    return worse(relative(distance_between(left, right, p->n), size),
                 distance_between(x, random_vector(w.m, p->n), w.m));
}

static double moments_error(const Problem *p, Dense w)
{
    const bool tridiagonal = p->before->shape.routine == STEDC;
    const Dense a = view(p->before, tridiagonal ? D : A);
    const double off =
        tridiagonal ? norm_in(view(p->before, E), whole(p->n - 1, 1)) : norm_in(a, band(p->n, p->n, 1, FAR));
    const double norm = hypot(off, tridiagonal ? hypot(off, norm_in(a, whole(p->n, 1))) : triangle_norm(a));
    double trace = 0;

    for (int i = 0; i < p->n; i++)
        trace += creal(get(a, i, tridiagonal ? 0 : i)) - creal(get(w, i, 0));
    return relative(worse(fabs(trace) / sqrt(p->n), fabs(norm_in(w, whole(p->n, 1)) - norm)), norm);
}

static bool is_in_format(const Call *after)
{
    const Shape s = after->shape;
    const int range = takes(s, ARG_SELECTION) ? toupper(s.range) : 'A';
    const Dense w = eigenvalues_of(after);
    bool holds = range == 'V' ? w.m >= 0 && w.m <= s.n : w.m == (range == 'I' ? s.iu - s.il + 1 : s.n);

    for (int i = 0; i < w.m && holds; i++) {
        const double value = creal(get(w, i, 0));
        holds = value >= (i > 0 ? creal(get(w, i - 1, 0)) : -INFINITY) &&
                (range != 'V' || (value > s.vl && value <= s.vu));
        holds &= !takes(s, ARG_IFAIL) || s.routine == SYEVR || !wants_vectors(s) || after->ipiv[i] == 0;
    }
    return holds;
}

double eigen_residual_of(const Call *before, const Call *after)
{
    const Shape s = before->shape;
    const Problem p = {before, after, s.n, takes(s, ARG_ITYPE) ? s.itype : 0, view(after, B)};

    if (s.routine == SYGST)
        return standard_form_error(&p);
    if (!is_in_format(after))
        return INFINITY;

    const Dense w = eigenvalues_of(after);
    const double error = p.itype ? cholesky_error(&p) : 0;
    if (wants_vectors(s) && w.m > 0)
        return worse(error, vectors_error(&p, w));
    return w.m == s.n && !p.itype ? moments_error(&p, w) : error;
}
