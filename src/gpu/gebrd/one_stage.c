#include "one_stage.h"

#include "gpu/blas/blas.h"
#include "gpu/qr/reflectors.h"
#include "gpu/runtime/arena.h"

Gebrd carve_gebrd(Call *call, Type type, int64_t m, int64_t n)
{
    const Matrix a = carve_padded(call, type, m, n), taups = scratch(call, type, 1 + n, 1);

    return (Gebrd){carve_general_panel(call, a),
                   {scratch(call, real_type(type), n, 1), scratch(call, real_type(type), n, 1),
                    scratch(call, type, n, 1), corner(taups, 1, 0)},
                   taups};
}

void run_gebrd(Call *call, const Gebrd *w, bool graded)
{
    const Bidiagonal all = w->results;

    clear(call, w->panel.counters);
    clear(call, all.e);
    clear(call, w->taups);
    for (int64_t j = 0, b; j < all.d.rows; j += b) {
        b = general_panel_width(all.d.rows - j, min(TUNED(gebrd_block), PANEL_DEPTH / 2), graded);
        const GeneralPanel panel = general_panel_at(&w->panel, j, b);
        const Matrix rest = corner(panel.a, b, b);

        gebrd_panel(call, &panel,
                    (Bidiagonal){corner(all.d, j, 0), corner(all.e, j, 0), corner(all.tauq, j, 0),
                                 corner(all.taup, j, 0)});
        gemm(call, ADJOINT, PLAIN, -1, block(panel.left, 0, b, 2 * b, rest.rows),
             block(panel.right, 0, b, 2 * b, rest.cols), 1, rest);
    }
}
