/* R's dqrdc2 and dqrls. A factorization without pivots shows the aliased columns. If there are any, A is
 * factored again with those last. */
#include "gpu/blas/blas.h"
#include "gpu/qr/factored_q.h"
#include "gpu/qr/qr.h"
#include "gpu/runtime/driver.h"
#include "kernels.h"

typedef struct {
    Qr qr;
    LinpackFactors factors;
    Aliasing aliasing;
    Matrix jpvt, ipiv, count;
    FactoredQ q;
    Matrix qty, rsd, b;
} Workspace;

static void carve(Call *call, const Problem *p, void *workspace)
{
    const int64_t m = p->m, n = p->n, k = min(m, n);
    const Type integers = operand(p, "jpvt").type;
    Workspace *const w = workspace;

    if (n > INT32_MAX / 2)
        refuse_for_size(call);
    w->qr = carve_qr(call, (QrShape){REAL64, m, n, k, qr_panel_width(m, k), n});
    w->factors =
        (LinpackFactors){w->qr.a, w->qr.tau, scratch(call, REAL64, k, n), scratch(call, REAL64, n, 1)};
    w->aliasing =
        (Aliasing){w->factors.r, .lengths = scratch(call, REAL64, n, 1), scratch(call, INT32, n + 1, 1)};
    memcpy(&w->aliasing.tol, scalar(p, "tol").bytes, sizeof(double));
    w->jpvt = scratch(call, integers, n, 1);
    w->ipiv = scratch(call, integers, n, 1);
    w->count = scratch(call, INT32, 1, 1);
    if (p->nrhs == 0)
        return;
    w->q = carve_factored_q(call, columns(w->qr.a, 0, k), rows(w->factors.qraux, 0, k), p->nrhs);
    w->qty = carve_padded(call, REAL64, m, p->nrhs);
    w->rsd = carve_padded(call, REAL64, m, p->nrhs);
    w->b = scratch(call, REAL64, n, p->nrhs);
}

static void factor(Call *call, const Workspace *w)
{
    make_zeros_positive(call, rows(w->qr.a, 0, w->qr.tau.rows));
    qr_factor(call, &w->qr, (HostMatrix){0}, false);
    take_linpack_triangle(call, &w->factors);
}

static int64_t fetch_count(Call *call, Matrix count)
{
    int32_t value;

    fetch(call, count, &value);
    return value;
}

/* Returns the rank. */
static int64_t factor_with_aliased_last(Call *call, const Problem *p, const Workspace *w)
{
    factor(call, w);
    clear(call, w->count);
    measure_columns(call, &w->aliasing, w->count);

    const int64_t undecided = fetch_count(call, w->count);
    if (undecided == 0)
        return min(p->m, p->n);
    const Ticket again = upload(call, host_operand(p, "a"), w->qr.a, WHOLE);
    find_aliased_columns(call, &w->aliasing, p->n - undecided);
    put_aliased_columns_last(call, &w->aliasing, w->jpvt, w->ipiv);
    await(call, again);
    interchange_columns(call, (Interchanges){w->ipiv, 0, p->n, false}, w->qr.a);
    factor(call, w);
    return min(p->m, fetch_count(call, rows(w->aliasing.kept, p->n, 1)));
}

/* R b = Q^T y. With tol = 0, R may be singular, and LINPACK's substitution then stops at the last zero. */
static void substitute(Call *call, const Workspace *w, Matrix r)
{
    const Matrix b = rows(w->b, 0, r.rows);

    clear(call, w->count);
    find_last_zero(call, r, w->count);
    clear(call, w->b);
    copy(call, rows(w->qty, 0, r.rows), b);

    const int64_t stop = fetch_count(call, w->count), solved = r.rows - stop;
    solve_triangle(call, LEFT, NON_UNIT_UPPER, PLAIN, corner(r, stop, stop), corner(b, stop, 0));
    gemm(call, PLAIN, PLAIN, -1, block(r, 0, stop, stop, solved), corner(b, stop, 0), 1, rows(b, 0, stop));
}

/* With the reflectors of the columns that are kept. */
static void solve_least_squares(Call *call, const Workspace *w, int64_t rank)
{
    FactoredQ q = w->q;

    q.v.cols = q.tau.rows = min(rank, q.v.rows - 1);
    clear_padding(call, w->qty);
    clear_padding(call, w->rsd);
    narrow_for_accuracy(call, &q, q.v.cols);
    form_factors(call, &q);
    multiply_by_q(call, &q, ADJOINT, w->qty);
    substitute(call, w, block(w->factors.r, 0, 0, rank, rank));

    /* rsd = Q (0; the rest of Q^T y) */
    copy(call, w->qty, w->rsd);
    clear(call, rows(w->rsd, 0, rank));
    multiply_by_q(call, &q, PLAIN, w->rsd);
}

static int64_t decompose(Call *call, const Problem *p, void *workspace)
{
    const Workspace *const w = workspace;

    upload(call, host_operand(p, "jpvt"), w->jpvt, WHOLE);
    upload(call, host_operand(p, "y"), w->qty, WHOLE);
    await(call, upload(call, host_operand(p, "a"), w->qr.a, WHOLE));

    const int64_t rank = factor_with_aliased_last(call, p, w);
    if (p->nrhs > 0)
        solve_least_squares(call, w, rank);
    store_linpack_factors(call, &w->factors);
    report_found(call, rank);

    download(call, w->qr.a, host_operand(p, "a"), WHOLE);
    download(call, w->factors.qraux, host_operand(p, "qraux"), WHOLE);
    download(call, w->jpvt, host_operand(p, "jpvt"), WHOLE);
    download(call, w->b, host_operand(p, "b"), WHOLE);
    download(call, w->qty, host_operand(p, "qty"), WHOLE);
    download(call, w->rsd, host_operand(p, "rsd"), WHOLE);
    return 0;
}

const Driver qrdc2_driver = {sizeof(Workspace), .carve = carve, decompose};
