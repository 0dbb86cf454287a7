/* The Schur form of a Hessenberg matrix. */
#include "gpu/gehrd/hessenberg.h"
#include "gpu/runtime/copies.h"
#include "gpu/runtime/driver.h"
#include "schur.h"

static void carve(Call *call, const Problem *p, void *workspace)
{
    const int64_t z_order = operand(p, "z").rows;
    const Matrix h = scratch(call, p->type, p->n, p->n);

    *(Schur *)workspace = carve_schur(call, h, scratch(call, p->type, z_order, z_order));
}

static int64_t iterate(Call *call, const Problem *p, void *workspace)
{
    const Schur *const s = workspace;
    const Matrix h = s->windows.h, z = s->windows.z;
    const bool wants_t = option(p, "job") == 'S';

    upload(call, host_operand(p, "h"), h, operand(p, "h").part);
    if (updates_z(p)) {
        upload(call, host_operand(p, "z"), z, WHOLE);
    } else {
        clear(call, z);
        set_upper_to_identity(call, z);
    }
    await_transfers(call);

    const int exponent = scale_into_range(call, h, s->status);
    run_qr_iteration(call, s, active_range(p), wants_t);
    return_eigenvalues(call, p, s, active_range(p), exponent);
    if (wants_t) {
        scale_by_power(call, h, -exponent);
        download(call, h, host_operand(p, "schur"), WHOLE);
    }
    download(call, z, host_operand(p, "z"), WHOLE);
    return 0;
}

const Driver hseqr_driver = {sizeof(Schur), .carve = carve, iterate};
