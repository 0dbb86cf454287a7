/* Solutions with sytrf's factors. Their interchanges are first gathered into one P, which leaves two
 * triangular solves with matrix products in them: X = P L^-H D^-1 L^-1 P^T B. */
#include "gpu/blas/blas.h"
#include "gpu/runtime/arena.h"
#include "gpu/runtime/drivers.h"
#include "kernels.h"
#include "pivots.h"
#include "sytrf.h"

static Ldl carve_ldl(Call *call, const Problem *p, Matrix a, Matrix ipiv)
{
    return (Ldl){
        a, ipiv, p->upper, p->hermitian, scratch(call, INT32, p->n, 2), scratch(call, p->type, p->n, 1)};
}

static HostMatrix right_hand_sides(const Problem *p)
{
    return reversed_if(p->upper, host_matrix(p->type, p->b, p->n, p->nrhs));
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

int64_t drive_sytrs(Call *call, const Problem *p)
{
    Ldl ldl;
    Matrix b;

    /* LAPACK does not check IPIV, and a bad one must not reach a kernel. */
    if (!are_pivots_well_formed(p)) {
        fail(call, MALFORMED, NULL);
        return 0;
    }
    do {
        ldl = carve_ldl(call, p, scratch(call, p->type, p->n, p->n), scratch(call, p->integer, p->n, 1));
        b = scratch(call, p->type, p->n, p->nrhs);
    } while (arena_grew(call));
    if (failed(call))
        return 0;

    upload(call, host_triangle(p), ldl.a, triangle_part(p));
    upload(call, host_pivots(p), ldl.ipiv, WHOLE);
    await(call, upload(call, right_hand_sides(p), b, WHOLE));
    solve(call, &ldl, b);
    download(call, b, right_hand_sides(p), WHOLE);
    return 0;
}

int64_t drive_sysv(Call *call, const Problem *p)
{
    SytrfPanel panel;
    Ldl ldl;
    Matrix b;

    do {
        panel = carve_sytrf(call, p);
        ldl = carve_ldl(call, p, panel.a, panel.ipiv);
        b = scratch(call, p->type, p->n, p->nrhs);
    } while (arena_grew(call));
    if (failed(call))
        return 0;

    upload(call, right_hand_sides(p), b, WHOLE);
    const int64_t info = sytrf_factor(call, p, panel);
    if (info == 0 && p->nrhs > 0) {
        solve(call, &ldl, b);
        download(call, b, right_hand_sides(p), WHOLE);
    }
    return info;
}
