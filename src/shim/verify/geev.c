/* The probes of the Hessenberg form, the Schur form, and the eigenvectors of a general matrix. */
#include "probes.h"

#include <string.h>

#include "contract/pivots.h"

/* A x = Q H Q^H x, in the rows up to IHI and the columns from ILO on. */
bool probe_gehrd(const Trial *t)
{
    const int64_t j = option(t->given, "ilo") - 1, m = option(t->given, "ihi"), n = t->given->n - j,
                  k = m - j - 1;
    const HostMatrix h = host_block(host_operand(t->solved, "a"), 0, j, m, n),
                     v = host_block(h, j + 1, 0, k, k),
                     tau = host_block(host_operand(t->solved, "tau"), j, 0, k, 1);
    Number *const x = memcpy(t->v[0], t->x, (size_t)n * sizeof *x), *const expected = t->v[1],
                  *const found = t->v[2];
    const Real size =
        add_product(expected, PLAIN, host_block(host_operand(t->given, "a"), 0, j, m, n), WHOLE, x);

    apply_q(ADJOINT, v, tau, x + 1);
    add_product(found, PLAIN, h, band(-UNBOUNDED, j + 1), x);
    apply_q(PLAIN, v, tau, found + j + 1);
    return is_small(t, distance(expected, found, m), size);
}

typedef struct {
    HostMatrix a;
    Part part;
} Square;

/* The matrix that a routine is given. */
static Square square_of(const Problem *p)
{
    const Operand given = operand(p, operand(p, "t").rows ? "t" : operand(p, "h").rows ? "h" : "a");
    return (Square){host_view(given), given.part};
}

static Real multiply(const Trial *t, Number *y, Op op, Square s, const Number *x)
{
    return add_product(cleared(t, y), op, s.a, s.part, x);
}

static Number eigenvalue(const Problem *p, int64_t i)
{
    return element(host_operand(p, "w"), i, 0) +
           (is_complex(p->type) ? 0 : I * element(host_operand(p, "wi"), i, 0));
}

/* Their sum is A's trace, and that of their squares is the trace of A^2. size is A's norm. */
static bool has_eigenvalues(const Trial *t, Real size)
{
    const Square s = square_of(t->given);
    Number sum = 0, squares = 0;

    for (int64_t j = 0; j < s.a.cols; j++) {
        const Number lambda = eigenvalue(t->solved, j);

        sum += lambda - element(s.a, j, j);
        squares += lambda * lambda - element(s.a, j, j) * element(s.a, j, j);
        for (int64_t i = j + 1; i < part_rows(s.part, j, s.a.rows).end; i++)
            squares -= 2 * element(s.a, i, j) * element(s.a, j, i);
    }
    return is_small(t, root(square(sum)), size) &&
           is_small(t, root(square(squares)) / (size + t->tiny), size);
}

/* y := Z S Z^H x, where an empty Z is the identity. */
static void multiply_around(const Trial *t, Number *y, HostMatrix z, Square s, const Number *x)
{
    if (z.rows == 0) {
        multiply(t, y, PLAIN, s, x);
        return;
    }
    add_product(cleared(t, y), ADJOINT, z, WHOLE, x);
    multiply(t, t->v[0], PLAIN, s, y);
    add_product(cleared(t, y), PLAIN, z, WHOLE, t->v[0]);
}

/* y := Z Z^H x */
static void project(const Trial *t, Number *y, HostMatrix z)
{
    add_product(cleared(t, t->v[0]), ADJOINT, z, WHOLE, t->x);
    add_product(cleared(t, y), PLAIN, z, WHOLE, t->v[0]);
}

/* With Z = Z0 U, for any Z0 that was given: Z Z^H = Z0 Z0^H, and Z T Z^H = Z0 A Z0^H. T has A's norm. */
static bool is_schur_form(const Trial *t, const char *form, const char *vectors)
{
    const bool has_t = operand(t->given, form).cols > 0;
    const Operand given = operand(t->given, vectors);
    const HostMatrix z = host_operand(t->solved, vectors),
                     before = given.intent & READ ? host_view(given) : (HostMatrix){0};
    const Square a = square_of(t->given),
                 schur = {host_operand(t->solved, form), band(-UNBOUNDED, !is_complex(z.type))};
    const Real size = multiply(t, t->v[0], PLAIN, a, t->x),
               z_size = add_product(t->v[0], PLAIN, z, WHOLE, t->x);
    const Real weight = z_size * z_size / (Real)t->given->n;
    Number *const expected = memcpy(t->v[1], t->x, (size_t)t->length * sizeof *t->x), *const found = t->v[2];

    if (!has_eigenvalues(t, size) ||
        (has_t && !is_small(t, __builtin_fabsl(multiply(t, found, PLAIN, schur, t->x) - size), size)))
        return false;
    if (z.rows == 0)
        return true;
    if (before.rows > 0)
        project(t, expected, before);
    project(t, found, z);
    if (!is_small(t, distance(expected, found, z.rows), weight * norm(t->x, z.rows)))
        return false;
    if (!has_t)
        return true;
    multiply_around(t, expected, before, a, t->x);
    multiply_around(t, found, z, schur, t->x);
    return is_small(t, distance(expected, found, z.rows), weight * size);
}

bool probe_hseqr(const Trial *t)
{
    return is_schur_form(t, "schur", "z");
}

bool probe_trsen(const Trial *t)
{
    return is_schur_form(t, "t", "q");
}

/* A V x = V L x, or A^H V x = V L^H x for left vectors. The values are those of V's columns. In a real
 * matrix, L has a block [re im; -im re] for each pair. */
static bool are_eigenvectors(const Trial *t, HostMatrix v, bool left, const Number *values)
{
    Number *const *w = t->v;
    const Real v_size = add_product(cleared(t, w[0]), PLAIN, v, WHOLE, t->x);
    const Real size = multiply(t, w[1], left ? ADJOINT : PLAIN, square_of(t->given), w[0]);

    for (int64_t j = 0; j < v.cols; j++) {
        const Real im = left ? -cimagl(values[j]) : cimagl(values[j]);
        const int64_t other = min(max(cimagl(values[j]) > 0 ? j + 1 : j - 1, 0), v.cols - 1);

        w[2][j] = creall(values[j]) * t->x[j] + im * (is_complex(v.type) ? I * t->x[j] : t->x[other]);
    }
    add_product(cleared(t, w[3]), PLAIN, v, WHOLE, w[2]);
    return v.cols == 0 ||
           (2 * v_size >= root((Real)v.cols) && is_small(t, distance(w[1], w[3], v.rows) / v_size, size));
}

static bool has_eigenvectors(const Trial *t, const Number *values, int64_t count)
{
    const HostMatrix vl = host_operand(t->solved, "vl"), vr = host_operand(t->solved, "vr");

    return are_eigenvectors(t, host_block(vl, 0, 0, vl.rows, min(vl.cols, count)), true, values) &&
           are_eigenvectors(t, host_block(vr, 0, 0, vr.rows, min(vr.cols, count)), false, values);
}

bool probe_geev(const Trial *t)
{
    Number *const values = t->v[4];

    if (option(t->given, "sort"))
        return is_schur_form(t, "a", "vs");
    for (int64_t i = 0; i < t->given->n; i++)
        values[i] = eigenvalue(t->solved, i);
    return has_eigenvalues(t, multiply(t, t->v[0], PLAIN, square_of(t->given), t->x)) &&
           has_eigenvectors(t, values, t->given->n);
}

bool probe_trevc3(const Trial *t)
{
    const HostMatrix a = host_operand(t->given, "t"), select = host_operand(t->given, "select");
    Number *const values = t->v[4];
    int64_t count = 0;

    for (int64_t i = 0, order; i < a.rows; i += order) {
        order = !is_complex(a.type) && i + 1 < a.rows && element(a, i + 1, i) != 0 ? 2 : 1;
        const Real im = order == 2 ? root(root(square(element(a, i + 1, i) * element(a, i, i + 1)))) : 0;

        if (select.rows == 0 || pivot_entry(select, i) || pivot_entry(select, i + order - 1))
            for (int64_t k = 0; k < order; k++)
                values[count++] = element(a, i, i) + I * (k == 0 ? im : -im);
    }
    return count == t->found && has_eigenvectors(t, values, count);
}

/* The vectors of T itself are gone after their product with Q. */
bool can_probe_trevc3(const Problem *p, int64_t info)
{
    (void)info;
    return option(p, "howmny") != 'B';
}
