#include "one_stage.h"

#include "gpu/blas/blas.h"
#include "gpu/kernels/normalize.h"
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

bool is_graded(Call *call, Matrix a, Matrix work)
{
    enum { MOST_GRADING = 6 };
    return grading_of(call, a, false, work) > MOST_GRADING || grading_of(call, a, true, work) > MOST_GRADING;
}

/* A delayed update costs a graded matrix a digit or two, and LAPACK has none in its last columns. */
static int64_t panel_width(int64_t columns_left, bool graded)
{
    enum { UNDELAYED_COLUMNS = 128 };
    return graded && columns_left <= UNDELAYED_COLUMNS ? 1 : min(TUNED(gebrd_block), PANEL_DEPTH / 2);
}

void run_gebrd(Call *call, const Gebrd *w, bool graded)
{
    const Bidiagonal all = w->results;

    clear(call, w->panel.counters);
    clear(call, all.e);
    clear(call, w->taups);
    for (int64_t j = 0; j < all.d.rows; j += panel_width(all.d.rows - j, graded)) {
        const GeneralPanel panel = general_panel_at(&w->panel, j, panel_width(all.d.rows - j, graded));
        const int64_t b = panel.width;
        const Matrix rest = corner(panel.a, b, b);

        gebrd_panel(call, &panel,
                    (Bidiagonal){corner(all.d, j, 0), corner(all.e, j, 0), corner(all.tauq, j, 0),
                                 corner(all.taup, j, 0)});
        gemm(call, ADJOINT, PLAIN, -1, block(panel.left, 0, b, 2 * b, rest.rows),
             block(panel.right, 0, b, 2 * b, rest.cols), 1, rest);
    }
}
