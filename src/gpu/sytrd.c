/* Reduction to tridiagonal form, A = Q T Q^H. The upper case is the lower one with rows and columns reversed.
 */
#include "arena.h"
#include "blas.h"
#include "drivers.h"
#include "kernels/kernels.h"
#include "transfer.h"

typedef struct {
    Matrix padded, d, e, tau;
    Matrix vwv, work, counters; /* of the panels; each has a column of counters */
    Matrix words;               /* of the tail */
} Workspace;

static Workspace carve(Call *call, Type type, int64_t n, int64_t width, int64_t panels)
{
    const int64_t padded = panels > 0 ? n + SYTRD_PADDING : n;
    return (Workspace){
        .padded = scratch(call, type, padded, padded),
        .d = scratch(call, type, n, 1),
        .e = scratch(call, type, n - 1, 1),
        .tau = scratch(call, type, n - 1, 1),
        .vwv = scratch(call, type, n, 3 * width),
        .work = scratch(call, type, sytrd_panel_work(call, n, width), 1),
        .counters = scratch(call, INT32, sytrd_panel_counters(width), panels),
        .words = scratch(call, INT64, sytrd_tail_work(n - panels * width), 1),
    };
}

/* What is left from column j on. */
static Tridiagonal remainder_from(const Workspace *w, int64_t j)
{
    const int64_t m = w->d.rows - j;
    return (Tridiagonal){block(w->padded, j, j, m, m), corner(w->d, j, 0), corner(w->e, j, 0),
                         corner(w->tau, j, 0)};
}

static void reduce(Call *call, const Workspace *w, HostMatrix result)
{
    const int64_t n = result.rows, width = w->vwv.cols / 3, panels = w->counters.cols;

    for (int64_t panel = 0; panel < panels; panel++) {
        const int64_t j = panel * width, m = n - j;
        const Tridiagonal rest = remainder_from(w, j);
        const Matrix vwv = rows(w->vwv, 0, m), below = corner(vwv, width, 0);

        sytrd_panel(call, &rest, vwv, w->work, columns(w->counters, panel, 1));
        download(call, columns(rest.a, 0, width), host_block(result, j, j, m, width), LOWER);
        /* A := A - [V W] [W V]^H */
        update_lower(call, columns(below, 0, 2 * width), columns(below, width, 2 * width),
                     corner(rest.a, width, width));
    }

    const int64_t j = panels * width;
    const Tridiagonal tail = remainder_from(w, j);
    sytrd_tail(call, &tail, w->words);
    download(call, tail.a, host_block(result, j, j, n - j, n - j), LOWER);
}

int64_t drive_sytrd(Call *call, const Problem *p)
{
    const HostMatrix a = reversed_if(p->upper, host_matrix(p->type, p->a, p->n, p->n, p->lda));
    const int64_t n = p->n, tail = sytrd_tail_order(call, p->type);
    /* A panel leaves at least two columns. */
    const int64_t width = min(sytrd_panel_width(call, p->type, n), (tail - 1) / 2 * 2);
    Workspace w;

    if (width == 0) {
        fail(call, NO_MEMORY, NULL);
        return 0;
    }
    do
        w = carve(call, p->type, n, width, divide_up(max(n - tail, 0), width));
    while (arena_grew(call));
    if (failed(call))
        return 0;

    clear(call, w.padded);
    const Ticket arrival = upload(call, a, block(w.padded, 0, 0, n, n), LOWER);
    clear(call, w.counters);
    mark_unwritten(call, w.words);
    await(call, arrival);

    reduce(call, &w, a);
    download(call, w.d, reversed_if(p->upper, host_vector(p->type, p->d, n)), WHOLE);
    download(call, w.e, reversed_if(p->upper, host_vector(p->type, p->e, n - 1)), WHOLE);
    download(call, w.tau, reversed_if(p->upper, host_vector(p->type, p->tau, n - 1)), WHOLE);
    return 0;
}
