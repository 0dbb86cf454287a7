/* gels on one device. For least squares, B is factored along as further columns. */
#include "gels.h"
#include "gpu/runtime/driver.h"

#include "contract/safe_range.h"
#include "gpu/blas/blas.h"
#include "gpu/kernels/normalize.h"
#include "kernels.h"
#include "qr.h"

typedef struct {
    Qr qr;
    Matrix separate_b; /* has no columns for least squares */
    Matrix largest;    /* element of A and of B */
    Matrix info, exponents;
} Workspace;

static void carve(Call *call, const Problem *p, void *workspace)
{
    const int64_t m = max(p->m, p->n), n = min(p->m, p->n), along = system_of(p).least_squares ? p->nrhs : 0;

    *(Workspace *)workspace = (Workspace){
        .qr = carve_qr(call,
                       (QrShape){p->type, m, n + along, n, qr_panel_width(m, n), max(n + along, p->nrhs)}),
        .separate_b = carve_padded(call, p->type, m, p->nrhs - along),
        .largest = scratch(call, REAL64, 2, 1),
        .info = scratch(call, INT64, 1, 1),
        .exponents = scratch(call, INT32, 2, 1),
    };
}

static void find_largest(Call *call, const Workspace *w, Matrix a, Matrix b, double largest[2])
{
    clear(call, w->largest);
    raise_to_largest(call, a, rows(w->largest, 0, 1));
    raise_to_largest(call, b, rows(w->largest, 1, 1));
    fetch(call, w->largest, largest);
}

static int64_t solve(Call *call, const Problem *p, void *workspace)
{
    const System s = system_of(p);
    const bool least_squares = s.least_squares;
    const int64_t m = s.a.rows, n = s.a.cols, given = s.given.rows;
    Workspace *w = workspace;
    double largest[2];
    int64_t info;

    const Matrix a = columns(w->qr.a, 0, n), r = rows(a, 0, n);
    const Matrix b = least_squares ? columns(w->qr.a, n, p->nrhs) : w->separate_b;
    upload(call, s.a, a, WHOLE);
    await(call, upload(call, s.given, rows(b, 0, given), WHOLE));
    clear(call, rows(b, given, m - given));
    clear_padding(call, w->separate_b);

    find_largest(call, w, a, rows(b, 0, given), largest);
    if (largest[0] == 0) {
        clear(call, b);
        download(call, b, s.b, WHOLE);
        return 0;
    }
    const double a_factor = factor_into_range(p->type, largest[0]),
                 b_factor = factor_into_range(p->type, largest[1]);
    rescale(call, a, a_factor);
    rescale(call, b, b_factor);

    /* A minimum norm depends on the small elements of R. */
    if (!least_squares && has_graded_rows(call, a, w->exponents))
        narrow_panels(&w->qr);
    qr_factor(call, &w->qr, s.a, false);
    find_zero_on_diagonal(call, r, w->info);
    fetch(call, w->info, &info);
    if (info > 0) {
        download(call, rows(b, 0, given), s.given, WHOLE);
        return info;
    }

    solve_triangle(call, LEFT, NON_UNIT_UPPER, least_squares ? PLAIN : ADJOINT, r, rows(b, 0, n));
    if (!least_squares)
        qr_multiply(call, &w->qr, b);

    const Matrix x = rows(b, 0, least_squares ? n : m);
    rescale(call, x, a_factor);
    rescale(call, x, 1 / b_factor);
    download(call, b, s.b, WHOLE);
    return 0;
}

const Driver gels_driver = {sizeof(Workspace), .carve = carve, solve};
