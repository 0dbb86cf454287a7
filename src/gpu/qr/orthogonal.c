/* Products with a Q that is given by its reflectors, and Q itself as the product with the identity.
 *
 * Every case is a product from the left with the Q of a QR factorization. A tridiagonal reduction's Q leaves
 * the first row alone, or the last, and so does one of a bidiagonal reduction's two. A Hessenberg reduction's
 * changes only the rows after ILO, up to IHI. */
#include "factored_q.h"
#include "gpu/blas/blas.h"
#include "gpu/runtime/driver.h"
#include "kernels.h"
#include "operands.h"

typedef struct {
    HostMatrix v, tau, host_c; /* the last is Q itself if that is formed */
    HostMatrix bordered;       /* Q with the identity's first row and column around it, if it has those */
    FactoredQ q;
    Matrix c;
    Matrix unit; /* the first column of an identity that is one larger than c */
} Workspace;

static void carve(Call *call, const Problem *p, void *workspace)
{
    Workspace *w = workspace;
    const int64_t m = w->v.rows, k = w->v.cols, n = w->host_c.cols;
    const Matrix tau = scratch(call, p->type, k, 1);

    w->q = carve_factored_q(call, carve_padded(call, p->type, m, k), tau, n);
    w->c = carve_padded(call, p->type, m, n);
    w->unit = scratch(call, p->type, n + 1, 1);
}

static Matrix run_at(const Workspace *w, int64_t j)
{
    return run_of(&w->q, w->c, j);
}

static HostMatrix host_run_at(const Workspace *w, int64_t j)
{
    return host_block(w->host_c, 0, j, w->host_c.rows, run_at(w, j).cols);
}

static Ticket upload_reflectors(Call *call, const Workspace *w, Range range)
{
    const int64_t j = range.first, count = range.end - j;

    return upload(call, host_block(w->v, 0, j, w->v.rows, count), columns(w->q.v, j, count),
                  band(j + 1, UNBOUNDED));
}

/* C := Q C or Q^H C */
static int64_t multiply(Call *call, const Problem *p, void *workspace)
{
    Workspace *w = workspace;
    Ticket arrivals[MOST_RUNS + 1] = {0};

    upload(call, w->tau, w->q.tau, WHOLE);
    const Ticket reflectors = upload_reflectors(call, w, (Range){0, w->v.cols});
    clear_padding(call, w->q.v);
    clear_padding(call, w->c);
    for (int64_t j = 0, i = 0; j < w->c.cols; j += run_at(w, j).cols)
        arrivals[i++] = upload(call, host_run_at(w, j), run_at(w, j), WHOLE);
    await(call, reflectors);
    narrow_for_accuracy(call, &w->q, w->v.cols);
    form_factors(call, &w->q);

    for (int64_t j = 0, i = 0; j < w->c.cols; j += run_at(w, j).cols) {
        await_upload(call, arrivals[i++]);
        multiply_by_q(call, &w->q, applies_adjoint(p) ? ADJOINT : PLAIN, run_at(w, j));
        download(call, run_at(w, j), host_run_at(w, j), WHOLE);
    }
    return 0;
}

/* Those that a run of Q needs beyond the earlier runs', in whole panels. */
static Range reflectors_of_run(const Workspace *w, int64_t j)
{
    const int64_t width = w->q.t.rows, k = w->v.cols;
    return (Range){min(round_up(j, width), k), min(round_up(j + run_at(w, j).cols, width), k)};
}

/* C := the first columns of Q. A run needs no later reflectors than its own, and begins when those are there.
 */
static int64_t generate(Call *call, UNUSED const Problem *p, void *workspace)
{
    const Workspace *w = workspace;
    Ticket arrivals[MOST_RUNS + 1] = {0};

    upload(call, w->tau, w->q.tau, WHOLE);
    for (int64_t j = 0, i = 0; j < w->c.cols; j += run_at(w, j).cols)
        arrivals[i++] = upload_reflectors(call, w, reflectors_of_run(w, j));
    clear_padding(call, w->q.v);
    clear_padding(call, w->c);
    clear(call, w->c);
    set_upper_to_identity(call, rows(w->c, 0, w->c.cols));

    for (int64_t j = 0, i = 0; j < w->c.cols; j += run_at(w, j).cols) {
        await_upload(call, arrivals[i++]);
        form_some_factors(call, &w->q, reflectors_of_run(w, j));
        generate_q(call, &w->q, j, run_at(w, j));
        download(call, run_at(w, j), host_run_at(w, j), WHOLE);
    }
    return 0;
}

static int64_t generate_bordered(Call *call, const Problem *p, void *workspace)
{
    const Workspace *w = workspace;
    const HostMatrix a = w->bordered;

    generate(call, p, workspace);
    if (a.rows == 0)
        return 0;
    clear(call, w->unit);
    set_upper_to_identity(call, w->unit);
    download(call, w->unit, host_block(a, 0, 0, a.rows, 1), WHOLE);
    download(call, corner(w->unit, 1, 0), transposed(host_block(a, 0, 1, 1, a.cols - 1)), WHOLE);
    return 0;
}

static bool plan_with(const Problem *p, HostMatrix v, HostMatrix c, Workspace *w)
{
    *w = (Workspace){v, reversed_if(is_upper(p), host_operand(p, "tau")), .host_c = c};
    return true;
}

static bool plan_bordered(const Problem *p, HostMatrix a, Workspace *w)
{
    const int64_t k = a.rows - 1;

    plan_with(p, host_block(a, 1, 0, k, k), host_block(a, 1, 1, k, k), w);
    w->bordered = a;
    return true;
}

static bool plan_orgqr(UNUSED Call *call, const Problem *p, void *workspace)
{
    const HostMatrix q = by_columns(p, "a");
    return plan_with(p, host_block(q, 0, 0, q.rows, p->k), q, workspace);
}

static bool plan_ormqr(UNUSED Call *call, const Problem *p, void *workspace)
{
    return plan_with(p, by_columns(p, "a"), from_the_left(p, "c"), workspace);
}

static bool plan_orgtr(UNUSED Call *call, const Problem *p, void *workspace)
{
    return plan_bordered(p, host_triangle(p), workspace);
}

static bool plan_orgbr(Call *call, const Problem *p, void *workspace)
{
    return option(p, "skipped") ? plan_bordered(p, by_columns(p, "a"), workspace)
                                : plan_orgqr(call, p, workspace);
}

static bool plan_ormbr(UNUSED Call *call, const Problem *p, void *workspace)
{
    const HostMatrix a = adjoint_if(option(p, "vect") == 'P', host_operand(p, "a")),
                     c = from_the_left(p, "c");
    const int64_t top = option(p, "skipped"), m = c.rows - top;

    return plan_with(p, host_block(a, top, 0, m, operand(p, "tau").rows), host_block(c, top, 0, m, c.cols),
                     workspace);
}

static bool plan_ormtr(UNUSED Call *call, const Problem *p, void *workspace)
{
    const HostMatrix c = reversed_if(is_upper(p), from_the_left(p, "c"));
    return plan_with(p, host_block(host_triangle(p), 1, 0, p->k, p->k), host_block(c, 1, 0, p->k, c.cols),
                     workspace);
}

static bool plan_ormhr(UNUSED Call *call, const Problem *p, void *workspace)
{
    const HostMatrix c = from_the_left(p, "c");
    const int64_t top = option(p, "ilo"), k = option(p, "ihi") - top;

    *(Workspace *)workspace = (Workspace){host_block(host_operand(p, "a"), top, top - 1, k, k),
                                          host_block(host_operand(p, "tau"), top - 1, 0, k, 1),
                                          .host_c = host_block(c, top, 0, k, c.cols)};
    return true;
}

const Driver orgqr_driver = {sizeof(Workspace), plan_orgqr, carve, .run = generate};
const Driver orgtr_driver = {sizeof(Workspace), plan_orgtr, carve, .run = generate_bordered};
const Driver ormqr_driver = {sizeof(Workspace), plan_ormqr, carve, .run = multiply};
const Driver ormtr_driver = {sizeof(Workspace), plan_ormtr, carve, .run = multiply};
const Driver orgbr_driver = {sizeof(Workspace), plan_orgbr, carve, .run = generate_bordered};
const Driver ormbr_driver = {sizeof(Workspace), plan_ormbr, carve, .run = multiply};
const Driver ormhr_driver = {sizeof(Workspace), plan_ormhr, carve, .run = multiply};
