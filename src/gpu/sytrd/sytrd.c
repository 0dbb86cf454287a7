/* Reduction to tridiagonal form, A = Q T Q^H. The upper case is the lower one with rows and columns reversed.
 *
 * One stage has to read the matrix for each column. Two stages do not, and their Q has the same first column,
 * so it is LAPACK's but for the signs of its columns. The reflectors are then those of its QR factorization,
 * which for a unitary matrix follow from LU factors (Ballard et al., "Reconstructing Householder vectors from
 * tall-skinny QR"). */
#include "gpu/blas/blas.h"
#include "gpu/kernels/normalize.h"
#include "gpu/lu/signed_lu.h"
#include "gpu/runtime/driver.h"
#include "reduction.h"

static void start_one_stage(Call *call, const Problem *p, const OneStage *w)
{
    const Ticket arrival = upload(call, host_triangle(p), w->whole.a, triangle_part(p));
    prepare_one_stage(call, w);
    await(call, arrival);
}

static void carve_one(Call *call, const Problem *p, void *workspace)
{
    *(OneStage *)workspace = carve_one_stage(call, p->type, p->n, ALL_COLUMNS);
}

static int64_t in_one_stage(Call *call, const Problem *p, void *workspace)
{
    const OneStage *w = workspace;

    start_one_stage(call, p, w);
    reduce_in_one_stage(call, w, p);
    download_tridiagonal(call, p, w->whole.d, w->whole.e, w->whole.tau);
    return 0;
}

typedef struct {
    Reduction reduction;
    Recovery recovery;
    Matrix exponent;
} Workspace;

static bool wants_two_stages(Call *call, const Problem *p, UNUSED void *workspace)
{
    return two_stages_are_faster(call, p->type, p->n, FOR_REFLECTORS);
}

static void carve_two(Call *call, const Problem *p, void *workspace)
{
    const int64_t n = p->n;
    const Reduction r = carve_reduction_with_q(call, p->type, n);

    *(Workspace *)workspace = (Workspace){
        r,
        {r.z, r.d, r.e, .tau = scratch(call, p->type, n, 1), .signs = scratch(call, r.d.type, n, 1),
         .diagonals = scratch(call, p->type, n, 2), .given = scratch(call, p->type, n, 1)},
        scratch(call, INT32, 1, 1)};
}

static int64_t in_two_stages(Call *call, const Problem *p, void *workspace)
{
    const Workspace *w = workspace;
    const Reduction *r = &w->reduction;
    const int64_t n = p->n;
    const HostMatrix a = host_triangle(p);
    const Ticket arrival = upload(call, a, r->a, triangle_part(p));

    prepare_reduction(call, r);
    await(call, arrival);
    if (!accept_matrix(call, r))
        return DECLINED;

    copy(call, columns(r->a, 0, 1), w->recovery.given);
    const double unit = normalize(call, &r->a, 1, w->exponent);
    reduce(call, r);
    scale(call, r->d, unit);
    scale(call, r->e, unit);
    await_q(call, &r->q);
    settle_first_sign(call, &w->recovery);
    signed_lu(call, r->z, a);
    recover_reflectors(call, &w->recovery);

    for (int64_t i = 0; i < 2; i++)
        download(call, block(w->recovery.diagonals, 0, i, n - i, 1), host_diagonal(a, i), WHOLE);
    download_tridiagonal(call, p, r->d, r->e, corner(w->recovery.tau, 1, 0));
    return 0;
}

static const Driver one_stage = {sizeof(OneStage), .carve = carve_one, in_one_stage};
const Driver sytrd_driver = {sizeof(Workspace), wants_two_stages, carve_two,
                             in_two_stages,     &one_stage,       .next_needs_less = true};

static void carve_latrd(Call *call, const Problem *p, void *workspace)
{
    *(OneStage *)workspace = carve_one_stage(call, p->type, p->n, p->nb);
}

/* The caller's panel may be several of ours. Between them the device's copy of A is updated, which gives the
 * same W, and the caller's is not. */
static int64_t run_latrd(Call *call, const Problem *p, void *workspace)
{
    const OneStage *w = workspace;
    const HostMatrix a = host_triangle(p), host_w = reversed_if(is_upper(p), host_operand(p, "w"));
    const int64_t n = p->n;

    start_one_stage(call, p, w);
    for (int64_t j = 0; j < w->in_panels; j += w->width) {
        const Matrix vwv = reduce_panel(call, w, j);
        const int64_t b = vwv.cols / 3;

        download(call, columns(vwv, 0, b), host_block(a, j, j, n - j, b), STRICTLY_LOWER);
        download(call, columns(vwv, b, b), host_block(host_w, j, j, n - j, b), STRICTLY_LOWER);
        download(call, block(w->whole.a, j, j, b, b), host_block(a, j, j, b, b), REAL_DIAGONAL);
        if (j + b < p->nb)
            update_rest(call, w, j, vwv);
        await_transfers(call); /* the next panel overwrites vwv */
    }
    if (p->nb == n)
        download(call, remainder_from(w, n - 1).a, host_block(a, n - 1, n - 1, 1, 1), REAL_DIAGONAL);
    download_vector(call, p, rows(w->whole.e, 0, w->in_panels), "e");
    download_vector(call, p, rows(w->whole.tau, 0, w->in_panels), "tau");
    return 0;
}

const Driver latrd_driver = {sizeof(OneStage), .carve = carve_latrd, run_latrd};
