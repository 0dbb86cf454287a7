/* Solutions with sytrf's factors. Their interchanges are first gathered into one P, which leaves two
 * triangular solves with matrix products in them: X = P L^-H D^-1 L^-1 P^T B. */
#include "contract/pivots.h"
#include "gpu/blas/blas.h"
#include "gpu/runtime/driver.h"
#include "sytrf.h"

typedef struct {
    SytrfPanel panel; /* of sysv */
    Ldl ldl;
    Matrix b;
} Workspace;

static void carve_beside(Call *call, const Problem *p, Matrix a, Matrix ipiv, Workspace *w)
{
    w->ldl = (Ldl){
        a, ipiv, is_upper(p), p->hermitian, scratch(call, INT32, p->n, 2), scratch(call, p->type, p->n, 1)};
    w->b = scratch(call, p->type, p->n, p->nrhs);
}

static HostMatrix right_hand_sides(const Problem *p)
{
    return reversed_if(is_upper(p), host_operand(p, "b"));
}

/* Changes the factors on the device. */
static void solve(Call *call, const Ldl *ldl, Matrix b)
{
    Call *background = on_stream(call, FIRST_BACKGROUND);

    separate_pivots(call, ldl);
    follow(background, call);
    interchange_rows(background, ldl, TRANSPOSE, b);
    interchange_in_l(call, ldl);
    follow(call, background);

    solve_triangle(call, LEFT, UNIT_LOWER, PLAIN, ldl->a, b);
    divide_by_d(call, ldl, b);
    solve_triangle(call, LEFT, UNIT_LOWER, ldl->hermitian ? ADJOINT : TRANSPOSE, ldl->a, b);
    interchange_rows(call, ldl, PLAIN, b);
}

/* LAPACK does not check IPIV, and a bad one must not reach a kernel. */
static bool check_pivots(Call *call, const Problem *p, UNUSED void *workspace)
{
    const HostMatrix given = host_pivots(p);
    char *const ipiv = mirror(call, given);

    if (!failed(call) && !are_pivots_well_formed(host_vector(given.type, ipiv, given.rows), is_upper(p)))
        fail(call, MALFORMED, NULL);
    free(ipiv);
    return !failed(call);
}

static void carve_sytrs(Call *call, const Problem *p, void *workspace)
{
    const Matrix ipiv = scratch(call, host_pivots(p).type, p->n, 1);
    carve_beside(call, p, scratch(call, p->type, p->n, p->n), ipiv, workspace);
}

static int64_t run_sytrs(Call *call, const Problem *p, void *workspace)
{
    const Workspace *w = workspace;

    upload(call, host_triangle(p), w->ldl.a, triangle_part(p));
    upload(call, host_pivots(p), w->ldl.ipiv, WHOLE);
    await(call, upload(call, right_hand_sides(p), w->b, WHOLE));
    solve(call, &w->ldl, w->b);
    download(call, w->b, right_hand_sides(p), WHOLE);
    return 0;
}

const Driver sytrs_driver = {sizeof(Workspace), check_pivots, carve_sytrs, .run = run_sytrs};

static void carve_sysv(Call *call, const Problem *p, void *workspace)
{
    Workspace *w = workspace;

    w->panel = carve_sytrf(call, p);
    carve_beside(call, p, w->panel.a, w->panel.ipiv, w);
}

static int64_t run_sysv(Call *call, const Problem *p, void *workspace)
{
    const Workspace *w = workspace;

    upload(call, right_hand_sides(p), w->b, WHOLE);
    const int64_t info = sytrf_factor(call, p, w->panel);
    if (info == 0 && p->nrhs > 0) {
        solve(call, &w->ldl, w->b);
        download(call, w->b, right_hand_sides(p), WHOLE);
    }
    return info;
}

const Driver sysv_driver = {sizeof(Workspace), .carve = carve_sysv, run_sysv};
