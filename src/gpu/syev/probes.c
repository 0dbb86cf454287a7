/* The probes of the eigensolvers. A generalized problem is probed in its standard form C, through the factor
 * that it returns in B, and may lose as much as the condition of B. */
#include <string.h>

#include "gpu/verify/probes.h"

static Real eigenvalue(const Trial *t, int64_t i)
{
    return creall(element(host_vector(real_type(t->given->type), t->solved->d, t->given->n), i, 0));
}

static bool ascend(const Trial *t)
{
    for (int64_t i = 1; i < *t->given->found; i++)
        if (!(eigenvalue(t, i - 1) <= eigenvalue(t, i)))
            return false;
    return true;
}

/* All the eigenvalues have the matrix's trace and Frobenius norm. */
static bool have_moments(const Trial *t, HostMatrix diagonal, Real size)
{
    Real excess = 0, squares = 0;

    for (int64_t i = 0; i < diagonal.rows; i++) {
        excess += eigenvalue(t, i) - creall(element(diagonal, i, 0));
        squares += eigenvalue(t, i) * eigenvalue(t, i);
    }
    return is_small(t, fabsl(excess), size) && is_small(t, fabsl(sqrtl(squares) - size), size);
}

static Number *cleared(const Trial *t, Number *x)
{
    return memset(x, 0, (size_t)t->length * sizeof *x);
}

static HostMatrix vectors_of(const Trial *t)
{
    return host_matrix(t->given->type, t->solved->z, t->given->n, *t->given->found);
}

/* zx := Z x, and zwx := Z W x */
static void combine(const Trial *t, Number *zx, Number *zwx, Number *work)
{
    for (int64_t i = 0; i < *t->given->found; i++)
        work[i] = eigenvalue(t, i) * t->x[i];
    add_product(cleared(t, zx), PLAIN, vectors_of(t), WHOLE, t->x);
    add_product(cleared(t, zwx), PLAIN, vectors_of(t), WHOLE, work);
}

/* Z^H y = x */
static bool gives_back_x(const Trial *t, const Number *y, Real condition, Number *work)
{
    const int64_t m = *t->given->found;

    add_product(cleared(t, work), ADJOINT, vectors_of(t), WHOLE, y);
    return is_small(t, distance(work, t->x, m), condition * norm(t->x, m));
}

static HostMatrix lower_of(const Problem *p, Array array)
{
    return adjoint_if(p->upper, host_matrix(p->type, array, p->n, p->n));
}

/* x := op(L) x or op(L)^-1 x. A standard problem has L = I. */
static void apply_factor(const Trial *t, Op op, bool inverse, Number *x)
{
    if (!t->given->itype)
        return;
    const HostMatrix l = lower_of(t->given, t->solved->b);
    Number *const product = cleared(t, t->v[PROBE_VECTORS - 1]);

    if (inverse)
        solve_lower(op, l, x);
    else
        add_product(product, op, l, band(0, UNBOUNDED), x);
    if (!inverse)
        memcpy(x, product, (size_t)l.rows * sizeof *x);
}

/* y := L L^H x or its inverse's product, for the random x. Returns how much longer that is. */
static Real stretch(const Trial *t, bool inverse, Number *y)
{
    memcpy(y, t->x, (size_t)t->given->n * sizeof *y);
    apply_factor(t, inverse ? PLAIN : ADJOINT, inverse, y);
    apply_factor(t, inverse ? ADJOINT : PLAIN, inverse, y);
    return norm(y, t->given->n) / norm(t->x, t->given->n);
}

/* B x = L L^H x, C Y x = Y W x and Y^H Y x = x, where Y is L^H Z, or for type 3 L^-1 Z. */
bool probe_syev(const Trial *t)
{
    const Problem *p = t->given;
    const HostMatrix a = lower_of(p, p->a);
    const bool first = p->itype == 1, third = p->itype == 3;
    Number *const yx = t->v[0], *const ywx = t->v[1], *const back = t->v[2], *const work = t->v[3];

    if (!p->vectors)
        return ascend(t) && have_moments(t, host_diagonal(a, 0), add_symmetric_product(work, a, true, t->x));

    const Real inverse_size = stretch(t, true, back), b_size = stretch(t, false, back);
    const Real condition = inverse_size * b_size;
    if (p->itype) {
        const Real size = add_symmetric_product(work, lower_of(p, p->b), true, t->x);
        if (!is_small(t, distance(work, back, p->n), size))
            return false;
    }
    combine(t, yx, ywx, work);
    apply_factor(t, third ? PLAIN : ADJOINT, third, yx);
    apply_factor(t, third ? PLAIN : ADJOINT, third, ywx);
    memcpy(back, yx, (size_t)p->n * sizeof *yx);
    apply_factor(t, third ? ADJOINT : PLAIN, third, back);
    if (!ascend(t) || !gives_back_x(t, back, condition, work))
        return false;

    apply_factor(t, first ? ADJOINT : PLAIN, first, yx);
    const Real a_size = add_symmetric_product(cleared(t, work), a, true, yx) + t->tiny;
    apply_factor(t, first ? PLAIN : ADJOINT, first, work);
    return is_small(t, distance(work, ywx, p->n), condition * a_size * (first ? inverse_size : b_size));
}

/* y := T x. Returns the norm of T. */
static Real multiply_by_tridiagonal(const Problem *p, Number *y, const Number *x)
{
    const HostMatrix d = host_vector(real_type(p->type), p->d, p->n), e = host_vector(d.type, p->e, p->n - 1);
    Real squares = 0;

    for (int64_t i = 0; i < p->n; i++) {
        const Real middle = creall(element(d, i, 0)), left = i > 0 ? creall(element(e, i - 1, 0)) : 0;
        y[i] =
            middle * x[i] + (i > 0 ? left * x[i - 1] : 0) + (i + 1 < p->n ? element(e, i, 0) * x[i + 1] : 0);
        squares += middle * middle + 2 * left * left;
    }
    return sqrtl(squares);
}

/* T Y x = Y W x and Z^H Z x = x, where Y is Z, or Q^H Z if a unitary Q was given. */
bool probe_stedc(const Trial *t)
{
    const Problem *p = t->given;
    Number *const *v = t->v, *const work = v[4];

    if (!p->vectors)
        return ascend(t) && have_moments(t, host_vector(real_type(p->type), p->d, p->n),
                                         multiply_by_tridiagonal(p, work, t->x));
    combine(t, v[0], v[1], work);
    if (!ascend(t) || !gives_back_x(t, v[0], 1, work))
        return false;
    for (int i = 0; i < 2 && p->updates_z; i++)
        add_product(v[2 + i], ADJOINT, host_matrix(p->type, p->z, p->n, p->n), WHOLE, v[i]);
    const Real size = multiply_by_tridiagonal(p, work, v[p->updates_z ? 2 : 0]);
    return is_small(t, distance(work, v[p->updates_z ? 3 : 1], p->n), size);
}
