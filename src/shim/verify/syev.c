/* The probes of the eigensolvers. A generalized problem is probed in its standard form C, through the factor
 * that it returns in B, and may lose as much as the condition of B. */
#include "probes.h"

#include <string.h>

static Real eigenvalue(const Trial *t, int64_t i)
{
    return creall(element(eigenvalues_of(t->solved), i, 0));
}

static bool ascend(const Trial *t)
{
    for (int64_t i = 1; i < t->found; i++)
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
    return is_small(t, __builtin_fabsl(excess), size) &&
           is_small(t, __builtin_fabsl(root(squares) - size), size);
}

static HostMatrix vectors_of(const Trial *t)
{
    return host_block(host_operand(t->solved, "z"), 0, 0, t->given->n, t->found);
}

/* zx := Z x, and zwx := Z W x */
static void combine(const Trial *t, Number *zx, Number *zwx, Number *work)
{
    for (int64_t i = 0; i < t->found; i++)
        work[i] = eigenvalue(t, i) * t->x[i];
    add_product(cleared(t, zx), PLAIN, vectors_of(t), WHOLE, t->x);
    add_product(cleared(t, zwx), PLAIN, vectors_of(t), WHOLE, work);
}

/* Z^H y = x */
static bool gives_back_x(const Trial *t, const Number *y, Real condition, Number *work)
{
    const int64_t m = t->found;

    add_product(cleared(t, work), ADJOINT, vectors_of(t), WHOLE, y);
    return is_small(t, distance(work, t->x, m), condition * norm(t->x, m));
}

static HostMatrix lower_of(const Problem *p, const char *name)
{
    return adjoint_if(is_upper(p), host_operand(p, name));
}

/* x := op(L) x or op(L)^-1 x. A standard problem has L = I. */
static void apply_factor(const Trial *t, Op op, bool inverse, Number *x)
{
    if (!option(t->given, "itype"))
        return;
    const HostMatrix l = lower_of(t->solved, "b");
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
    const HostMatrix a = lower_of(p, "a");
    const bool first = option(p, "itype") == 1, third = option(p, "itype") == 3;
    Number *const yx = t->v[0], *const ywx = t->v[1], *const back = t->v[2], *const work = t->v[3];

    if (!wants_vectors(p))
        return ascend(t) && have_moments(t, host_diagonal(a, 0), add_symmetric_product(work, a, true, t->x));

    const Real inverse_size = stretch(t, true, back), b_size = stretch(t, false, back);
    const Real condition = inverse_size * b_size;
    if (option(p, "itype")) {
        const Real size = add_symmetric_product(work, lower_of(p, "b"), true, t->x);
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
    const HostMatrix d = host_operand(p, "d"), e = host_operand(p, "e");
    Real squares = 0;

    for (int64_t i = 0; i < p->n; i++) {
        const Real middle = creall(element(d, i, 0)), left = i > 0 ? creall(element(e, i - 1, 0)) : 0;
        y[i] =
            middle * x[i] + (i > 0 ? left * x[i - 1] : 0) + (i + 1 < p->n ? element(e, i, 0) * x[i + 1] : 0);
        squares += middle * middle + 2 * left * left;
    }
    return root(squares);
}

/* T Y x = Y W x and Z^H Z x = x, where Y is Z, or Q^H Z if a unitary Q was given. */
bool probe_stedc(const Trial *t)
{
    const Problem *p = t->given;
    Number *const *v = t->v, *const work = v[4];

    if (!wants_vectors(p))
        return ascend(t) && have_moments(t, host_operand(p, "d"), multiply_by_tridiagonal(p, work, t->x));
    combine(t, v[0], v[1], work);
    if (!ascend(t) || !gives_back_x(t, v[0], 1, work))
        return false;
    for (int i = 0; i < 2 && updates_z(p); i++)
        add_product(v[2 + i], ADJOINT, host_operand(p, "z"), WHOLE, v[i]);
    const Real size = multiply_by_tridiagonal(p, work, v[updates_z(p) ? 2 : 0]);
    return is_small(t, distance(work, v[updates_z(p) ? 3 : 1], p->n), size);
}

/* Without vectors, a probe needs all the eigenvalues of A. Where B is not positive definite, there is no
 * result. */
bool can_probe_syev(const Problem *p, int64_t info)
{
    const bool has_all_of_a = !option(p, "itype") && option(p, "range") != 'V' && most_eigenvalues(p) == p->n;
    return info == 0 && (wants_vectors(p) || has_all_of_a);
}
