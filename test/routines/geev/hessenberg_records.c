/* The records of the reduction to Hessenberg form, and of its Q. */
#include <math.h>

#include "inputs.h"
#include "support/input.h"
#include "support/products.h"
#include "support/residual.h"

static int lay_out_reduction(Call *call, Shape s)
{
    lay_out_in_place(call, A, false, whole(s.n, s.n));
    lay_out_results(call, TAU, s.n - 1, s.n - 1);
    return s.n;
}

static int lay_out_q(Call *call, Shape s)
{
    const bool generates = s.routine == ORGHR, adjoint = !generates && s.side == 'R';
    const int m = adjoint ? s.n : s.m, n = adjoint ? s.m : s.n;

    lay_out(call, A, false, band(s.ihi, s.ihi, 2, FAR), whole(m, generates ? m : 0));
    call->arrays[A].stored.n = m;
    lay_out(call, TAU, false, whole(s.ihi - 1, 1), whole(m - 1, 0));
    if (generates)
        return s.ihi - s.ilo;
    lay_out_in_place(call, B, adjoint, whole(m, n));
    return n;
}

static void prepare_reduction(Call *call, uint64_t *state)
{
    (void)state;
    clear_outside_ilo_and_ihi(call);
}

/* I - tau v v^H is unitary where tau v^H v is on the circle of radius 1 around 1. Before ILO, A and TAU stay
 * random. */
static void make_reflectors(Call *call, uint64_t *state)
{
    const Shape s = call->shape;

    for (int j = s.ilo - 1; j < s.ihi - 1; j++) {
        const Dense tail = part(view(call, A), j + 2, j, s.ihi - j - 2, 1);
        const double norm = norm_in(tail, whole(tail.m, 1));
        const Number direction = is_complex(s.precision) ? cexp(I * uniform(state)) : 1;

        set(view(call, TAU), j, 0, j % 9 == 4 ? 0 : (1 + direction) / (1 + norm * norm));
    }
}

static double apply_hessenberg_q(const Call *call, bool adjoint, Number *x)
{
    const int ilo = call->shape.ilo, count = call->shape.ihi - ilo;

    return apply_q(part(view(call, A), ilo, ilo - 1, count, count),
                   part(view(call, TAU), ilo - 1, 0, count, 1), adjoint, x + ilo);
}

/* A = Q H Q^H */
static double reduction_equation(const Probe *p)
{
    const int n = p->before->shape.n;

    add_array_product(p->expected, p->before, A, p->x);
    apply_hessenberg_q(p->after, true, p->x);
    add_product(p->found, view(p->after, A), band(n, n, -FAR, 1), p->x);
    return apply_hessenberg_q(p->after, false, p->found);
}

/* A = Q */
static double generation_equation(const Probe *p)
{
    copy_vector(p->expected, p->x, p->before->shape.n);
    add_array_product(p->found, p->after, A, p->x);
    return apply_hessenberg_q(p->before, false, p->expected);
}

/* C after = op(Q) C before */
static double multiplication_equation(const Probe *p)
{
    add_array_product(p->expected, p->before, B, p->x);
    add_array_product(p->found, p->after, B, p->x);
    return apply_hessenberg_q(p->before, applies_adjoint(p->before->shape), p->expected);
}

static double reduction_residual(const Call *before, const Call *after)
{
    const Shape s = before->shape;

    for (int j = 0; j < s.n - 1; j++)
        if ((j < s.ilo - 1 || j >= s.ihi - 1) && get(view(after, TAU), j, 0) != 0)
            return INFINITY;
    return probe(before, after, reduction_equation, s.n, s.n);
}

static double generation_residual(const Call *before, const Call *after)
{
    return probe(before, after, generation_equation, before->shape.n, before->shape.n);
}

static double product_residual(const Call *before, const Call *after)
{
    const Dense b = view(before, B);
    return probe(before, after, multiplication_equation, b.m, b.n);
}

const Record GEHRD_record = {"geev",
                             "gehrd",
                             "gehrd",
                             {ARG_N, ARG_ILO, ARG_IHI, ARG_A, ARG_TAU, ARG_WORK, ARG_LWORK, ARG_INFO},
                             .traits = PROBED,
                             .lay_out = lay_out_reduction,
                             .prepare = prepare_reduction,
                             .residual = reduction_residual,
                             .netlib = "nep",
                             .fault_order = 11};

const Record ORGHR_record = {"geev",
                             "orghr",
                             "unghr",
                             {ARG_N, ARG_ILO, ARG_IHI, ARG_A, ARG_TAU, ARG_WORK, ARG_LWORK, ARG_INFO},
                             .traits = GIVEN_REFLECTORS,
                             .lay_out = lay_out_q,
                             .prepare = make_reflectors,
                             .residual = generation_residual,
                             .netlib = "nep",
                             .fault_order = 7};

const Record ORMHR_record = {"geev",
                             "ormhr",
                             "unmhr",
                             {ARG_SIDE, ARG_TRANS, ARG_M, ARG_N, ARG_ILO, ARG_IHI, ARG_A, ARG_TAU, ARG_B,
                              ARG_WORK, ARG_LWORK, ARG_INFO},
                             .traits = GIVEN_REFLECTORS,
                             .lay_out = lay_out_q,
                             .prepare = make_reflectors,
                             .residual = product_residual,
                             .netlib = "nep"};
