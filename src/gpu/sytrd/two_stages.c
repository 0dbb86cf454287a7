/* The first stage is the QR factorization of the matrix below the band, with each panel applied from both
 * sides. Both triangles are kept, so that A V is one product. The update waits for a few panels, so that it
 * is a deep one. */
#include "two_stages.h"

#include "gpu/blas/blas.h"
#include "gpu/runtime/arena.h"
#include "kernels.h"

TwoStages carve_two_stages(Call *call, Type type, int64_t n)
{
    const int64_t b = band_width(), order = round_up(n, b), depth = 2 * b * TUNED(band_delay);
    const Matrix padded = carve_padded(call, type, order, order + depth);
    const Qr qr = carve_qr_in(call, block(padded, b, 0, order - b, order - b),
                              (QrShape){type, order - b, order - b, order - b, b, b});

    return (TwoStages){
        .band = {block(padded, 0, 0, n, n), qr.saved},
        .d = scratch(call, real_type(type), n, 1),
        .e = scratch(call, real_type(type), n - 1, 1),
        .padded = padded,
        .qr = qr,
        .pending = scratch(call, type, order, depth),
        .u = carve_padded(call, type, order, b),
        .x = carve_padded(call, type, order + depth, b),
        .inner = scratch(call, type, b, b),
        .product = carve_split_work(call, type, (order + depth) * b, order, TUNED(band_split_tiles)),
        .messages = scratch(call, INT64, INTEGERS_PER_MESSAGE * chase_messages(n), 1),
        .parked = scratch(call, type, chase_work(n), 1),
    };
}

void prepare_two_stages(Call *call, const TwoStages *w)
{
    const int64_t n = w->d.rows;

    clear(call, corner(w->padded, n, 0));
    clear(call, corner(w->padded, 0, n));
    clear_padding(call, w->padded);
    clear_padding(call, w->u);
    clear(call, w->x);
    clear_padding(call, w->x);
    clear(call, w->messages);
    prepare_qr(call, &w->qr);
}

/* With the rest of A from row top on, and a depth of pending columns: adds the panel's V and W to them. */
static void find_update(Call *call, const TwoStages *w, int64_t top, int64_t depth)
{
    const int64_t b = w->inner.rows, m = w->padded.rows - top;
    const Matrix v = block(w->padded, top, top - b, m, b), t = columns(w->qr.t, top - b, b);
    const Matrix vw = corner(w->pending, top, 0), wv = corner(w->padded, top, w->padded.rows);
    const Matrix u = corner(w->u, top, 0), x = rows(w->x, top, m);

    /* X = (A - [V W] [W V]^H) U, with U = V T. [W V] lies beside A, so one product serves both. */
    gemm(call, PLAIN, PLAIN, 1, v, t, 0, u);
    inner_products(call, block(w->padded, top, top, m, m + depth), u, rows(w->x, top, m + depth),
                   &w->product);
    if (depth > 0)
        gemm(call, PLAIN, PLAIN, -1, columns(vw, 0, depth), rows(w->x, top + m, depth), 1, x);

    /* W = X - V (U^H X) / 2 */
    inner_products(call, u, x, w->inner, &w->qr.foreground);
    gemm(call, PLAIN, PLAIN, -0.5, v, w->inner, 1, x);
    append_pairs(call, v, x, columns(vw, depth, 2 * b), columns(wv, depth, 2 * b));
}

void reduce_to_band(Call *call, const TwoStages *w)
{
    Call *const background = on_stream(call, FIRST_BACKGROUND);
    const int64_t b = w->inner.rows, order = w->padded.rows;

    for (int64_t j = 0, depth = 0; j < order; j += b, depth += 2 * b) {
        const int64_t m = order - j;
        const Matrix rest = block(w->padded, j, j, m, m);
        const Matrix vw = block(w->pending, j, 0, m, depth), wv = block(w->padded, j, order, m, depth);
        const bool is_due = depth == w->pending.cols;

        /* A := A - [V W] [W V]^H, in this panel, and if that is due in the rest while the panel is factored
         */
        if (depth > 0)
            gemm(call, PLAIN, ADJOINT, -1, vw, rows(wv, 0, b), 1, columns(rest, 0, b));
        if (m == b)
            return;
        if (is_due) {
            follow(background, call);
            update_lower(background, corner(vw, b, 0), ADJOINT, corner(wv, b, 0), corner(rest, b, b));
            mirror_lower(background, corner(rest, b, b));
            depth = 0;
        }
        qr_factor_columns(call, &w->qr, j);
        if (is_due)
            follow(call, background);
        find_update(call, w, j + b, depth);
    }
}
