/* The records of geqrf, gelqf and gels. */
#include <stdlib.h>

#include "support/input.h"
#include "support/products.h"
#include "support/residual.h"

static int lay_out_qr(Call *call, Shape s)
{
    const bool adjoint = s.routine == GELS ? s.m < s.n : has(s.routine, IN_ROWS);
    const int m = adjoint ? s.n : s.m, n = adjoint ? s.m : s.n;

    lay_out_in_place(call, A, adjoint, whole(m, n));
    if (s.routine != GELS) {
        lay_out_results(call, TAU, least(m, n), least(m, n));
        return n;
    }
    lay_out(call, B, false, whole(s.trans == 'N' ? s.m : s.n, s.nrhs), whole(m, s.nrhs));
    return n + most(n, s.nrhs);
}

/* A = Q R */
static double qr_equation(const Probe *p)
{
    const Dense factors = view(p->after, A);
    add_array_product(p->expected, p->before, A, p->x);
    add_product(p->found, factors, band(factors.m, factors.n, -FAR, 0), p->x);
    return apply_q(factors, view(p->after, TAU), false, p->found);
}

static double qr_residual(const Call *before, const Call *after)
{
    const Dense a = view(before, A);
    return probe(before, after, qr_equation, a.m, a.n);
}

/* A^H A = R^H R, since gels does not return tau. Both sides are divided by |A|. */
static double gram_equation(const Probe *p)
{
    const Dense a = view(p->before, A), r = view(p->after, A);
    const Region upper = band(a.n, a.n, -FAR, 0);
    Number *ax = new_vector(a.m), *rx = new_vector(a.n);

    add_product(ax, a, whole(a.m, a.n), p->x);
    add_product(rx, r, upper, p->x);
    const double factor = 1 / vector_norm(ax, a.m);
    multiply_by(as_dense(ax, a.m), factor);
    multiply_by(as_dense(rx, a.n), factor);
    add_adjoint_product(p->expected, a, whole(a.m, a.n), ax);
    add_adjoint_product(p->found, r, upper, rx);
    free(ax);
    free(rx);
    return 0;
}

static double gels_residual(const Call *before, const Call *after)
{
    const Dense a = view(before, A);
    return worse(probe(before, after, gram_equation, a.n, a.n), solution_error(before, after));
}

const Record GEQRF_record = {"qr",
                             "geqrf",
                             "geqrf",
                             {ARG_M, ARG_N, ARG_A, ARG_TAU, ARG_WORK, ARG_LWORK, ARG_INFO},
                             .traits = BATCHED | PROBED | MULTI_GPU | OUT_OF_CORE,
                             .lay_out = lay_out_qr,
                             .residual = qr_residual,
                             .netlib = "QR",
                             .fault_order = 17};

const Record GELQF_record = {"qr",
                             "gelqf",
                             "gelqf",
                             {ARG_M, ARG_N, ARG_A, ARG_TAU, ARG_WORK, ARG_LWORK, ARG_INFO},
                             .traits = IN_ROWS | PROBED | MULTI_GPU | OUT_OF_CORE,
                             .lay_out = lay_out_qr,
                             .residual = qr_residual,
                             .netlib = "LQ"};

const Record GELS_record = {"qr",
                            "gels",
                            "gels",
                            {ARG_TRANS, ARG_M, ARG_N, ARG_NRHS, ARG_A, ARG_B, ARG_WORK, ARG_LWORK, ARG_INFO},
                            .traits = BATCHED | PROBED | MULTI_GPU | OUT_OF_CORE,
                            .lay_out = lay_out_qr,
                            .residual = gels_residual,
                            .netlib = "LS",
                            .fault_order = 15};
