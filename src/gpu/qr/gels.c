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
    Matrix largest, info, exponents;
} Workspace;

static void carve(Call *call, const Problem *p, void *workspace)
{
    const int64_t m = max(p->m, p->n), n = min(p->m, p->n), along = system_of(p).least_squares ? p->nrhs : 0;

    *(Workspace *)workspace = (Workspace){
        .qr = carve_qr(
            call, (QrShape){p->type, m, n + along, n, qr_overlapping_width(m, n), max(n + along, p->nrhs)}),
        .separate_b = carve_padded(call, p->type, m, p->nrhs - along),
        .largest = scratch(call, REAL64, 1, 1),
        .info = scratch(call, INT64, 1, 1),
        .exponents = scratch(call, INT32, 2, 1),
    };
}

static void note_largest(Call *call, Matrix run, void *workspace)
{
    raise_to_largest(call, run, ((const Workspace *)workspace)->largest);
}

static double fetch_largest(Call *call, const Workspace *w)
{
    double largest;

    fetch(call, w->largest, &largest);
    return largest;
}

static double largest_in(Call *call, const Workspace *w, Matrix a)
{
    clear(call, w->largest);
    raise_to_largest(call, a, w->largest);
    return fetch_largest(call, w);
}

static bool needs_no_scaling(Call *call, void *workspace)
{
    const Workspace *const w = workspace;
    const double largest = fetch_largest(call, w);

    return largest > 0 && factor_into_range(w->qr.a.type, largest) == 1;
}

static bool factor_if_in_range(Call *call, const System *s, Workspace *w)
{
    clear(call, w->largest);
    return qr_factor_inspected(call, &w->qr, s->a, s->a, &(Inspector){note_largest, needs_no_scaling, w});
}

/* Returns the factor by which it has scaled B. */
static double upload_b(Call *call, const System *s, const Workspace *w, Matrix b)
{
    const Matrix given = rows(b, 0, s->given.rows);

    await(call, upload(call, s->given, given, WHOLE));
    clear(call, corner(b, given.rows, 0));
    clear_padding(call, w->separate_b);

    const double factor = factor_into_range(b.type, largest_in(call, w, given));
    rescale(call, b, factor);
    return factor;
}

/* Returns the factor by which it has scaled A, or 0 for a matrix of zeros. */
static double scale_and_factor(Call *call, const System *s, Workspace *w, Matrix a)
{
    await(call, upload(call, s->a, a, WHOLE));

    const double largest = largest_in(call, w, a), factor = factor_into_range(a.type, largest);
    if (largest == 0)
        return 0;
    rescale(call, a, factor);

    /* A minimum norm depends on the small elements of R. */
    if (!s->least_squares && has_graded_rows(call, a, w->exponents))
        narrow_panels(&w->qr);
    qr_factor(call, &w->qr, s->a, false);
    return factor;
}

static int64_t solve(Call *call, const Problem *p, void *workspace)
{
    const System s = system_of(p);
    const bool least_squares = s.least_squares;
    const int64_t m = s.a.rows, n = s.a.cols, given = s.given.rows;
    Workspace *w = workspace;
    int64_t info;

    const Matrix a = columns(w->qr.a, 0, n), r = rows(a, 0, n);
    const Matrix b = least_squares ? columns(w->qr.a, n, p->nrhs) : w->separate_b;
    const double b_factor = upload_b(call, &s, w, b);

    /* B is multiplied only once all of A has arrived. */
    const bool is_factored = least_squares && factor_if_in_range(call, &s, w);
    const double a_factor = is_factored ? 1 : scale_and_factor(call, &s, w, a);
    if (a_factor == 0) {
        clear(call, b);
        download(call, b, s.b, WHOLE);
        return 0;
    }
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
