#include "probes.h"

#include "contract/pivots.h"

/* x := op(Q) x, for the first reflectors. Each is I - u u^T / u1, with u1 in QRAUX. */
static void apply_linpack_q(Op op, const Problem *solved, int64_t count, Number *x)
{
    const HostMatrix a = host_operand(solved, "a");
    const int64_t reflectors = min(count, a.rows - 1);

    for (int64_t step = 0; step < reflectors; step++) {
        const int64_t j = op == PLAIN ? reflectors - 1 - step : step;
        const HostMatrix below = host_block(a, j + 1, j, a.rows - j - 1, 1);
        const Number first = element(host_operand(solved, "qraux"), j, 0);
        Number weight = first * x[j];

        add_product(&weight, ADJOINT, below, WHOLE, x + j + 1);
        weight = first == 0 ? 0 : -weight / first;
        x[j] += first * weight;
        add_product(x + j + 1, PLAIN, below, WHOLE, &weight);
    }
}

/* y := y + A P x. False if JPVT is no permutation. */
static bool add_pivoted_product(const Trial *t, Number *y, const Number *x, Real *size)
{
    Number *const unpivoted = cleared(t, t->v[0]);

    for (int64_t j = 0; j < t->given->n; j++) {
        const int64_t column = pivot_entry(host_operand(t->solved, "jpvt"), j);
        if (column < 1 || column > t->given->n)
            return false;
        unpivoted[column - 1] = x[j];
    }
    *size = add_product(y, PLAIN, host_operand(t->given, "a"), WHOLE, unpivoted);
    return true;
}

/* For a combination of the columns, y = Q qty and rsd = Q (0; the rest of qty). R b is the first part of qty,
 * below the last zero on its diagonal. */
static bool has_least_squares(const Trial *t)
{
    const Problem *p = t->given, *s = t->solved;
    const int64_t k = t->found;
    const HostMatrix r = host_block(host_operand(s, "a"), 0, 0, k, k);
    Number *const y = cleared(t, t->v[0]), *const qty = cleared(t, t->v[1]), *const rsd = cleared(t, t->v[2]);
    Number *const b = t->v[3], *const rb = t->v[4];
    const Real y_size = add_product(y, PLAIN, host_operand(p, "y"), WHOLE, t->x);
    const Real b_size = add_product(b, PLAIN, host_operand(s, "b"), WHOLE, t->x);
    const Real r_size = add_product(rb, PLAIN, r, UPPER, b);
    int64_t stop = k;

    while (stop > 0 && element(r, stop - 1, stop - 1) != 0)
        stop--;
    add_product(qty, PLAIN, host_operand(s, "qty"), WHOLE, t->x);
    add_product(rsd, PLAIN, host_operand(s, "rsd"), WHOLE, t->x);
    apply_linpack_q(ADJOINT, s, k, y);
    apply_linpack_q(ADJOINT, s, k, rsd);
    return is_small(t, distance(y, qty, p->m) + norm(rsd, k) + distance(rsd + k, qty + k, p->m - k),
                    y_size) &&
           is_small(t, distance(rb + stop, qty + stop, k - stop), r_size * (b_size + t->tiny)) &&
           norm(b + k, p->n - k) == 0;
}

/* A P x = Q (R x) */
bool probe_qrdc2(const Trial *t)
{
    const Problem *p = t->given, *s = t->solved;
    Real size;

    if (t->found < 0 || t->found > min(p->m, p->n) || !add_pivoted_product(t, t->v[1], t->x, &size))
        return false;
    add_product(t->v[2], PLAIN, host_operand(s, "a"), UPPER, t->x);
    apply_linpack_q(PLAIN, s, p->n, t->v[2]);
    return is_small(t, distance(t->v[1], t->v[2], p->m), size) && (p->nrhs == 0 || has_least_squares(t));
}

/* Only the columns' own numbers in JPVT show where each has gone. */
bool can_probe_qrdc2(const Problem *p, int64_t info)
{
    (void)info;
    for (int64_t j = 0; j < p->n; j++)
        if (pivot_entry(host_operand(p, "jpvt"), j) != j + 1)
            return false;
    return true;
}
