/* geqrf, gelqf, ormqr and ormlq, on several devices or with their matrices in host memory. */
#include "drivers.h"
#include "gpu/qr/kernels.h"
#include "gpu/qr/operands.h"
#include "multi_gpu_qr.h"
#include "out_of_core_qr.h"

static void carve_on_all(Call *call, const Problem *p, void *workspace)
{
    const HostMatrix a = by_columns(p, "a");
    *(MultiGpuQr *)workspace = carve_multi_gpu_qr(call, a.type, a.rows, a.cols);
}

static int64_t factor_on_all(Call *call, const Problem *p, void *workspace)
{
    const MultiGpuQr *s = workspace;

    factor_on_all_devices(call, s, by_columns(p, "a"), 1);
    download(call, s->tau, host_operand(p, "tau"), WHOLE);
    return 0;
}

const Driver multi_gpu_geqrf = {sizeof(MultiGpuQr), .carve = carve_on_all, factor_on_all};

static bool plan_factoring(Call *call, const Problem *p, void *workspace)
{
    return plan_slabs(call, by_columns(p, "a"), true, 0, workspace);
}

static int64_t factor_out_of_core(Call *call, const Problem *p, void *workspace)
{
    const OutOfCoreQr *s = workspace;

    prepare_windows(&s->windows);
    scan(call, s->factors.host, WHOLE, false);
    factor_in_slabs(call, s, 1);
    download(call, s->factors.tau, host_operand(p, "tau"), WHOLE);
    return 0;
}

const Driver out_of_core_geqrf = {sizeof(OutOfCoreQr), plan_factoring, carve_slabs,
                                  .run = factor_out_of_core};

static bool plan_multiplying(Call *call, const Problem *p, void *workspace)
{
    return plan_slabs(call, by_columns(p, "a"), false, from_the_left(p, "c").cols, workspace);
}

static int64_t multiply_out_of_core(Call *call, const Problem *p, void *workspace)
{
    OutOfCoreQr *s = workspace;
    FactoredQ *const q = &s->windows.on->q;
    const HostMatrix c = from_the_left(p, "c");
    const Matrix sample = columns(q->v, 0, min(GRADING_SAMPLE, q->v.cols));

    prepare_windows(&s->windows);
    upload(call, host_operand(p, "tau"), s->factors.tau, WHOLE);
    scan(call, s->factors.host, STRICTLY_LOWER, false);
    scan(call, c, WHOLE, false);
    await(call, reload(call, host_block(s->factors.host, 0, 0, c.rows, sample.cols), sample, STRICTLY_LOWER));
    narrow_for_accuracy(call, q, p->k);
    for (int64_t j = 0; j < c.cols && !failed(call); j += s->slab) {
        const Windows w = with_columns(&s->windows, j, min(s->slab, c.cols - j));

        load_columns(&w, c);
        multiply_by_stored_q(&w, &s->factors, applies_adjoint(p) ? ADJOINT : PLAIN);
        store_columns(&w, c);
    }
    return 0;
}

const Driver out_of_core_ormqr = {sizeof(OutOfCoreQr), plan_multiplying, carve_slabs,
                                  .run = multiply_out_of_core};
