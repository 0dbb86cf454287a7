/* gels on several devices, or with A in host memory. A is factored first, and B then goes through the
 * windows. */
#include <stdlib.h>

#include "contract/safe_range.h"
#include "drivers.h"
#include "gpu/kernels/normalize.h"
#include "gpu/qr/gels.h"
#include "multi_gpu_qr.h"
#include "out_of_core_qr.h"

typedef struct {
    bool a_is_zero;
    double a, b;
} Scales;

static Scales scan_system(Call *call, const System *s)
{
    const double a = scan(call, s->a, WHOLE, true), b = scan(call, s->given, WHOLE, true);
    return (Scales){a == 0, factor_into_range(s->a.type, a), factor_into_range(s->a.type, b)};
}

/* Its number from 1 on, or 0. R's diagonal is real, and in the caller's array by now. */
static int64_t first_zero_on_diagonal(Call *call, HostMatrix r)
{
    int64_t found = 0;

    await_transfers(call);
    char *const diagonal = mirror(call, host_diagonal(host_block(r, 0, 0, r.cols, r.cols), 0));
    for (int64_t i = 0; i < r.cols && !found && !failed(call); i++)
        found = real_at(real_type(r.type), diagonal + i * element_size(r.type)) == 0 ? i + 1 : 0;
    free(diagonal);
    return found;
}

/* Of the first rows. */
static void rescale_columns(const Windows *w, int64_t count, double factor)
{
    for (const Window *own = w->on; own < w->on + w->count; own++)
        rescale(own->call, rows(own->c, 0, count), factor);
}

static void solve_columns(const Windows *w, const StoredFactors *factors, const System *s, Scales scales,
                          int64_t info)
{
    const int64_t unknowns = s->least_squares ? s->a.cols : s->a.rows;

    load_columns(w, host_block(s->given, 0, 0, scales.a_is_zero ? 0 : s->given.rows, s->given.cols));
    if (!scales.a_is_zero) {
        rescale_columns(w, s->given.rows, scales.b);
        if (s->least_squares)
            multiply_by_stored_q(w, factors, ADJOINT);
    }
    if (!scales.a_is_zero && info == 0) {
        solve_with_stored_r(w, factors, s->least_squares ? PLAIN : ADJOINT);
        if (!s->least_squares)
            multiply_by_stored_q(w, factors, PLAIN);
        rescale_columns(w, unknowns, scales.a);
        rescale_columns(w, unknowns, 1 / scales.b);
    }
    store_columns(w, info > 0 ? s->given : s->b);
}

/* The windows take up to most columns together. */
static int64_t solve(const Windows *windows, int64_t most, const StoredFactors *factors, const System *s,
                     Scales scales)
{
    Call *call = windows->on->call;
    const int64_t info = scales.a_is_zero ? 0 : first_zero_on_diagonal(call, s->a);

    for (int64_t j = 0; j < s->b.cols && !failed(call); j += most) {
        const Windows w = with_columns(windows, j, min(most, s->b.cols - j));
        solve_columns(&w, factors, s, scales, info);
    }
    return info;
}

typedef struct {
    MultiGpuQr qr;
    Windows windows;
} Workspace;

static void carve_on_all(Call *call, const Problem *p, void *workspace)
{
    Workspace *w = workspace;
    const HostMatrix a = system_of(p).a;

    w->qr = carve_multi_gpu_qr(call, p->type, a.rows, a.cols);
    w->windows = carve_windows(call, p->type, a.rows, p->nrhs, a.cols);
}

static int64_t solve_on_all(Call *call, const Problem *p, void *workspace)
{
    const Workspace *w = workspace;
    const System s = system_of(p);

    prepare_windows(&w->windows);
    const Scales scales = scan_system(call, &s);
    if (!scales.a_is_zero)
        factor_on_all_devices(call, &w->qr, s.a, scales.a);
    return solve(&w->windows, p->nrhs, &(StoredFactors){.block_cyclic = &w->qr.a, .tau = w->qr.tau}, &s,
                 scales);
}

const Driver multi_gpu_gels = {sizeof(Workspace), .carve = carve_on_all, solve_on_all};

static bool plan_out_of_core(Call *call, const Problem *p, void *workspace)
{
    return plan_slabs(call, system_of(p).a, true, p->nrhs, workspace);
}

static int64_t solve_out_of_core(Call *call, const Problem *p, void *workspace)
{
    const OutOfCoreQr *qr = workspace;
    const System s = system_of(p);

    prepare_windows(&qr->windows);
    const Scales scales = scan_system(call, &s);
    if (!scales.a_is_zero)
        factor_in_slabs(call, qr, scales.a);
    return solve(&qr->windows, qr->slab, &qr->factors, &s, scales);
}

const Driver out_of_core_gels = {sizeof(OutOfCoreQr), plan_out_of_core, carve_slabs,
                                 .run = solve_out_of_core};
