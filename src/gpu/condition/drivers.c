/* gecon, pocon, sycon and trcon. The infinity norm of B is the 1-norm of B^H. */
#include <math.h>

#include "estimate.h"
#include "gpu/ldl/sytrs.h"
#include "gpu/lu/getrs.h"
#include "gpu/runtime/driver.h"

typedef struct {
    Matrix a, x, norm;
    Ldl ldl; /* in a's stead */
} Workspace;

static void carve(Call *call, const Problem *p, void *workspace)
{
    *(Workspace *)workspace = (Workspace){scratch(call, p->type, p->n, p->n), scratch(call, p->type, p->n, 1),
                                          .norm = scratch(call, REAL64, 1, 1)};
}

static bool is_by_rows(const Problem *p)
{
    return option(p, "norm") == 'I';
}

static Op op_in_norm(const Problem *p, bool adjoint)
{
    return adjoint != is_by_rows(p) ? ADJOINT : PLAIN;
}

/* LAPACK's versions differ in what they make of an infinite one. */
static double given_norm(Call *call, const Problem *p)
{
    if (!isfinite(real_scalar(p, "anorm")))
        fail(call, NOT_FINITE, NULL);
    return real_scalar(p, "anorm");
}

static void receive_a(Call *call, const Problem *p, const Workspace *w)
{
    await(call, upload(call, host_operand(p, "a"), w->a, operand(p, "a").part));
}

/* Interchanges do not change the norm. */
static void apply_lu(Call *call, const Problem *p, const void *factors, bool adjoint, Matrix x)
{
    solve_with_l_and_u(call, op_in_norm(p, adjoint), *(const Matrix *)factors, x);
}

static int64_t run_gecon(Call *call, const Problem *p, void *workspace)
{
    const Workspace *w = workspace;

    receive_a(call, p, w);
    send_reciprocal_condition(call, p, &(Inverse){apply_lu, &w->a, w->x, false}, given_norm(call, p));
    return 0;
}

static void apply_cholesky(Call *call, const Problem *p, const void *factors, UNUSED bool adjoint, Matrix x)
{
    const Triangle triangle = triangle_of(is_upper(p), false);

    solve_triangle(call, LEFT, triangle, is_upper(p) ? ADJOINT : PLAIN, *(const Matrix *)factors, x);
    solve_triangle(call, LEFT, triangle, is_upper(p) ? PLAIN : ADJOINT, *(const Matrix *)factors, x);
}

static int64_t run_pocon(Call *call, const Problem *p, void *workspace)
{
    const Workspace *w = workspace;

    receive_a(call, p, w);
    send_reciprocal_condition(call, p, &(Inverse){apply_cholesky, &w->a, w->x, false}, given_norm(call, p));
    return 0;
}

static void apply_triangle(Call *call, const Problem *p, const void *factors, bool adjoint, Matrix x)
{
    solve_triangle(call, LEFT, triangle_of(is_upper(p), is_unit(p)), op_in_norm(p, adjoint),
                   *(const Matrix *)factors, x);
}

static int64_t run_trcon(Call *call, const Problem *p, void *workspace)
{
    const Workspace *w = workspace;
    double norm;

    receive_a(call, p, w);
    clear(call, w->norm);
    raise_to_line_sums(call, w->a, is_by_rows(p), w->norm);
    fetch(call, w->norm, &norm);
    send_reciprocal_condition(call, p, &(Inverse){apply_triangle, &w->a, w->x, false}, norm + is_unit(p));
    return 0;
}

static void carve_sycon(Call *call, const Problem *p, void *workspace)
{
    *(Workspace *)workspace = (Workspace){.x = scratch(call, p->type, p->n, 1), .ldl = carve_ldl(call, p)};
}

/* As in LAPACK, a complex symmetric inverse stands in for its adjoint too. */
static void apply_ldl(Call *call, UNUSED const Problem *p, const void *factors, UNUSED bool adjoint, Matrix x)
{
    solve_with_ldl(call, factors, x);
}

static int64_t run_sycon(Call *call, const Problem *p, void *workspace)
{
    const Workspace *w = workspace;

    receive_ldl(call, p, &w->ldl);
    send_reciprocal_condition(call, p, &(Inverse){apply_ldl, &w->ldl, w->x, is_upper(p)},
                              given_norm(call, p));
    return 0;
}

const Driver gecon_driver = {sizeof(Workspace), .carve = carve, run_gecon};
const Driver pocon_driver = {sizeof(Workspace), .carve = carve, run_pocon};
const Driver trcon_driver = {sizeof(Workspace), .carve = carve, run_trcon};
const Driver sycon_driver = {sizeof(Workspace), check_ldl_pivots, carve_sycon, .run = run_sycon};
