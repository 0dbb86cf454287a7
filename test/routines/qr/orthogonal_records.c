/* The records of the routines that form a Q, or multiply by one. */
#include <math.h>

#include "support/input.h"
#include "support/products.h"
#include "support/residual.h"

/* The reflectors of a tridiagonal reduction start one row down, and so do those of one side of a bidiagonal
 * one. */
static bool skips_a_row(Shape s, int order)
{
    return takes(s, ARG_UPLO) || (takes(s, ARG_VECT) && order < s.k + is_in_rows(s));
}

static int lay_out_orthogonal(Call *call, Shape s)
{
    const bool generates = !takes(s, ARG_SIDE), adjoint = generates ? is_in_rows(s) : s.side == 'R';
    const int m = adjoint ? s.n : s.m, n = adjoint ? s.m : s.n, skipped = skips_a_row(s, m),
              k = skipped ? m - 1 : s.k;

    lay_out(call, A, is_in_rows(s), band(m, k + skipped, 1 + skipped, FAR),
            generates ? whole(m, n) : NOTHING);
    lay_out(call, TAU, false, whole(k, 1), NOTHING);
    if (!generates)
        lay_out_in_place(call, B, adjoint, whole(m, n));
    return n - (s.routine == ORGTR);
}

/* I - tau v v^H is unitary where tau v^H v is on the circle of radius 1 around 1. */
static void make_reflectors(Call *call, uint64_t *state)
{
    const Dense v = view(call, A), tau = view(call, TAU);

    for (int j = 0; j < tau.m; j++) {
        const Rows rows = rows_in(call->arrays[A].read, j);
        const Dense tail = part(v, rows.first, j, rows.end - rows.first, 1);

        const double norm = norm_in(tail, whole(tail.m, 1));
        const Number direction = is_complex(v.precision) ? cexp(I * uniform(state)) : 1;
        set(tau, j, 0, j % 9 == 4 ? 0 : (1 + direction) / (1 + norm * norm));
    }
}

static double apply_given_q(const Call *call, bool adjoint, Number *x)
{
    const Dense v = view(call, A), tau = view(call, TAU);
    const int skipped = skips_a_row(call->shape, v.m);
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

static double generation_residual(const Call *before, const Call *after)
{
    const Dense a = view(before, A);
    return probe(before, after, generation_equation, a.m, a.n);
}

static double product_residual(const Call *before, const Call *after)
{
    const Dense b = view(before, B);
    return probe(before, after, multiplication_equation, b.m, b.n);
}

const Record ORGQR_record = {"qr",
                             "orgqr",
                             "ungqr",
                             {ARG_M, ARG_N, ARG_K, ARG_A, ARG_TAU, ARG_WORK, ARG_LWORK, ARG_INFO},
                             .traits = GIVEN_REFLECTORS | FORMS_Q | BATCHED,
                             .lay_out = lay_out_orthogonal,
                             .prepare = make_reflectors,
                             .residual = generation_residual,
                             .netlib = "QR",
                             .fault_order = 15};

const Record ORGLQ_record = {"qr",
                             "orglq",
                             "unglq",
                             {ARG_M, ARG_N, ARG_K, ARG_A, ARG_TAU, ARG_WORK, ARG_LWORK, ARG_INFO},
                             .traits = GIVEN_REFLECTORS | FORMS_Q | IN_ROWS,
                             .lay_out = lay_out_orthogonal,
                             .prepare = make_reflectors,
                             .residual = generation_residual,
                             .netlib = "LQ"};

const Record ORGTR_record = {"qr",
                             "orgtr",
                             "ungtr",
                             {ARG_UPLO, ARG_N, ARG_A, ARG_TAU, ARG_WORK, ARG_LWORK, ARG_INFO},
                             .traits = GIVEN_REFLECTORS,
                             .lay_out = lay_out_orthogonal,
                             .prepare = make_reflectors,
                             .residual = generation_residual,
                             .netlib = "sep",
                             .fault_order = 15};

const Record ORMQR_record = {
    "qr",
    "ormqr",
    "unmqr",
    {ARG_SIDE, ARG_TRANS, ARG_M, ARG_N, ARG_K, ARG_A, ARG_TAU, ARG_B, ARG_WORK, ARG_LWORK, ARG_INFO},
    .traits = GIVEN_REFLECTORS | BATCHED | OUT_OF_CORE,
    .lay_out = lay_out_orthogonal,
    .prepare = make_reflectors,
    .residual = product_residual,
    .netlib = "QR",
    .fault_order = 15};

const Record ORMLQ_record = {
    "qr",
    "ormlq",
    "unmlq",
    {ARG_SIDE, ARG_TRANS, ARG_M, ARG_N, ARG_K, ARG_A, ARG_TAU, ARG_B, ARG_WORK, ARG_LWORK, ARG_INFO},
    .traits = GIVEN_REFLECTORS | IN_ROWS | OUT_OF_CORE,
    .lay_out = lay_out_orthogonal,
    .prepare = make_reflectors,
    .residual = product_residual,
    .netlib = "LQ"};

const Record ORMTR_record = {
    "qr",
    "ormtr",
    "unmtr",
    {ARG_SIDE, ARG_UPLO, ARG_TRANS, ARG_M, ARG_N, ARG_A, ARG_TAU, ARG_B, ARG_WORK, ARG_LWORK, ARG_INFO},
    .traits = GIVEN_REFLECTORS,
    .lay_out = lay_out_orthogonal,
    .prepare = make_reflectors,
    .residual = product_residual};

const Record ORGBR_record = {"svd",
                             "orgbr",
                             "ungbr",
                             {ARG_VECT, ARG_M, ARG_N, ARG_K, ARG_A, ARG_TAU, ARG_WORK, ARG_LWORK, ARG_INFO},
                             .traits = GIVEN_REFLECTORS | FORMS_Q,
                             .lay_out = lay_out_orthogonal,
                             .prepare = make_reflectors,
                             .residual = generation_residual,
                             .netlib = "svd"};

const Record ORMBR_record = {"svd",
                             "ormbr",
                             "unmbr",
                             {ARG_VECT, ARG_SIDE, ARG_TRANS, ARG_M, ARG_N, ARG_K, ARG_A, ARG_TAU, ARG_B,
                              ARG_WORK, ARG_LWORK, ARG_INFO},
                             .traits = GIVEN_REFLECTORS,
                             .lay_out = lay_out_orthogonal,
                             .prepare = make_reflectors,
                             .residual = product_residual};
