/* The records of the triangular-pentagonal routines. */
#include <stddef.h>

#include "support/input.h"
#include "support/products.h"
#include "support/residual.h"

static int lay_out_pentagonal(Call *call, Shape s)
{
    const bool factors = !takes(s, ARG_SIDE), adjoint = factors ? has(s.routine, IN_ROWS) : s.side == 'R';
    const int m = adjoint ? s.n : s.m, n = adjoint ? s.m : s.n, k = factors ? n : s.k;
    const Region pentagon = band(m, k, -FAR, m - s.l), blocks = {s.nb, k, -FAR, 0, s.nb};

    lay_out_in_place(call, A, adjoint, factors ? band(k, k, -FAR, 0) : whole(k, n));
    lay_out_in_place(call, B, adjoint, factors ? pentagon : whole(m, n));
    lay_out(call, T, false, factors ? NOTHING : blocks, factors ? blocks : NOTHING);
    if (!factors)
        lay_out(call, V, has(s.routine, IN_ROWS), pentagon, NOTHING);
    return s.nb * n;
}

static void take_factors(Call *call, uint64_t *state)
{
    Shape s = call->shape;

    s.routine = TPQRT;
    s.m = view(call, V).m;
    s.n = s.k;
    Call producer = produce_factors(call, s, state);
    take_input(call, V, &producer, B);
    take_input(call, T, &producer, T);
    release_call(&producer);
}

/* [A; B] before = Q [R; 0], or [A; B] after = op(Q) [A; B] before */
static double pentagonal_equation(const Probe *p)
{
    const bool factors = !takes(p->before->shape, ARG_SIDE);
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

static double pentagonal_residual(const Call *before, const Call *after)
{
    const Dense a = view(before, A), b = view(before, B);
    return probe(before, after, pentagonal_equation, a.m + b.m, b.n);
}

const Record TPQRT_record = {"qr",
                             "tpqrt",
                             "tpqrt",
                             {ARG_M, ARG_N, ARG_L, ARG_NB, ARG_A, ARG_B, ARG_T, ARG_WORK, ARG_INFO},
                             .traits = PROBED,
                             .lay_out = lay_out_pentagonal,
                             .residual = pentagonal_residual,
                             .netlib = "QX",
                             .fault_order = 14};

const Record TPLQT_record = {"qr",
                             "tplqt",
                             "tplqt",
                             {ARG_M, ARG_N, ARG_L, ARG_NB, ARG_A, ARG_B, ARG_T, ARG_WORK, ARG_INFO},
                             .traits = PROBED | IN_ROWS,
                             .lay_out = lay_out_pentagonal,
                             .residual = pentagonal_residual,
                             .netlib = "XQ"};

const Record TPMQRT_record = {
    "qr",
    "tpmqrt",
    "tpmqrt",
    {ARG_SIDE, ARG_TRANS, ARG_M, ARG_N, ARG_K, ARG_L, ARG_NB, ARG_V, ARG_T, ARG_A, ARG_B, ARG_WORK, ARG_INFO},
    .traits = 0,
    .lay_out = lay_out_pentagonal,
    .prepare = take_factors,
    .residual = pentagonal_residual,
    .netlib = "QX",
    .fault_order = 14};

const Record TPMLQT_record = {
    "qr",
    "tpmlqt",
    "tpmlqt",
    {ARG_SIDE, ARG_TRANS, ARG_M, ARG_N, ARG_K, ARG_L, ARG_NB, ARG_V, ARG_T, ARG_A, ARG_B, ARG_WORK, ARG_INFO},
    .traits = IN_ROWS,
    .lay_out = lay_out_pentagonal,
    .prepare = take_factors,
    .residual = pentagonal_residual,
    .netlib = "XQ"};
