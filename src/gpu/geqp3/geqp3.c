/* A P = Q R */
#include "gpu/runtime/driver.h"
#include "pivoted_qr.h"

static void carve(Call *call, const Problem *p, void *workspace)
{
    *(PivotedQr *)workspace = carve_pivoted_qr(call, p);
}

static int64_t factor(Call *call, const Problem *p, void *workspace)
{
    const PivotedQr *const w = workspace;

    upload_for_pivoted_qr(call, p, w);
    factor_with_pivots(call, w);
    download(call, w->panel.a, host_operand(p, "a"), WHOLE);
    download(call, w->pivoting.tau, host_operand(p, "tau"), WHOLE);
    download(call, w->pivoting.jpvt, host_operand(p, "jpvt"), WHOLE);
    return 0;
}

const Driver geqp3_driver = {sizeof(PivotedQr), .carve = carve, factor};
