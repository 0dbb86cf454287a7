#include "one_stage.h"

#include "gpu/blas/blas.h"
#include "gpu/qr/reflectors.h"
#include "gpu/runtime/arena.h"
#include "gpu/runtime/transfer.h"
#include "kernels.h"

OneStage carve_one_stage(Call *call, Type type, int64_t n, int64_t count)
{
    const int64_t widest = sytrd_panel_width(call, type, n), width = max(widest, 1);
    /* Whole panels must leave no more than the tail can take. */
    const int64_t in_panels =
        count == ALL_COLUMNS ? round_up(max(n - sytrd_tail_order(call, type), 0), width) : min(count, n - 1);
    const int64_t order = in_panels > 0 ? n + SYTRD_PADDING : n;
    const Matrix padded = carve_padded(call, type, order, 1 + order), taus = scratch(call, type, n, 1);

    if (widest == 0)
        refuse_for_size(call);
    return (OneStage){
        .whole = {block(padded, 0, 1, n, n), scratch(call, real_type(type), n, 1),
                  scratch(call, real_type(type), n - 1, 1), corner(taus, 1, 0)},
        .padded = padded,
        .taus = taus,
        .width = width,
        .in_panels = in_panels,
        .vwv = scratch(call, type, n, 3 * width),
        .work = scratch(call, type, sytrd_panel_work(type, n, width), 1),
        .counters = scratch(call, INT32, sytrd_panel_counters(width), divide_up(in_panels, width)),
        .words = scratch(call, type, sytrd_tail_work(count == ALL_COLUMNS ? n - in_panels : 0), 1),
    };
}

void prepare_one_stage(Call *call, const OneStage *w)
{
    const int64_t n = w->whole.a.rows;

    clear(call, corner(w->padded, n, 0));
    clear(call, corner(w->padded, 0, 1 + n));
    clear(call, w->counters);
    mark_unwritten(call, w->words);
}

Tridiagonal remainder_from(const OneStage *w, int64_t j)
{
    return (Tridiagonal){corner(w->whole.a, j, j), corner(w->whole.d, j, 0), corner(w->whole.e, j, 0),
                         corner(w->whole.tau, j, 0)};
}

Matrix reduce_panel(Call *call, const OneStage *w, int64_t j)
{
    const Tridiagonal rest = remainder_from(w, j);
    const Matrix vwv = block(w->vwv, 0, 0, rest.a.rows, 3 * min(w->width, w->in_panels - j));

    sytrd_panel(call, &(SytrdPanel){rest, vwv, w->work, columns(w->counters, j / w->width, 1)});
    return vwv;
}

void update_rest(Call *call, const OneStage *w, int64_t j, Matrix vwv)
{
    const int64_t b = vwv.cols / 3;
    const Matrix below = corner(vwv, b, 0);
    update_lower(call, columns(below, 0, 2 * b), ADJOINT, columns(below, b, 2 * b),
                 remainder_from(w, j + b).a);
}

static void send_columns(Call *call, const OneStage *w, const Problem *p, int64_t j, int64_t count)
{
    if (p)
        download(call, block(w->whole.a, j, j, p->n - j, count),
                 host_block(host_triangle(p), j, j, p->n - j, count), triangle_part(p));
}

void reduce_in_one_stage(Call *call, const OneStage *w, const Problem *problem)
{
    const Tridiagonal tail = remainder_from(w, w->in_panels);

    for (int64_t j = 0; j < w->in_panels; j += w->width) {
        const Matrix vwv = reduce_panel(call, w, j);
        send_columns(call, w, problem, j, w->width);
        update_rest(call, w, j, vwv);
    }
    sytrd_tail(call, &tail, w->words);
    send_columns(call, w, problem, w->in_panels, tail.a.cols);
}

void download_vector(Call *call, const Problem *p, Matrix from, const char *name)
{
    download(call, from, host_block(reversed_if(is_upper(p), host_operand(p, name)), 0, 0, from.rows, 1),
             WHOLE);
}

void download_tridiagonal(Call *call, const Problem *p, Matrix d, Matrix e, Matrix tau)
{
    download_vector(call, p, d, "d");
    download_vector(call, p, e, "e");
    download_vector(call, p, tau, "tau");
}
