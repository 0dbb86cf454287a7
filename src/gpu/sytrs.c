/* Solutions with sytrf's factors. Their interchanges are first gathered into one P, which leaves two
 * triangular solves with matrix products in them: X = P L^-H D^-1 L^-1 P^T B. */
#include <stdlib.h>

#include "arena.h"
#include "blas.h"
#include "drivers.h"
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

static int64_t entry_of(HostMatrix ipiv, int64_t k)
{
    const char *place = host_block(ipiv, k, 0, 1, 1).data;
    return ipiv.type == INT64 ? *(const int64_t *)place : *(const int32_t *)place;
}

/* LAPACK does not check IPIV. One that sytrf cannot have made must not reach a kernel. */
static bool is_well_formed(HostMatrix ipiv, bool reversed)
{
    const int64_t n = ipiv.rows;

    for (int64_t k = 0; k < n; k++) {
        const int64_t entry = entry_of(ipiv, k);
        if (entry == 0 || entry < -n || entry > n)
            return false;
        k += entry < 0;
        if (k == n || entry_of(ipiv, k) != entry || (reversed ? n - llabs(entry) : llabs(entry) - 1) < k)
            return false;
    }
    return true;
}

int64_t drive_sytrs(Call *call, const Problem *p)
{
    const HostMatrix ipiv = reversed_if(p->upper, host_vector(p->integer, p->ipiv, p->n));
    Ldl ldl;
    Matrix b;

    if (!is_well_formed(ipiv, p->upper)) {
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
    upload(call, ipiv, ldl.ipiv, WHOLE);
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
