/* Products with a Q that is given by its reflectors, and Q itself as the product with the identity.
 *
 * Every case is a product from the left with the Q of a QR factorization. An LQ factorization's Q is the
 * adjoint of that of A^H, and C Q = (Q^H C^H)^H. A tridiagonal reduction's Q leaves the first row alone, or
 * the last.
 *
 * The columns of C are independent, so they go in runs: one is multiplied while others are on their way. */
#include "arena.h"
#include "blas.h"
#include "drivers.h"
#include "kernels/kernels.h"
#include "reflectors.h"
#include "transfer.h"

enum { MOST_RUNS = 32 };

typedef struct {
    Matrix v, tau, c;
    Matrix gram, t, merging; /* a block for each panel */
    Matrix unit;             /* the first column of an identity that is one larger than c */
    ReflectorWork work;
    int64_t run;
} Workspace;

/* Takes the memory for n columns of C, and starts to upload the reflectors. */
static Workspace prepare(Call *call, HostMatrix v, HostMatrix tau, int64_t n)
{
    const int64_t m = v.rows, k = v.cols, width = max(min(tuning(call)->qr_block, k), 1);
    const int64_t run = max(tuning(call)->multiply_columns, round_up(divide_up(n, MOST_RUNS), width));
    Workspace w;

    do
        w = (Workspace){.v = carve_padded(call, v.type, m, k),
                        .tau = scratch(call, v.type, k, 1),
                        .c = carve_padded(call, v.type, m, n),
                        .gram = scratch(call, v.type, width, k),
                        .t = scratch(call, v.type, width, k),
                        .merging = scratch(call, v.type, width, k),
                        .unit = scratch(call, v.type, n + 1, 1),
                        .work = carve_reflector_work(call, v.type, width, m, max(min(run, n), width)),
                        .run = run};
    while (arena_grew(call));
    if (failed(call))
        return w;

    upload(call, tau, w.tau, WHOLE);
    upload(call, v, w.v, STRICTLY_LOWER);
    clear_padding(call, w.v);
    clear_padding(call, w.c);
    return w;
}

static Matrix panel_at(const Workspace *w, int64_t j)
{
    return block(w->v, j, j, w->v.rows - j, min(w->t.rows, w->v.cols - j));
}

static void form_factors(Call *call, const Workspace *w)
{
    for (int64_t j = 0; j < w->v.cols; j += w->t.rows) {
        const Matrix v = panel_at(w, j);
        set_upper_to_identity(call, rows(v, 0, v.cols));
        inner_products(call, v, v, block(w->gram, 0, j, v.cols, v.cols), &w->work);
    }
    if (w->v.cols > 0)
        merge_factors(call, as_row(w->tau), w->gram, w->t, w->merging);
}

/* Applies the panel at j to the columns of C from first to end. */
static void apply_panel(Call *call, const Workspace *w, Op op, int64_t j, int64_t first, int64_t end)
{
    const Matrix v = panel_at(w, j);
    apply_reflectors(call, op, v, block(w->t, 0, j, v.cols, v.cols),
                     block(w->c, j, first, v.rows, end - first), &w->work);
}

static void download_run(Call *call, const Workspace *w, HostMatrix c, int64_t first, int64_t end)
{
    download(call, columns(w->c, first, end - first), host_block(c, 0, first, c.rows, end - first), WHOLE);
}

/* c := Q c or Q^H c */
static int64_t multiply(Call *call, HostMatrix v, HostMatrix tau, bool adjoint, HostMatrix c)
{
    const Workspace w = prepare(call, v, tau, c.cols);
    const Ticket reflectors = last_transfer(call);
    Ticket arrivals[MOST_RUNS] = {0};

    if (failed(call))
        return 0;
    for (int64_t j = 0; j < c.cols; j += w.run) {
        const int64_t count = min(w.run, c.cols - j);
        arrivals[j / w.run] = upload(call, host_block(c, 0, j, c.rows, count), columns(w.c, j, count), WHOLE);
    }
    await(call, reflectors);
    form_factors(call, &w);

    const int64_t panels = divide_up(v.cols, w.t.rows);
    for (int64_t first = 0; first < c.cols; first += w.run) {
        const int64_t end = min(first + w.run, c.cols);
        await(call, arrivals[first / w.run]);
        for (int64_t i = 0; i < panels; i++)
            apply_panel(call, &w, adjoint ? ADJOINT : PLAIN, (adjoint ? i : panels - 1 - i) * w.t.rows, first,
                        end);
        download_run(call, &w, c, first, end);
    }
    return 0;
}

/* q := the first columns of Q. A panel changes no column of the identity that comes before it. */
static Workspace generate(Call *call, HostMatrix v, HostMatrix tau, HostMatrix q)
{
    const Workspace w = prepare(call, v, tau, q.cols);

    if (failed(call))
        return w;
    clear(call, w.c);
    set_upper_to_identity(call, rows(w.c, 0, q.cols));
    await_transfers(call);
    form_factors(call, &w);

    for (int64_t first = 0; first < q.cols; first += w.run) {
        const int64_t end = min(first + w.run, q.cols);
        for (int64_t j = round_up(min(end, v.cols), w.t.rows) - w.t.rows; j >= 0; j -= w.t.rows)
            apply_panel(call, &w, PLAIN, j, max(first, j), end);
        download_run(call, &w, q, first, end);
    }
    return w;
}

static HostMatrix taus(const Problem *p)
{
    return reversed_if(p->upper, host_vector(p->type, p->tau, p->k));
}

static int64_t generate_from(Call *call, const Problem *p, bool lq)
{
    const HostMatrix q = adjoint_if(lq, host_matrix(p->type, p->a, p->m, p->n));
    generate(call, host_block(q, 0, 0, q.rows, p->k), taus(p), q);
    return 0;
}

int64_t drive_orgqr(Call *call, const Problem *p)
{
    return generate_from(call, p, false);
}

int64_t drive_orglq(Call *call, const Problem *p)
{
    return generate_from(call, p, true);
}

int64_t drive_orgtr(Call *call, const Problem *p)
{
    const HostMatrix a = host_triangle(p);
    const Workspace w =
        generate(call, host_block(a, 1, 0, p->k, p->k), taus(p), host_block(a, 1, 1, p->k, p->k));

    if (failed(call))
        return 0;
    clear(call, w.unit);
    set_upper_to_identity(call, w.unit);
    download(call, w.unit, host_block(a, 0, 0, p->n, 1), WHOLE);
    download(call, corner(w.unit, 1, 0), transposed(host_block(a, 0, 1, 1, p->k)), WHOLE);
    return 0;
}

/* C as it is multiplied from the left. */
static HostMatrix operand(const Problem *p)
{
    return reversed_if(p->upper, adjoint_if(p->right, host_matrix(p->type, p->b, p->m, p->n)));
}

int64_t drive_ormqr(Call *call, const Problem *p)
{
    const HostMatrix c = operand(p);
    return multiply(call, host_matrix(p->type, p->a, c.rows, p->k), taus(p), p->adjoint != p->right, c);
}

int64_t drive_ormlq(Call *call, const Problem *p)
{
    const HostMatrix c = operand(p), v = adjoint_if(true, host_matrix(p->type, p->a, p->k, c.rows));
    return multiply(call, v, taus(p), p->adjoint == p->right, c);
}

int64_t drive_ormtr(Call *call, const Problem *p)
{
    const HostMatrix c = operand(p), a = reversed_if(p->upper, host_matrix(p->type, p->a, c.rows, c.rows));
    return multiply(call, host_block(a, 1, 0, p->k, p->k), taus(p), p->adjoint != p->right,
                    host_block(c, 1, 0, p->k, c.cols));
}
