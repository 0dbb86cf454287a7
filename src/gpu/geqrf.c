/* A = Q R, of any shape. A = L Q is the same for A^H. */
#include "arena.h"
#include "drivers.h"
#include "qr.h"

static int64_t factor(Call *call, HostMatrix a, void *tau)
{
    const int64_t reflectors = min(a.rows, a.cols);
    const QrShape shape = {a.type, a.rows, a.cols, reflectors, qr_panel_width(call, a.rows, reflectors),
                           a.cols};
    Qr qr;

    do
        qr = carve_qr(call, shape);
    while (arena_grew(call));
    if (failed(call))
        return 0;

    qr_factor(call, &qr, a, true);
    download(call, qr.tau, host_vector(a.type, tau, reflectors), WHOLE);
    return 0;
}

int64_t drive_geqrf(Call *call, const Problem *p)
{
    return factor(call, host_matrix(p->type, p->a, p->m, p->n), p->tau);
}

int64_t drive_gelqf(Call *call, const Problem *p)
{
    return factor(call, adjoint_if(true, host_matrix(p->type, p->a, p->m, p->n)), p->tau);
}
