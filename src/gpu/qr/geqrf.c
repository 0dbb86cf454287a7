/* A = Q R, of any shape. A = L Q is the same for A^H. */
#include "gpu/runtime/driver.h"
#include "operands.h"
#include "qr.h"

static void carve(Call *call, const Problem *p, void *workspace)
{
    const HostMatrix a = by_columns(p, "a");
    const int64_t reflectors = min(a.rows, a.cols);

    *(Qr *)workspace = carve_qr(call, (QrShape){a.type, a.rows, a.cols, reflectors,
                                                qr_overlapping_width(a.rows, reflectors), a.cols});
}

static int64_t factor(Call *call, const Problem *p, void *workspace)
{
    const Qr *qr = workspace;

    qr_factor(call, qr, by_columns(p, "a"), true);
    download(call, qr->tau, host_operand(p, "tau"), WHOLE);
    return 0;
}

const Driver geqrf_driver = {sizeof(Qr), .carve = carve, factor};
