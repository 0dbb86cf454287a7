/* potrs and trtrs. */
#include "potrs.h"

#include "gpu/kernels/diagonal.h"
#include "gpu/runtime/driver.h"

typedef struct {
    Matrix a, b;
} Workspace;

static void carve(Call *call, const Problem *p, void *workspace)
{
    *(Workspace *)workspace =
        (Workspace){scratch(call, p->type, p->n, p->n), scratch(call, p->type, p->n, p->nrhs)};
}

/* X = L^-H L^-1 B, or U^-1 U^-H B */
void solve_with_cholesky_factor(Call *call, const Problem *p, const void *factors, Matrix b, HostMatrix home)
{
    const Triangle triangle = triangle_of(is_upper(p), false);

    solve_triangle(call, LEFT, triangle, is_upper(p) ? ADJOINT : PLAIN, *(const Matrix *)factors, b);
    solve_and_send(call, triangle, is_upper(p) ? PLAIN : ADJOINT, *(const Matrix *)factors, b, home);
}

static void solve_with_triangle(Call *call, const Problem *p, const void *factors, Matrix b, HostMatrix home)
{
    solve_and_send(call, triangle_of(is_upper(p), is_unit(p)), op_for(p, "trans"), *(const Matrix *)factors,
                   b, home);
}

static void upload_and_solve(Call *call, const Problem *p, const Workspace *w, Solver *solve)
{
    upload(call, host_operand(p, "a"), w->a, operand(p, "a").part);
    upload(call, host_operand(p, "b"), w->b, WHOLE);
    solve_in_runs(call, p, solve, &w->a, w->b);
}

static int64_t run_potrs(Call *call, const Problem *p, void *workspace)
{
    upload_and_solve(call, p, workspace, solve_with_cholesky_factor);
    return 0;
}

static int64_t run_trtrs(Call *call, const Problem *p, void *workspace)
{
    const int64_t info = is_unit(p) ? 0 : first_zero_on_diagonal(call, host_operand(p, "a"));

    if (info == 0)
        upload_and_solve(call, p, workspace, solve_with_triangle);
    return info;
}

const Driver potrs_driver = {sizeof(Workspace), .carve = carve, run_potrs};
const Driver trtrs_driver = {sizeof(Workspace), .carve = carve, run_trtrs};
