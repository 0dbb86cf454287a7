/* Bunch-Kaufman factorization, A = L D L^H, or L D L^T for a complex symmetric A. The upper case is the lower
 * one with rows and columns reversed.
 */
#include "sytrf.h"
#include "gpu/runtime/driver.h"

#include "contract/pivots.h"
#include "gpu/blas/blas.h"

/* Updates begin on a multiple of this, where gemm is fastest. The finished columns that they reach get zero.
 */
enum { ALIGNMENT = 16 };

static int64_t aligned(int64_t column)
{
    return max(column, 0) / ALIGNMENT * ALIGNMENT;
}

SytrfPanel carve_sytrf(Call *call, const Problem *p)
{
    const int64_t width = sytrf_panel_width(call, p->type, p->n);

    if (width < 2)
        refuse_for_size(call);
    return (SytrfPanel){
        .a = scratch(call, p->type, p->n, p->n),
        .ipiv = scratch(call, host_pivots(p).type, p->n, 1),
        .info = scratch(call, INT64, 1, 1),
        .reversed = is_upper(p),
        .hermitian = p->hermitian,
        .start = scratch(call, INT32, p->n + 1, 1),
        .l = scratch(call, p->type, p->n, width),
        .w = scratch(call, p->type, p->n, width),
        .factors = scratch(call, p->type, p->n, width),
        .updated = scratch(call, p->type, p->n, SYTRF_SLOTS * width),
        .messages = scratch(call, INT64, INTEGERS_PER_MESSAGE * sytrf_panel_messages(), 1),
        .positions = scratch(call, INT32, p->n, 1),
        .sources = scratch(call, INT32, width, 1),
    };
}

/* A panel stops at a column that the host knows, or one later after a pivot of order 2. With zeros in place
 * of a missing column the update has one shape, so the host never waits for a pivot. */
static void factor(Call *call, SytrfPanel panel, HostMatrix result, Part part)
{
    const int64_t n = panel.a.rows, step = panel.l.cols - 1;
    int64_t sent = 0;

    for (int64_t j = 0; j < n; j += step) {
        panel.top = aligned(j);
        panel.stop = min(j + step, n);
        mark_unwritten(call, corner(panel.updated, panel.top, 0));
        mark_unwritten(call, panel.messages);
        sytrf_panel(call, &panel);
        sytrf_place(call, &panel);
        panel.start = corner(panel.start, 1, 0);

        /* Later interchanges leave finished columns alone, so these can go. */
        const int64_t rest = panel.stop == n ? n : aligned(panel.stop);
        download(call, block(panel.a, sent, sent, n - sent, rest - sent),
                 host_block(result, sent, sent, n - sent, rest - sent), part);
        sent = rest;

        /* A := A - L W^H */
        update_lower(call, corner(panel.l, rest, 0), panel.hermitian ? ADJOINT : TRANSPOSE,
                     corner(panel.w, rest, 0), corner(panel.a, rest, rest));
    }
}

int64_t sytrf_factor(Call *call, const Problem *p, SytrfPanel panel)
{
    const Ticket arrival = upload(call, host_triangle(p), panel.a, triangle_part(p));
    int64_t info;

    clear(call, panel.info);
    clear(call, panel.start);
    await(call, arrival);
    factor(call, panel, host_triangle(p), triangle_part(p));
    download(call, panel.ipiv, host_pivots(p), WHOLE);
    await_transfers(call);
    fetch(call, panel.info, &info);
    return info;
}

static void carve(Call *call, const Problem *p, void *panel)
{
    *(SytrfPanel *)panel = carve_sytrf(call, p);
}

static int64_t run(Call *call, const Problem *p, void *panel)
{
    return sytrf_factor(call, p, *(const SytrfPanel *)panel);
}

const Driver sytrf_driver = {sizeof(SytrfPanel), .carve = carve, run};
