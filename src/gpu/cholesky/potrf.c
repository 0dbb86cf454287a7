/* A = L L^H, and X = L^-H L^-1 B. The upper case is the same for L = U^H. */
#include "cholesky.h"
#include "gpu/blas/blas.h"
#include "gpu/runtime/driver.h"

typedef struct {
    Matrix l, b, info;
} Workspace;

static HostMatrix lower_a(const Problem *p)
{
    return adjoint_if(is_upper(p), host_operand(p, "a"));
}

static void carve(Call *call, const Problem *p, void *workspace)
{
    Workspace *w = workspace;

    w->l = scratch(call, p->type, p->n, p->n);
    w->b = scratch(call, p->type, p->n, p->nrhs);
    w->info = scratch(call, INT64, 1, 1);
}

static void solve(Call *call, const Problem *p, const Workspace *w)
{
    solve_triangle(call, LEFT, NON_UNIT_LOWER, PLAIN, w->l, w->b);
    solve_triangle(call, LEFT, NON_UNIT_LOWER, ADJOINT, w->l, w->b);
    download(call, w->b, host_operand(p, "b"), WHOLE);
}

/* potrf is posv without a B. If a leading minor is not positive, callers may use the factor's rows up to its
 * last. */
static int64_t run_posv(Call *call, const Problem *p, void *workspace)
{
    const Workspace *w = workspace;
    const Ticket a_arrival = upload(call, lower_a(p), w->l, triangle_part(p));

    upload(call, host_operand(p, "b"), w->b, WHOLE);
    await(call, a_arrival);
    const int64_t info = cholesky(call, w->l, w->info), order = info ? info : p->n;
    await_transfers(call);
    download(call, block(w->l, 0, 0, order, order), host_block(lower_a(p), 0, 0, order, order),
             triangle_part(p));
    if (info == 0)
        solve(call, p, w);
    return info;
}

static int64_t run_potrs(Call *call, const Problem *p, void *workspace)
{
    const Workspace *w = workspace;

    upload(call, lower_a(p), w->l, LOWER);
    await(call, upload(call, host_operand(p, "b"), w->b, WHOLE));
    solve(call, p, w);
    return 0;
}

const Driver posv_driver = {sizeof(Workspace), .carve = carve, run_posv};
const Driver potrs_driver = {sizeof(Workspace), .carve = carve, run_potrs};
