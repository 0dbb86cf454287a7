/* The first stage takes turns at QR panels of A and of A^H. It keeps both, so that each step is the same for
 * either, and its large product is one that splits well. The update waits for a few panels, so that it is a
 * deep one. */
#include "two_stages.h"

#include "gpu/blas/blas.h"
#include "gpu/runtime/arena.h"

static int64_t most_depth(void)
{
    return 2 * band_width() * TUNED(band_delay);
}

/* Of m by n, whose reflectors begin in a given row. The band has an order of its own. */
static BandSide carve_side(Call *call, Type type, int64_t m, int64_t n, int64_t top, int64_t order)
{
    const int64_t b = band_width(), reflectors = min(m - top, n);
    const Matrix padded = carve_padded(call, type, m, n + most_depth());
    const Qr qr = carve_qr_in(call, block(padded, top, 0, m - top, reflectors),
                              (QrShape){type, m - top, reflectors, reflectors, b, b});

    return (BandSide){padded, corner(padded, 0, n), qr, {block(padded, 0, 0, order, order), qr.saved}};
}

BandReduction carve_band_reduction(Call *call, Type type, int64_t m, int64_t n)
{
    const int64_t b = band_width(), width = round_up(n, b), height = max(m, width);
    const BandSide left = carve_side(call, type, height, width, 0, n);

    return (BandReduction){
        .a = block(left.padded, 0, 0, m, n),
        .d = scratch(call, real_type(type), n, 1),
        .e = scratch(call, real_type(type), n, 1),
        .sides = {[LEFT] = left, [RIGHT] = carve_side(call, type, width, height, b, n)},
        .u = carve_padded(call, type, height, b),
        .x = scratch(call, type, height + most_depth(), b),
        .product = carve_split_work(call, type, (height + most_depth()) * b, height, TUNED(band_split_tiles)),
        .messages = scratch(call, INT64, INTEGERS_PER_MESSAGE * chase_messages(n), 1),
        .parked = scratch(call, type, chase_work(n), 1),
    };
}

/* From (j, j) on, without the pending columns. */
static Matrix rest_of(const BandSide *side, int64_t j)
{
    return corner(columns(side->padded, 0, side->padded.cols - side->pending.cols), j, j);
}

/* From (i, j) on. */
static void copy_adjoint(Call *call, const BandReduction *w, int64_t i, int64_t j)
{
    transpose(call, corner(rest_of(&w->sides[LEFT], 0), i, j), corner(rest_of(&w->sides[RIGHT], 0), j, i),
              EVERYWHERE, CONJUGATE);
}

/* To the right of the panel at column j. */
static void update_rest_of_both(Call *call, const BandReduction *w, int64_t j)
{
    const BandSide *const left = &w->sides[LEFT], *const right = &w->sides[RIGHT];
    const int64_t b = w->u.cols;

    gemm(call, PLAIN, ADJOINT, -1, corner(left->pending, j, 0), corner(right->pending, j + b, 0), 1,
         corner(rest_of(left, j), 0, b));
    copy_adjoint(call, w, j, j + b);
}

/* Factors a side's panel at column j, and adds its reflectors to the pending columns, whose new depth it
 * returns. If those are full, the rest is updated meanwhile. */
static int64_t reflect(Call *call, const BandReduction *w, Side side, int64_t j, int64_t depth)
{
    Call *const background = on_stream(call, FIRST_BACKGROUND);
    const BandSide *const own = &w->sides[side], *const other = &w->sides[!side];
    const int64_t b = w->u.cols, top = side == LEFT ? j : j + b, m = own->padded.rows - top,
                  n = other->padded.rows - j - b;
    const Matrix v = block(own->padded, top, j, m, b), u = rows(w->u, w->u.rows - m, m), x = rows(w->x, 0, n);
    const bool is_due = depth == most_depth() && n > 0;

    if (depth > 0)
        gemm(call, PLAIN, ADJOINT, -1, block(own->pending, top, 0, m, depth),
             block(other->pending, j, 0, b, depth), 1, v);
    if (is_due) {
        follow(background, call);
        update_rest_of_both(background, w, j);
        depth = 0;
    }
    qr_factor_columns(call, &own->qr, j);
    if (is_due)
        follow(call, background);
    if (n == 0)
        return depth;

    /* H^H A = A - V X^H, with X = A^H V T. The pending columns lie beside A, so one product serves both. */
    gemm(call, PLAIN, PLAIN, 1, v, columns(own->qr.t, j, b), 0, u);
    inner_products(call, block(own->padded, top, j + b, m, n + depth), u, rows(w->x, 0, n + depth),
                   &w->product);
    if (depth > 0)
        gemm(call, PLAIN, PLAIN, -1, block(other->pending, j + b, 0, n, depth), rows(w->x, n, depth), 1, x);
    copy(call, v, block(own->pending, top, depth, m, b));
    copy(call, x, block(other->pending, j + b, depth, n, b));
    return depth + b;
}

static void prepare(Call *call, const BandReduction *w)
{
    clear(call, corner(w->sides[LEFT].padded, w->a.rows, 0));
    clear(call, corner(w->sides[LEFT].padded, 0, w->a.cols));
    for (const BandSide *side = w->sides; side < w->sides + 2; side++) {
        clear_padding(call, side->padded);
        prepare_qr(call, &side->qr);
    }
    clear_padding(call, w->u);
    clear(call, w->messages);
    clear(call, w->e);
    copy_adjoint(call, w, 0, 0);
}

void reduce_to_upper_band(Call *call, const BandReduction *w)
{
    const int64_t b = w->u.cols, width = w->sides[RIGHT].padded.rows;

    prepare(call, w);
    for (int64_t j = 0, depth = 0; j < width; j += b) {
        depth = reflect(call, w, LEFT, j, depth);
        if (j + b < width)
            depth = reflect(call, w, RIGHT, j, depth);
    }
}
