/* Least squares by a complete orthogonal factorization. With the rows of R up to its rank, (R11 R12) = (T11
 * 0) Z and X = P Z^H (T11^-1 Q1^H B; 0). That is a QR factorization of their adjoint, with R11's rows and
 * columns reversed. */
#include <math.h>

#include "gpu/blas/blas.h"
#include "gpu/kernels/normalize.h"
#include "gpu/qr/factored_q.h"
#include "gpu/qr/kernels.h"
#include "gpu/qr/qr.h"
#include "gpu/runtime/driver.h"
#include "pivoted_qr.h"

typedef struct {
    PivotedQr pivoted;
    FactoredQ q;
    Qr z;
    Matrix r; /* A as it will be returned, since Q's factors overwrite some of it */
    Matrix b, x, estimates, exponent, rank;
} Workspace;

static void carve(Call *call, const Problem *p, void *workspace)
{
    const int64_t k = min(p->m, p->n);
    const PivotedQr pivoted = carve_pivoted_qr(call, p);

    *(Workspace *)workspace =
        (Workspace){pivoted,
                    carve_factored_q(call, columns(pivoted.panel.a, 0, k), pivoted.pivoting.tau, p->nrhs),
                    carve_qr(call, (QrShape){p->type, p->n, k, k, min(TUNED(qr_leaf), k), max(k, p->nrhs)}),
                    .r = scratch(call, p->type, k, p->n),
                    .b = carve_padded(call, p->type, max(p->m, p->n), p->nrhs),
                    .x = carve_padded(call, p->type, p->n, p->nrhs),
                    .estimates = scratch(call, p->type, k, 2),
                    .exponent = scratch(call, INT32, 1, 1),
                    .rank = scratch(call, INT64, 1, 1)};
}

/* x := Z^H (T11^-1 x; 0). r's first rows become T11 and Z's reflectors. */
static void solve_deficient(Call *call, const Workspace *w, int64_t rank, double unit)
{
    const Matrix r = rows(w->r, 0, rank), r11 = columns(r, 0, rank), top = rows(w->x, 0, rank);
    Qr z = w->z;

    z.a.cols = z.tau.rows = rank;
    const Matrix t = rows(z.a, 0, rank);
    transpose(call, r, z.a, EVERYWHERE, CONJUGATE);
    reverse_rows(call, t);
    reverse_columns(call, z.a);
    qr_factor(call, &z, (HostMatrix){0}, false);

    transpose(call, t, r11, EVERYWHERE, CONJUGATE);
    transpose(call, corner(z.a, rank, 0), corner(r, 0, rank), EVERYWHERE, KEEP);
    reverse_rows(call, r);
    reverse_columns(call, r11);
    rescale(call, r11, unit);

    reverse_rows(call, top);
    solve_triangle(call, LEFT, NON_UNIT_UPPER, ADJOINT, t, top);
    qr_multiply(call, &z, w->x);
    reverse_rows(call, top);
}

static int64_t solve(Call *call, const Problem *p, void *workspace)
{
    Workspace *const w = workspace;
    const HostMatrix host_a = host_operand(p, "a"), host_b = host_operand(p, "b");
    const Matrix a = w->pivoted.panel.a, given = rows(w->b, 0, p->m);
    int64_t rank;

    if (isnan(real_scalar(p, "rcond")))
        fail(call, NOT_FINITE, NULL);
    clear(call, w->b);
    clear_padding(call, w->b);
    upload(call, host_block(host_b, 0, 0, p->m, p->nrhs), given, WHOLE);
    upload_for_pivoted_qr(call, p, &w->pivoted);
    const double a_unit = normalize(call, &a, 1, w->exponent),
                 b_unit = normalize(call, &given, 1, w->exponent);
    factor_with_pivots(call, &w->pivoted);
    estimate_rank(call, a, real_scalar(p, "rcond"), w->estimates, w->rank);
    fetch(call, w->rank, &rank);
    report_found(call, rank);

    clear(call, w->r);
    copy_upper(call, rows(a, 0, w->r.rows), w->r);
    clear_padding(call, a);
    narrow_for_accuracy(call, &w->q, w->q.v.cols);
    form_factors(call, &w->q);
    multiply_by_q(call, &w->q, ADJOINT, given);

    clear(call, w->x);
    clear_padding(call, w->x);
    copy(call, rows(given, 0, rank), rows(w->x, 0, rank));
    if (rank == p->n) {
        solve_triangle(call, LEFT, NON_UNIT_UPPER, PLAIN, w->r, w->x);
        rescale(call, w->r, a_unit);
    } else if (rank > 0) {
        solve_deficient(call, w, rank, a_unit);
    }
    if (rank < p->n)
        rescale(call, corner(w->r, rank, 0), a_unit);
    rescale_by_ratio(call, w->x, b_unit, a_unit);
    rescale(call, corner(w->b, p->n, 0), rank > 0 ? b_unit : 0);
    scatter_rows(call, w->pivoted.pivoting.jpvt, w->x, w->b);

    download(call, w->b, host_b, WHOLE);
    download(call, w->pivoted.pivoting.jpvt, host_operand(p, "jpvt"), WHOLE);
    download(call, w->r, host_block(host_a, 0, 0, w->r.rows, p->n), UPPER);
    download(call, a, host_a, STRICTLY_LOWER);
    return 0;
}

const Driver gelsy_driver = {sizeof(Workspace), .carve = carve, solve};
