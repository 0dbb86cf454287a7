#include "pivoted_qr.h"

#include "gpu/blas/blas.h"
#include "gpu/qr/reflectors.h"
#include "gpu/runtime/driver.h"

PivotedQr carve_pivoted_qr(Call *call, const Problem *p)
{
    const Type integers = operand(p, "jpvt").type;
    const Matrix a = carve_padded(call, p->type, p->m, p->n), norms = scratch(call, REAL64, 2 * p->n, 1);

    return (PivotedQr){carve_general_panel(call, a),
                       {.tau = scratch(call, p->type, min(p->m, p->n), 1),
                        .jpvt = scratch(call, integers, p->n, 1),
                        .norms = {REAL64, 2, p->n, 2, norms.data},
                        .candidates = scratch(call, INT64, 2 * TUNED(multiprocessors), 1)},
                       scratch(call, integers, p->n, 1),
                       scratch(call, INT64, 1, 1)};
}

void upload_for_pivoted_qr(Call *call, const Problem *p, const PivotedQr *w)
{
    upload(call, host_operand(p, "jpvt"), w->pivoting.jpvt, WHOLE);
    await(call, upload(call, host_operand(p, "a"), w->panel.a, WHOLE));
}

void factor_with_pivots(Call *call, const PivotedQr *w)
{
    const Pivoting all = w->pivoting;
    const int64_t width = min(TUNED(geqp3_block), PANEL_DEPTH);
    int64_t fixed;

    clear(call, w->panel.counters);
    mark_unwritten(call, all.norms);
    put_fixed_columns_first(call, all.jpvt, w->ipiv, w->count);
    fetch(call, w->count, &fixed);
    interchange_columns(call, (Interchanges){w->ipiv, 0, fixed, false}, w->panel.a);

    for (int64_t j = 0; j < all.tau.rows; j += width) {
        const GeneralPanel panel = general_panel_at(&w->panel, j, width);
        const int64_t b = panel.width;
        const Matrix rest = corner(panel.a, b, b);

        geqp3_panel(call, &panel,
                    &(Pivoting){corner(all.tau, j, 0), corner(all.jpvt, j, 0), corner(all.norms, 0, j),
                                all.candidates, j, fixed - j});
        gemm(call, ADJOINT, PLAIN, -1, block(panel.left, 0, b, b, rest.rows),
             block(panel.right, 0, b, b, rest.cols), 1, rest);
    }
}
