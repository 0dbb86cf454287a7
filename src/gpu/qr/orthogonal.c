/* Products with a Q that is given by its reflectors, and Q itself as the product with the identity.
 *
 * Every case is a product from the left with the Q of a QR factorization. An LQ factorization's Q is the
 * adjoint of that of A^H, and C Q = (Q^H C^H)^H. A tridiagonal reduction's Q leaves the first row alone, or
 * the last. */
#include "factored_q.h"
#include "gpu/blas/blas.h"
#include "gpu/multi/out_of_core_qr.h"
#include "gpu/runtime/arena.h"
#include "gpu/runtime/drivers.h"
#include "kernels.h"

typedef struct {
    FactoredQ q;
    Matrix c;
    Matrix unit; /* the first column of an identity that is one larger than c */
} Workspace;

/* Takes the memory for n columns of C, and starts to upload the reflectors. */
static Workspace prepare(Call *call, HostMatrix v, HostMatrix tau, int64_t n)
{
    Workspace w;

    do
        w = (Workspace){carve_factored_q(call, carve_padded(call, v.type, v.rows, v.cols),
                                         scratch(call, v.type, v.cols, 1), n),
                        carve_padded(call, v.type, v.rows, n), scratch(call, v.type, n + 1, 1)};
    while (arena_grew(call));
    if (failed(call))
        return w;

    upload(call, tau, w.q.tau, WHOLE);
    upload(call, v, w.q.v, STRICTLY_LOWER);
    clear_padding(call, w.q.v);
    clear_padding(call, w.c);
    return w;
}

static Matrix run_at(const Workspace *w, int64_t j)
{
    return columns(w->c, j, min(w->q.run, w->c.cols - j));
}

static HostMatrix host_run_at(const Workspace *w, HostMatrix c, int64_t j)
{
    return host_block(c, 0, j, c.rows, run_at(w, j).cols);
}

/* c := Q c or Q^H c */
static int64_t multiply(Call *call, HostMatrix v, HostMatrix tau, bool adjoint, HostMatrix c)
{
    Workspace w = prepare(call, v, tau, c.cols);
    const Ticket reflectors = last_transfer(call);
    Ticket arrivals[MOST_RUNS] = {0};

    if (failed(call))
        return 0;
    for (int64_t j = 0; j < c.cols; j += w.q.run)
        arrivals[j / w.q.run] = upload(call, host_run_at(&w, c, j), run_at(&w, j), WHOLE);
    await(call, reflectors);
    narrow_for_accuracy(call, &w.q, v.cols);
    form_factors(call, &w.q);

    for (int64_t j = 0; j < c.cols; j += w.q.run) {
        await(call, arrivals[j / w.q.run]);
        multiply_by_q(call, &w.q, adjoint ? ADJOINT : PLAIN, run_at(&w, j));
        download(call, run_at(&w, j), host_run_at(&w, c, j), WHOLE);
    }
    return 0;
}

/* q := the first columns of Q */
static Workspace generate(Call *call, HostMatrix v, HostMatrix tau, HostMatrix q)
{
    const Workspace w = prepare(call, v, tau, q.cols);

    if (failed(call))
        return w;
    clear(call, w.c);
    set_upper_to_identity(call, rows(w.c, 0, q.cols));
    await_transfers(call);
    form_factors(call, &w.q);

    for (int64_t j = 0; j < q.cols; j += w.q.run) {
        generate_q(call, &w.q, j, run_at(&w, j));
        download(call, run_at(&w, j), host_run_at(&w, q, j), WHOLE);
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

/* Of ormqr and ormlq. */

static HostMatrix reflectors(const Problem *p)
{
    const int64_t m = operand(p).rows;
    const bool lq = p->operation == OPERATION_ormlq;
    return adjoint_if(lq, host_matrix(p->type, p->a, lq ? p->k : m, lq ? m : p->k));
}

static bool applies_adjoint(const Problem *p)
{
    return (p->adjoint != p->right) != (p->operation == OPERATION_ormlq);
}

int64_t drive_ormqr(Call *call, const Problem *p)
{
    return multiply(call, reflectors(p), taus(p), applies_adjoint(p), operand(p));
}

Driver drive_ormlq __attribute__((alias("drive_ormqr")));

int64_t stream_ormqr(Call *call, const Problem *p)
{
    const HostMatrix c = operand(p);
    OutOfCoreQr s = start_streaming(call, p, reflectors(p), false, c.cols);
    FactoredQ *const q = &s.windows.on->q;

    if (failed(call))
        return 0;
    upload(call, taus(p), s.factors.tau, WHOLE);
    scan(call, s.factors.host, STRICTLY_LOWER, false);
    scan(call, c, WHOLE, false);
    const Matrix sample = columns(q->v, 0, min(GRADING_SAMPLE, q->v.cols));
    await(call, reload(call, host_block(s.factors.host, 0, 0, c.rows, sample.cols), sample, STRICTLY_LOWER));
    narrow_for_accuracy(call, q, p->k);
    for (int64_t j = 0; j < c.cols && !failed(call); j += s.slab) {
        const Windows w = with_columns(&s.windows, j, min(s.slab, c.cols - j));

        load_columns(&w, c);
        multiply_by_stored_q(&w, &s.factors, applies_adjoint(p) ? ADJOINT : PLAIN);
        store_columns(&w, c);
    }
    return 0;
}

int64_t drive_ormtr(Call *call, const Problem *p)
{
    const HostMatrix c = operand(p), a = reversed_if(p->upper, host_matrix(p->type, p->a, c.rows, c.rows));
    return multiply(call, host_block(a, 1, 0, p->k, p->k), taus(p), p->adjoint != p->right,
                    host_block(c, 1, 0, p->k, c.cols));
}
