/* The probes of the singular value decomposition, the bidiagonal form, and the routines that reveal a rank.
 */
#include "probes.h"

#include <string.h>

#include "contract/pivots.h"
#include "contract/singular.h"

static HostMatrix values_of(const Trial *t)
{
    const HostMatrix s = host_operand(t->solved, option(t->given, "compq") ? "d" : "s");
    return host_block(s, 0, 0, option(t->given, "range") ? t->found : s.rows, 1);
}

/* y := op(A) x, also for bdsdc's A. Returns its norm. */
static Real multiply_by_a(const Problem *p, Op op, Number *y, const Number *x)
{
    const HostMatrix d = host_operand(p, "d"), e = host_operand(p, "e");
    const int64_t lower = is_upper(p) == (op != PLAIN);
    Real squares = 0;

    if (!option(p, "compq"))
        return add_product(y, op, host_operand(p, "a"), WHOLE, x);
    for (int64_t i = 0; i < p->n; i++) {
        y[i] += element(d, i, 0) * x[i];
        squares += square(element(d, i, 0));
    }
    for (int64_t i = 0; i + 1 < p->n; i++) {
        y[i + lower] += element(e, i, 0) * x[i + !lower];
        squares += square(element(e, i, 0));
    }
    return root(squares);
}

/* They descend, and all of them have the matrix's Frobenius norm. */
static bool are_values_of(const Trial *t, HostMatrix s, Real size)
{
    Real squares = 0;

    for (int64_t i = 0; i < s.rows; i++) {
        if (!(creall(element(s, i, 0)) >= (i + 1 < s.rows ? creall(element(s, i + 1, 0)) : 0)))
            return false;
        squares += square(element(s, i, 0));
    }
    return s.rows < min(t->given->m, t->given->n) || is_small(t, __builtin_fabsl(root(squares) - size), size);
}

static HostMatrix vectors_of(const Trial *t, bool right)
{
    const HostMatrix z = singular_vectors(t->solved, right);
    return host_block(z, 0, 0, z.rows, option(t->given, "range") ? min(z.cols, t->found) : z.cols);
}

/* Z^H Z x = x, and A Z x = Y S x with the other side's Y. Without that, A^H A Z x = Z S^2 x. For U, A^H takes
 * the place of A. */
static bool is_side_of(const Trial *t, bool right, HostMatrix s, Real size)
{
    const HostMatrix z = vectors_of(t, right), y = vectors_of(t, !right), known = y.cols > 0 ? y : z;
    Number *const *v = t->v;

    add_product(cleared(t, v[0]), PLAIN, z, WHOLE, t->x);
    add_product(cleared(t, v[1]), ADJOINT, z, WHOLE, v[0]);
    if (!is_small(t, distance(v[1], t->x, z.cols), norm(t->x, z.cols)))
        return false;

    multiply_by_a(t->given, right ? PLAIN : ADJOINT, cleared(t, v[1]), v[0]);
    if (y.cols == 0)
        multiply_by_a(t->given, right ? ADJOINT : PLAIN, cleared(t, v[0]), v[1]);
    for (int64_t i = 0; i < s.rows; i++)
        v[2][i] = (y.cols > 0 ? element(s, i, 0) : square(element(s, i, 0))) * t->x[i];
    add_product(cleared(t, v[3]), PLAIN, host_block(known, 0, 0, known.rows, s.rows), WHOLE, v[2]);
    return is_small(t, distance(v[y.cols > 0], v[3], known.rows) / (y.cols > 0 ? 1 : size + t->tiny), size);
}

bool probe_svd(const Trial *t)
{
    const HostMatrix s = values_of(t);
    const Real size = multiply_by_a(t->given, PLAIN, cleared(t, t->v[0]), t->x);
    bool passes = are_values_of(t, s, size);

    for (int right = 0; right < 2; right++)
        passes &= vectors_of(t, right).cols == 0 || is_side_of(t, right, s, size);
    return passes;
}

/* Without vectors, a probe needs all the values. */
bool can_probe_svd(const Problem *p, int64_t info)
{
    (void)info;
    return wants_singular_vectors(p) || !option(p, "range") ||
           (option(p, "range") != 'V' && operand(p, "s").rows == min(p->m, p->n));
}

/* For a combination of the columns, A^H (A x - b) is small, but for a part of A of the given norm that has
 * been dropped. */
static bool has_normal_residual(const Trial *t, Real dropped)
{
    const Problem *p = t->given;
    Number *const x = cleared(t, t->v[0]), *const residual = cleared(t, t->v[1]),
                  *const normal = cleared(t, t->v[2]);
    const Real x_size =
        add_product(x, PLAIN, host_block(host_operand(t->solved, "b"), 0, 0, p->n, p->nrhs), WHOLE, t->x);
    const Real b_size =
        add_product(residual, PLAIN, host_block(host_operand(p, "b"), 0, 0, p->m, p->nrhs), WHOLE, t->x);

    for (int64_t i = 0; i < p->m; i++)
        residual[i] = -residual[i];
    const Real a_size = multiply_by_a(p, PLAIN, residual, x);
    if (a_size == 0)
        return x_size == 0;
    multiply_by_a(p, ADJOINT, normal, residual);
    const Real allowed = dropped * (norm(residual, p->m) + a_size * norm(x, p->n));
    return is_small(t, (norm(normal, p->n) - allowed) / a_size, a_size * (x_size + t->tiny) + b_size);
}

bool probe_gelsd(const Trial *t)
{
    const HostMatrix s = values_of(t);
    return probe_svd(t) && has_normal_residual(t, t->found < s.rows ? creall(element(s, t->found, 0)) : 0);
}

bool probe_gelsy(const Trial *t)
{
    const HostMatrix r = host_operand(t->solved, "a");
    return has_normal_residual(
        t, add_product(t->v[0], PLAIN,
                       host_block(r, t->found, t->found, r.rows - t->found, r.cols - t->found), UPPER, t->x));
}

/* A P x = Q (R x) */
bool probe_geqp3(const Trial *t)
{
    const Problem *p = t->given, *s = t->solved;
    const HostMatrix jpvt = host_operand(s, "jpvt");
    Number *const *v = t->v;

    for (int64_t j = 0; j < p->n; j++) {
        const int64_t column = pivot_entry(jpvt, j);
        if (column < 1 || column > p->n || v[0][column - 1] != 0)
            return false;
        v[0][column - 1] = t->x[j];
    }
    const Real size = multiply_by_a(p, PLAIN, v[1], v[0]);
    add_product(v[2], PLAIN, host_operand(s, "a"), UPPER, t->x);
    apply_q(PLAIN, host_operand(s, "a"), host_operand(s, "tau"), v[2]);
    return is_small(t, distance(v[1], v[2], p->m), size);
}

/* A x = Q B P^H x, and B is the same in A as in D and E. A wide matrix is seen as its adjoint. */
bool probe_gebrd(const Trial *t)
{
    const Problem *p = t->given, *s = t->solved;
    const bool is_wide = p->m < p->n;
    const HostMatrix a = adjoint_if(is_wide, host_operand(s, "a")), d = host_operand(s, "d"),
                     e = host_operand(s, "e");
    const int64_t n = a.cols;
    Number *const x = memcpy(t->v[0], t->x, (size_t)n * sizeof *x), *const expected = t->v[1],
                  *const found = t->v[2];
    const Real size = multiply_by_a(p, is_wide ? ADJOINT : PLAIN, expected, x);

    for (int64_t i = 0; i < n; i++)
        if (element(d, i, 0) != element(a, i, i) || (i > 0 && element(e, i - 1, 0) != element(a, i - 1, i)))
            return false;
    apply_q(ADJOINT, adjoint_if(true, host_block(a, 0, 1, n - 1, n - 1)),
            host_block(host_operand(s, is_wide ? "tauq" : "taup"), 0, 0, n - 1, 1), x + 1);
    add_product(found, PLAIN, a, band(-1, 0), x);
    apply_q(PLAIN, a, host_operand(s, is_wide ? "taup" : "tauq"), found);
    return is_small(t, distance(expected, found, a.rows), size);
}
