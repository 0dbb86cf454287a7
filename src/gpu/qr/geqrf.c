/* A = Q R, of any shape. A = L Q is the same for A^H. */
#include "gpu/multi/multi_gpu_qr.h"
#include "gpu/multi/out_of_core_qr.h"
#include "gpu/runtime/arena.h"
#include "gpu/runtime/drivers.h"

static HostMatrix matrix_of(const Problem *p)
{
    return adjoint_if(p->operation == OPERATION_gelqf, host_matrix(p->type, p->a, p->m, p->n));
}

static int64_t send_taus(Call *call, const Problem *p, Matrix tau)
{
    download(call, tau, host_vector(p->type, p->tau, tau.rows), WHOLE);
    return 0;
}

int64_t drive_geqrf(Call *call, const Problem *p)
{
    const HostMatrix a = matrix_of(p);
    const int64_t reflectors = min(a.rows, a.cols);
    const QrShape shape = {a.type, a.rows, a.cols, reflectors, qr_panel_width(a.rows, reflectors), a.cols};
    Qr qr;

    do
        qr = carve_qr(call, shape);
    while (arena_grew(call));
    if (failed(call))
        return 0;

    qr_factor(call, &qr, a, true);
    return send_taus(call, p, qr.tau);
}

Driver drive_gelqf __attribute__((alias("drive_geqrf")));

int64_t spread_geqrf(Call *call, const Problem *p)
{
    const HostMatrix a = matrix_of(p);
    MultiGpuQr s;

    do
        s = carve_multi_gpu_qr(call, a.type, a.rows, a.cols);
    while (arena_grew(call));
    if (failed(call))
        return 0;

    factor_on_all_devices(call, &s, a, 1);
    return send_taus(call, p, s.tau);
}

int64_t stream_geqrf(Call *call, const Problem *p)
{
    const OutOfCoreQr s = start_streaming(call, p, matrix_of(p), true, 0);

    if (failed(call))
        return 0;
    scan(call, s.factors.host, WHOLE, false);
    factor_in_slabs(call, &s, 1);
    return send_taus(call, p, s.factors.tau);
}
