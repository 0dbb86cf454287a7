/* Least squares by the singular values, for gelsd and gelss. At full rank, any QR factors of A or A^H give
 * the solution as in gels. Otherwise X = V S^-1 U^H B, with the vectors up to the rank. */
#include <float.h>
#include <math.h>

#include "contract/safe_range.h"
#include "contract/singular.h"
#include "decomposition.h"
#include "drivers.h"
#include "gpu/blas/blas.h"
#include "gpu/kernels/normalize.h"
#include "kernels.h"

typedef struct {
    Decomposition svd;
    Matrix b, coordinates, counts;
} Workspace;

static bool is_wide(const Problem *p)
{
    return p->m < p->n;
}

static void carve(Call *call, const Problem *p, void *workspace)
{
    Workspace *const w = workspace;

    carve_decomposition(call, p, &w->svd);
    w->b = carve_padded(call, p->type, max(p->m, p->n), p->nrhs);
    w->coordinates = scratch(call, p->type, min(p->m, p->n), p->nrhs);
    w->counts = scratch(call, INT64, 2, 1);
}

static bool plan_shape(Call *call, const Problem *p, Workspace *w, bool qr_first)
{
    const int64_t n = min(p->m, p->n);
    const bool b_follows_a = qr_first && !is_wide(p);

    if (isnan(real_scalar(p, "rcond")))
        fail(call, NOT_FINITE, NULL);
    w->svd.shape = (SvdShape){adjoint_if(is_wide(p), host_operand(p, "a")),
                              {n, n},
                              b_follows_a ? p->nrhs : 0,
                              .qr_first = qr_first,
                              .of_adjoint = is_wide(p) && option(p, "qr"),
                              .left_leads = is_wide(p),
                              .leaves_q_out = b_follows_a,
                              .height = max(p->m, p->n)};
    return !failed(call);
}

/* A graded matrix that is nearly square keeps more digits if it is reduced as it is. */
static bool plan(Call *call, const Problem *p, void *workspace)
{
    return plan_shape(call, p, workspace, option(p, "qr"));
}

static bool plan_band(Call *call, const Problem *p, void *workspace)
{
    return plan_shape(call, p, workspace, true) &&
           plan_two_stages(call, &((Workspace *)workspace)->svd.shape);
}

static bool plan_blocks(Call *call, const Problem *p, void *workspace)
{
    return plan(call, p, workspace) && plan_row_blocks(call, p, carve, workspace);
}

typedef struct {
    int64_t rank;
    int64_t clear; /* of rounding errors, so R has no zero on its diagonal if all are */
} Counts;

/* Each routine has its own rule for RCOND. gelss also drops what is below the least normal number, once A is
 * in its safe range. */
static Counts count_values(Call *call, const Problem *p, const Workspace *w, Matrix s, double unit)
{
    const bool is_single = s.type == REAL32, is_gelss = option(p, "in_a");
    const double epsilon = is_single ? FLT_EPSILON : DBL_EPSILON, rcond = real_scalar(p, "rcond");
    const double ratio = is_gelss                   ? rcond < 0 ? epsilon : rcond
                         : rcond <= 0 || rcond >= 1 ? epsilon / 2
                                                    : rcond;
    const double least =
        is_gelss ? (is_single ? FLT_MIN : DBL_MIN) / (unit * factor_into_range(s.type, unit)) : 0;
    Counts counts;

    count_above(call, s, ratio, least, rows(w->counts, 0, 1));
    count_above(call, s, 4 * epsilon * sqrt((double)s.rows), 0, rows(w->counts, 1, 1));
    fetch(call, w->counts, &counts);
    return counts;
}

static void solve_with_r(Call *call, const Problem *p, const Workspace *w)
{
    const int64_t n = min(p->m, p->n);

    solve_triangle(call, LEFT, NON_UNIT_UPPER, is_wide(p) ? ADJOINT : PLAIN, block(w->svd.qr.a, 0, 0, n, n),
                   rows(w->b, 0, n));
    if (is_wide(p))
        qr_multiply(call, &w->svd.qr, w->b);
}

static void solve_with_vectors(Call *call, const Workspace *w, Side of_x, Matrix s)
{
    const Matrix from = columns(w->svd.z[!of_x], 0, s.rows), to = columns(w->svd.z[of_x], 0, s.rows);
    const Matrix coordinates = rows(w->coordinates, 0, s.rows);

    if (is_empty(s)) {
        clear(call, rows(w->b, 0, to.rows));
        return;
    }
    gemm(call, ADJOINT, PLAIN, 1, from, rows(w->b, 0, from.rows), 0, coordinates);
    divide_rows(call, coordinates, s);
    /* The rows below the solution must have the residual's norm. */
    if (from.rows > to.rows)
        multiply_by_q(call, &w->svd.core.q[LEFT].first, ADJOINT, w->b);
    gemm(call, PLAIN, PLAIN, 1, to, coordinates, 0, rows(w->b, 0, to.rows));
}

static int64_t solve(Call *call, const Problem *p, void *workspace)
{
    const Workspace *const w = workspace;
    const Decomposition *const svd = &w->svd;
    const HostMatrix host_b = host_operand(p, "b");
    const Matrix given = rows(w->b, 0, p->m);
    const Side of_x = is_wide(p) ? LEFT : RIGHT;
    HostMatrix hosts[2] = {0};
    int64_t counts[2];
    double unit;

    clear(call, corner(w->b, p->m, 0));
    clear_padding(call, w->b);
    await(call, upload(call, host_block(host_b, 0, 0, p->m, p->nrhs), given, WHOLE));
    const double b_unit = normalize(call, &given, 1, rows(svd->exponents, 0, 1));
    if (!load_and_reduce(call, svd, w->b, &unit))
        return DECLINED;

    const Range all = select_singular_values(call, &svd->values, p, 1);
    const Matrix s = find_singular_values(call, &svd->values, p, all, 1);
    const Counts found = count_values(call, p, w, s, unit);
    const bool is_full = svd->shape.qr_first && min(found.rank, found.clear) == s.rows;

    hosts[of_x] = singular_vectors(p, true);
    counts[!of_x] = is_full ? 0 : found.rank;
    counts[of_x] = max(counts[!of_x], hosts[of_x].cols);
    if (is_full)
        solve_with_r(call, p, w);
    if (counts[of_x] > 0)
        find_vectors(call, svd, all, counts, hosts);
    if (!is_full)
        solve_with_vectors(call, w, of_x, rows(s, 0, found.rank));

    rescale_by_ratio(call, rows(w->b, 0, p->n), b_unit, unit);
    rescale(call, corner(w->b, p->n, 0), found.clear > 0 ? b_unit : 0);
    rescale(call, s, unit);
    download(call, w->b, host_b, WHOLE);
    download(call, s, host_operand(p, "s"), WHOLE);
    report_found(call, found.rank);
    return 0;
}

static const Driver one_stage = {sizeof(Workspace), plan, carve, .run = solve};
const Driver gelsd_driver = {sizeof(Workspace), plan_band, carve, solve, &one_stage, .next_needs_less = true};
const Driver out_of_core_gelsd = {sizeof(Workspace), plan_blocks, carve, .run = solve};
