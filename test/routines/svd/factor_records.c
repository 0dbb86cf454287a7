/* The records of gebrd, geqp3 and gelsy. TAUP is T, and JPVT is IPIV. */
#include <math.h>
#include <stdlib.h>

#include "support/input.h"
#include "support/products.h"
#include "support/residual.h"
#include "svd.h"

/* A wide matrix is seen as its adjoint. */
static int lay_out_gebrd(Call *call, Shape s)
{
    const int k = least(s.m, s.n);

    lay_out_in_place(call, A, s.m < s.n, whole(most(s.m, s.n), k));
    lay_out_results(call, D, k, k);
    lay_out_results(call, E, k - 1, k - 1);
    lay_out_results(call, TAU, k, k);
    lay_out_results(call, T, k, k);
    return most(s.m, s.n);
}

/* A = Q B P^H */
static double bidiagonal_equation(const Probe *p)
{
    const bool is_wide = p->before->shape.m < p->before->shape.n;
    const Dense a = view(p->after, A), taup = view(p->after, is_wide ? TAU : T);
    bool in_format = get(taup, a.n - 1, 0) == 0;

    for (int i = 0; i < a.n; i++)
        in_format &= get(a, i, i) == get(view(p->after, D), i, 0) &&
                     (i == 0 || get(a, i - 1, i) == get(view(p->after, E), i - 1, 0));
    add_array_product(p->expected, p->before, A, p->x);
    const double error = apply_q(adjoint_if(true, part(a, 0, 1, a.n - 1, a.n - 1)),
                                 part(taup, 0, 0, a.n - 1, 1), true, p->x + 1);
    add_product(p->found, a, band(a.n, a.n, -1, 0), p->x);
    return in_format ? worse(error, apply_q(a, view(p->after, is_wide ? T : TAU), false, p->found))
                     : INFINITY;
}

static double gebrd_residual(const Call *before, const Call *after)
{
    return probe(before, after, bidiagonal_equation, view(before, A).m, view(before, A).n);
}

static int lay_out_pivoted(Call *call, Shape s)
{
    const int k = least(s.m, s.n);

    lay_out_in_place(call, A, false, whole(s.m, s.n));
    lay_out_results(call, RWORK, 2 * s.n, 2 * s.n);
    if (s.routine == GEQP3) {
        lay_out_results(call, TAU, k, k);
        return (is_complex(s.precision) ? 1 : 3) * s.n + 1;
    }
    lay_out(call, B, false, whole(s.m, s.nrhs), whole(most(s.m, s.n), s.nrhs));
    return k + most(is_complex(s.precision) ? most(2 * k, s.n + 1) : 3 * s.n + 1, k + s.nrhs);
}

/* A P = Q R */
static double pivoted_equation(const Probe *p)
{
    const Dense r = view(p->after, A);
    Number *const x = new_vector(r.n);

    for (int j = 0; j < r.n; j++)
        x[p->after->ipiv[j] - 1] = p->x[j];
    add_array_product(p->expected, p->before, A, x);
    add_product(p->found, r, band(r.m, r.n, -FAR, 0), p->x);
    free(x);
    return apply_q(r, view(p->after, TAU), false, p->found);
}

/* JPVT is a permutation with the fixed columns first. After those, no column was longer than the pivot, as
 * far as downdated norms can tell. */
static bool is_greedy(const Call *before, const Call *after)
{
    const Dense r = view(after, A);
    bool *const is_taken = allocate((size_t)r.n, sizeof *is_taken), holds = true;
    int fixed = 0;

    for (int j = 0; j < r.n && holds; j++) {
        const int column = after->ipiv[j] - 1;
        holds = column >= 0 && column < r.n && !is_taken[column] &&
                (!before->ipiv[j] || after->ipiv[fixed++] == j + 1);
        is_taken[holds ? column : 0] = true;
    }
    for (int j = fixed; j < r.n && holds; j++) {
        double norm = 0;
        for (int i = least(j, r.m - 1); i >= fixed && holds; i--) {
            norm = hypot(norm, cabs(get(r, i, j)));
            holds = norm <= (1 + 20 * sqrt(epsilon(r.precision))) * cabs(get(r, i, i));
        }
    }
    free(is_taken);
    return holds;
}

static double geqp3_residual(const Call *before, const Call *after)
{
    return is_greedy(before, after) ? probe(before, after, pivoted_equation, before->shape.m, before->shape.n)
                                    : INFINITY;
}

const Record GEBRD_record = {
    "svd",
    "gebrd",
    "gebrd",
    {ARG_M, ARG_N, ARG_A, ARG_D, ARG_E, ARG_TAU, ARG_TAUP, ARG_WORK, ARG_LWORK, ARG_INFO},
    .traits = PROBED,
    .lay_out = lay_out_gebrd,
    .residual = gebrd_residual,
    .netlib = "svd",
    .fault_order = 7};

const Record GEQP3_record = {
    "svd",
    "geqp3",
    "geqp3",
    {ARG_M, ARG_N, ARG_A, ARG_IPIV, ARG_TAU, ARG_WORK, ARG_LWORK, ARG_RWORK, ARG_INFO},
    .traits = PROBED,
    .lay_out = lay_out_pivoted,
    .residual = geqp3_residual,
    .netlib = "QP",
    .fault_order = 9};

const Record GELSY_record = {"svd",
                             "gelsy",
                             "gelsy",
                             {ARG_M, ARG_N, ARG_NRHS, ARG_A, ARG_B, ARG_IPIV, ARG_RCOND, ARG_RANK, ARG_WORK,
                              ARG_LWORK, ARG_RWORK, ARG_INFO},
                             .traits = PROBED,
                             .lay_out = lay_out_pivoted,
                             .residual = least_squares_error,
                             .netlib = "LS",
                             .fault_order = 5};
