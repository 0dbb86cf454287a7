/* Reduction to tridiagonal form, A = Q T Q^H. The upper case is the lower one with rows and columns reversed.
 *
 * One stage has to read the matrix for each column. Two stages do not, and their Q has the same first column,
 * so it is LAPACK's but for the signs of its columns. The reflectors are then those of its QR factorization,
 * which for a unitary matrix follow from LU factors (Ballard et al., "Reconstructing Householder vectors from
 * tall-skinny QR"). */
#include "gpu/blas/blas.h"
#include "gpu/cholesky/cholesky.h"
#include "gpu/kernels/normalize.h"
#include "gpu/multi/multi_gpu_reduction.h"
#include "gpu/runtime/arena.h"
#include "gpu/runtime/drivers.h"
#include "kernels.h"
#include "reduction.h"

/* The first elements of a vector that has n in all. */
static void download_vector(Call *call, const Problem *p, Matrix from, int64_t count, void *to)
{
    const HostMatrix whole = reversed_if(p->upper, host_vector(from.type, to, from.rows));
    download(call, rows(from, 0, count), host_block(whole, 0, 0, count, 1), WHOLE);
}

static void download_vectors(Call *call, const Problem *p, Matrix d, Matrix e, Matrix tau)
{
    download_vector(call, p, d, p->n, p->d);
    download_vector(call, p, e, p->n - 1, p->e);
    download_vector(call, p, tau, p->n - 1, p->tau);
}

/* Takes the memory and uploads A. */
static OneStage start_one_stage(Call *call, const Problem *p, int64_t count)
{
    OneStage w;

    do
        w = carve_one_stage(call, p->type, p->n, count);
    while (arena_grew(call));
    if (failed(call))
        return w;

    const Ticket arrival = upload(call, host_triangle(p), w.whole.a, triangle_part(p));
    prepare_one_stage(call, &w);
    await(call, arrival);
    return w;
}

static void in_one_stage(Call *call, const Problem *p)
{
    const OneStage w = start_one_stage(call, p, ALL_COLUMNS);

    if (failed(call))
        return;
    reduce_in_one_stage(call, &w, p);
    download_vectors(call, p, w.whole.d, w.whole.e, w.whole.tau);
}

/* False if it has left the matrix to one stage. */
static bool in_two_stages(Call *call, const Problem *p)
{
    const int64_t n = p->n;
    const HostMatrix a = host_triangle(p);
    Reduction r;
    Recovery recovery;
    Matrix exponent;

    do {
        r = carve_reduction(call, p->type, n, n, true);
        recovery = (Recovery){r.z,
                              r.d,
                              r.e,
                              scratch(call, p->type, n, 1),
                              scratch(call, r.d.type, n, 1),
                              scratch(call, p->type, n, 2),
                              scratch(call, p->type, n, 1)};
        exponent = scratch(call, INT32, 1, 1);
    } while (arena_grew(call));
    if (failed(call))
        return !try_with_less_memory(call, p->repeatable);

    const Ticket arrival = upload(call, a, r.a, triangle_part(p));
    prepare_reduction(call, &r);
    clear(call, r.z);
    set_upper_to_identity(call, r.z);
    await(call, arrival);
    if (!accept_matrix(call, &r))
        return false;

    copy(call, columns(r.a, 0, 1), recovery.given);
    const double unit = normalize(call, &r.a, 1, exponent);
    reduce(call, &r);
    scale(call, r.d, unit);
    scale(call, r.e, unit);
    begin_back_transformation(call, &r, r.z, true);
    for (int64_t j = 0; j < n; j += r.q.run)
        finish_back_transformation(call, &r, columns(r.z, j, min(r.q.run, n - j)));
    settle_first_sign(call, &recovery);
    signed_lu(call, r.z, a);
    recover_reflectors(call, &recovery);

    for (int64_t i = 0; i < 2; i++)
        download(call, block(recovery.diagonals, 0, i, n - i, 1), host_diagonal(a, i), WHOLE);
    download_vectors(call, p, r.d, r.e, corner(recovery.tau, 1, 0));
    return true;
}

int64_t drive_sytrd(Call *call, const Problem *p)
{
    if (!two_stages_are_faster(call, p->type, p->n, FOR_REFLECTORS) || !in_two_stages(call, p))
        in_one_stage(call, p);
    return 0;
}

/* The devices wait for each other, and a wait can expire, so nothing goes back before the last has ended. */
int64_t spread_sytrd(Call *call, const Problem *p)
{
    MultiGpuReduction r;

    do
        r = carve_multi_gpu_reduction(call, p->type, p->n);
    while (arena_grew(call));
    if (failed(call))
        return 0;

    prepare_multi_gpu_reduction(call, &r);
    upload_triangle(call, host_triangle(p), &r, triangle_part(p));
    reduce_on_all_devices(call, &r);
    download_runs(call, &r.a, host_triangle(p), 0, p->n, triangle_part(p));
    download_vectors(call, p, r.on[0].d, r.on[0].e, corner(r.on[0].taus, 1, 0));
    return 0;
}

/* The caller's panel may be several of ours. Between them the device's copy of A is updated, which gives the
 * same W, and the caller's is not. */
int64_t drive_latrd(Call *call, const Problem *p)
{
    const HostMatrix a = host_triangle(p),
                     host_w = reversed_if(p->upper, host_matrix(p->type, p->b, p->n, p->nb));
    const OneStage w = start_one_stage(call, p, p->nb);
    const int64_t n = p->n;

    if (failed(call))
        return 0;
    for (int64_t j = 0; j < w.in_panels; j += w.width) {
        const Matrix vwv = reduce_panel(call, &w, j);
        const int64_t b = vwv.cols / 3;

        download(call, columns(vwv, 0, b), host_block(a, j, j, n - j, b), STRICTLY_LOWER);
        download(call, columns(vwv, b, b), host_block(host_w, j, j, n - j, b), STRICTLY_LOWER);
        download(call, block(w.whole.a, j, j, b, b), host_block(a, j, j, b, b), REAL_DIAGONAL);
        if (j + b < p->nb)
            update_rest(call, &w, j, vwv);
        await_transfers(call); /* the next panel overwrites vwv */
    }
    if (p->nb == n)
        download(call, remainder_from(&w, n - 1).a, host_block(a, n - 1, n - 1, 1, 1), REAL_DIAGONAL);
    download_vector(call, p, w.whole.e, w.in_panels, p->e);
    download_vector(call, p, w.whole.tau, w.in_panels, p->tau);
    return 0;
}
