/* sytrd on several devices. */
#include "drivers.h"
#include "gpu/sytrd/one_stage.h"
#include "multi_gpu_reduction.h"

static void carve(Call *call, const Problem *p, void *workspace)
{
    *(MultiGpuReduction *)workspace = carve_multi_gpu_reduction(call, p->type, p->n);
}

/* The devices wait for each other, and a wait can expire, so nothing goes back before the last has ended. */
static int64_t run(Call *call, const Problem *p, void *workspace)
{
    const MultiGpuReduction *r = workspace;

    prepare_multi_gpu_reduction(call, r);
    upload_triangle(call, host_triangle(p), r, triangle_part(p));
    reduce_on_all_devices(call, r);
    download_runs(call, &r->a, host_triangle(p), 0, p->n, triangle_part(p));
    download_tridiagonal(call, p, r->on[0].d, r->on[0].e, corner(r->on[0].taus, 1, 0));
    return 0;
}

const Driver multi_gpu_sytrd = {sizeof(MultiGpuReduction), .carve = carve, run};
