/* The records of sytrd and latrd. */
#include <math.h>
#include <stdlib.h>

#include "support/input.h"
#include "support/products.h"
#include "support/residual.h"

static int lay_out_reduction(Call *call, Shape s)
{
    const int reduced = s.routine == LATRD ? s.nb : s.n;

    lay_out(call, A, false, band(s.n, s.n, 0, FAR), band(s.n, reduced, 0, FAR));
    lay_out_results(call, E, s.n - 1, least(reduced, s.n - 1));
    lay_out_results(call, TAU, s.n - 1, least(reduced, s.n - 1));
    if (s.routine == LATRD)
        lay_out(call, B, false, NOTHING, band(s.n, s.nb, 1, FAR));
    else
        lay_out_results(call, D, s.n, s.n);
    return 1;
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

static double reduction_residual(const Call *before, const Call *after)
{
    return probe(before, after, tridiagonal_equation, before->shape.n, before->shape.n);
}

const Record SYTRD_record = {"sytrd",
                             "sytrd",
                             "hetrd",
                             {ARG_UPLO, ARG_N, ARG_A, ARG_D, ARG_E, ARG_TAU, ARG_WORK, ARG_LWORK, ARG_INFO},
                             .traits = HERMITIAN_A | PROBED | BATCHED | MULTI_GPU,
                             .lay_out = lay_out_reduction,
                             .residual = reduction_residual,
                             .netlib = "sep",
                             .fault_order = 20};

const Record LATRD_record = {"sytrd",
                             "latrd",
                             "latrd",
                             {ARG_UPLO, ARG_N, ARG_NB, ARG_A, ARG_E, ARG_TAU, ARG_B},
                             .traits = HERMITIAN_A | UNCHECKED,
                             .lay_out = lay_out_reduction,
                             .residual = reduction_residual,
                             .fault_order = 20};
