/* The records of the Cholesky factorization and its solves. */
#include <math.h>

#include "support/input.h"
#include "support/products.h"
#include "support/residual.h"

static int lay_out_cholesky(Call *call, Shape s)
{
    const Region lower = band(s.n, s.n, 0, FAR);

    lay_out(call, A, s.uplo == 'U', lower, s.routine == POTRS ? NOTHING : lower);
    if (takes(s, ARG_B))
        lay_out_in_place(call, B, false, whole(s.n, s.nrhs));
    if (s.routine == POTRS)
        lay_out(call, FACTORED, s.uplo == 'U', lower, NOTHING);
    return 1;
}

/* As for the other routines, no element is above 1. */
static void shrink(Call *call, uint64_t *state)
{
    (void)state;
    multiply_by(view(call, A), 0.25);
}

static void take_factor(Call *call, uint64_t *state)
{
    Shape s = call->shape;

    s.routine = POTRF;
    Call producer = produce_factors(call, s, state);
    take_input(call, A, &producer, A);
    release_call(&producer);
}

/* A = L L^H, where L has a positive diagonal. */
static double cholesky_equation(const Probe *p)
{
    const Dense l = view(p->after, A);
    bool in_format = true;

    add_symmetric_product(p->expected, view(p->before, A), true, p->x);
    copy_vector(p->found, p->x, l.n);
    apply_lower(l, true, false, p->found);
    apply_lower(l, false, false, p->found);
    for (int i = 0; i < l.n; i++)
        in_format &= creal(get(l, i, i)) > 0 && cimag(get(l, i, i)) == 0;
    return in_format ? 0 : INFINITY;
}

static double cholesky_residual(const Call *before, const Call *after)
{
    const int n = before->shape.n;
    return worse(probe(before, after, cholesky_equation, n, n),
                 view(before, B).n > 0 ? solution_error(before, after) : 0);
}

const Record POTRF_record = {"cholesky",
                             "potrf",
                             "potrf",
                             {ARG_UPLO, ARG_N, ARG_A, ARG_INFO},
                             .traits = HERMITIAN_A | DEFINITE_A | UPPER_IS_ADJOINT | PROBED,
                             .lay_out = lay_out_cholesky,
                             .prepare = shrink,
                             .residual = cholesky_residual,
                             .netlib = "PO"};

const Record POTRS_record = {"cholesky",
                             "potrs",
                             "potrs",
                             {ARG_UPLO, ARG_N, ARG_NRHS, ARG_A, ARG_B, ARG_INFO},
                             .traits = UPPER_IS_ADJOINT | PROBED,
                             .lay_out = lay_out_cholesky,
                             .prepare = take_factor,
                             .residual = solution_error,
                             .netlib = "PO",
                             .fault_order = 9};

const Record POSV_record = {"cholesky",
                            "posv",
                            "posv",
                            {ARG_UPLO, ARG_N, ARG_NRHS, ARG_A, ARG_B, ARG_INFO},
                            .traits = HERMITIAN_A | DEFINITE_A | UPPER_IS_ADJOINT | PROBED,
                            .lay_out = lay_out_cholesky,
                            .prepare = shrink,
                            .residual = cholesky_residual,
                            .netlib = "PO",
                            .fault_order = 14};
