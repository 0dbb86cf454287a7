/* Reduction to tridiagonal form, A = Q T Q^H. The upper case is the lower one with rows and columns reversed.
 */
#include "arena.h"
#include "blas.h"
#include "drivers.h"
#include "kernels/kernels.h"
#include "transfer.h"

typedef struct {
    int64_t width, in_panels; /* columns */
    Matrix padded, d, e, tau;
    Matrix vwv, work, counters; /* of the panels; each has a column of counters */
    Matrix words;               /* of the tail */
} Workspace;

static Workspace carve(Call *call, const Problem *p, int64_t width, int64_t in_panels, int64_t in_tail)
{
    const int64_t n = p->n, padded = in_panels > 0 ? n + SYTRD_PADDING : n;
    return (Workspace){
        .width = width,
        .in_panels = in_panels,
        .padded = scratch(call, p->type, padded, padded),
        .d = scratch(call, real_type(p->type), n, 1),
        .e = scratch(call, real_type(p->type), n - 1, 1),
        .tau = scratch(call, p->type, n - 1, 1),
        .vwv = scratch(call, p->type, n, 3 * width),
        .work = scratch(call, p->type, sytrd_panel_work(call, p->type, n, width), 1),
        .counters = scratch(call, INT32, sytrd_panel_counters(width), divide_up(in_panels, width)),
        .words = scratch(call, p->type, sytrd_tail_work(in_tail), 1),
    };
}

/* The columns that whole panels must reduce to leave no more than the tail can take. */
static int64_t columns_before_tail(Call *call, const Problem *p, int64_t width)
{
    return round_up(max(p->n - sytrd_tail_order(call, p->type), 0), width);
}

/* Takes the memory and uploads A. */
static Workspace prepare(Call *call, const Problem *p, bool with_tail)
{
    const int64_t n = p->n, width = sytrd_panel_width(call, p->type, n);
    Workspace w = {0};

    if (width == 0) {
        fail(call, NO_MEMORY, NULL);
        return w;
    }
    const int64_t in_panels = with_tail ? columns_before_tail(call, p, width) : min(p->nb, n - 1);
    do
        w = carve(call, p, width, in_panels, with_tail ? n - in_panels : 0);
    while (arena_grew(call));
    if (failed(call))
        return w;

    const Ticket arrival = upload(call, host_triangle(p), block(w.padded, 0, 0, n, n), triangle_part(p));
    clear(call, corner(w.padded, n, 0));
    clear(call, corner(w.padded, 0, n));
    clear(call, w.counters);
    mark_unwritten(call, w.words);
    await(call, arrival);
    return w;
}

/* What is left from column j on. */
static Tridiagonal remainder_from(const Workspace *w, int64_t j)
{
    const int64_t m = w->d.rows - j;
    return (Tridiagonal){block(w->padded, j, j, m, m), corner(w->d, j, 0), corner(w->e, j, 0),
                         corner(w->tau, j, 0)};
}

/* Reduces the panel at column j, and returns its [V W V]. */
static Matrix reduce_panel(Call *call, const Workspace *w, int64_t j)
{
    const Tridiagonal rest = remainder_from(w, j);
    const Matrix vwv = block(w->vwv, 0, 0, rest.a.rows, 3 * min(w->width, w->in_panels - j));

    sytrd_panel(call, &rest, vwv, w->work, columns(w->counters, j / w->width, 1));
    return vwv;
}

/* A := A - [V W] [W V]^H */
static void update_rest(Call *call, const Workspace *w, int64_t j, Matrix vwv)
{
    const int64_t b = vwv.cols / 3;
    const Matrix below = corner(vwv, b, 0);
    update_lower(call, columns(below, 0, 2 * b), ADJOINT, columns(below, b, 2 * b),
                 remainder_from(w, j + b).a);
}

/* The first elements of a vector that has n in all. */
static void download_vector(Call *call, const Problem *p, Matrix from, int64_t count, void *to)
{
    const HostMatrix whole = reversed_if(p->upper, host_vector(from.type, to, from.rows));
    download(call, rows(from, 0, count), host_block(whole, 0, 0, count, 1), WHOLE);
}

int64_t drive_sytrd(Call *call, const Problem *p)
{
    const HostMatrix a = host_triangle(p);
    const Workspace w = prepare(call, p, true);
    const int64_t n = p->n;

    if (failed(call))
        return 0;
    for (int64_t j = 0; j < w.in_panels; j += w.width) {
        const Matrix vwv = reduce_panel(call, &w, j);
        download(call, block(w.padded, j, j, n - j, w.width), host_block(a, j, j, n - j, w.width),
                 triangle_part(p));
        update_rest(call, &w, j, vwv);
    }
    const Tridiagonal tail = remainder_from(&w, w.in_panels);
    sytrd_tail(call, &tail, w.words);
    download(call, tail.a, host_block(a, w.in_panels, w.in_panels, tail.a.rows, tail.a.rows),
             triangle_part(p));
    download_vector(call, p, w.d, n, p->d);
    download_vector(call, p, w.e, n - 1, p->e);
    download_vector(call, p, w.tau, n - 1, p->tau);
    return 0;
}

/* The caller's panel may be several of ours. Between them the device's copy of A is updated, which gives the
 * same W, and the caller's is not. */
int64_t drive_latrd(Call *call, const Problem *p)
{
    const HostMatrix a = host_triangle(p),
                     host_w = reversed_if(p->upper, host_matrix(p->type, p->b, p->n, p->nb));
    const Workspace w = prepare(call, p, false);
    const int64_t n = p->n;

    if (failed(call))
        return 0;
    for (int64_t j = 0; j < w.in_panels; j += w.width) {
        const Matrix vwv = reduce_panel(call, &w, j);
        const int64_t b = vwv.cols / 3;

        download(call, columns(vwv, 0, b), host_block(a, j, j, n - j, b), STRICTLY_LOWER);
        download(call, columns(vwv, b, b), host_block(host_w, j, j, n - j, b), STRICTLY_LOWER);
        download(call, block(w.padded, j, j, b, b), host_block(a, j, j, b, b), REAL_DIAGONAL);
        if (j + b < p->nb)
            update_rest(call, &w, j, vwv);
        await_transfers(call); /* the next panel overwrites vwv */
    }
    if (p->nb == n)
        download(call, remainder_from(&w, n - 1).a, host_block(a, n - 1, n - 1, 1, 1), REAL_DIAGONAL);
    download_vector(call, p, w.e, w.in_panels, p->e);
    download_vector(call, p, w.tau, w.in_panels, p->tau);
    return 0;
}
