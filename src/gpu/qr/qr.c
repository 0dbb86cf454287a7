/* A panel is factored on the foreground stream while the background stream applies the previous one to the
 * columns beyond it. Panels are made of blocks and blocks of leaves, and each level works like the one above
 * it. */
#include "qr.h"

#include <assert.h>

#include "gpu/blas/blas.h"
#include "gpu/kernels/arrivals.h"
#include "gpu/kernels/normalize.h"
#include "gpu/runtime/arena.h"
#include "kernels.h"

/* Then the panels are most of the work. */
static bool is_tall(int64_t m, int64_t reflectors)
{
    return m >= 8 * reflectors;
}

int64_t qr_panel_width(int64_t m, int64_t reflectors)
{
    if (is_tall(m, reflectors))
        return min(TUNED(qr_inner_block), reflectors);
    return min(reflectors >= TUNED(qr_wide_from) ? TUNED(qr_wide_block) : TUNED(qr_block), reflectors);
}

int64_t qr_overlapping_width(int64_t m, int64_t reflectors)
{
    enum { PANELS = 4 };
    const int64_t least = max(divide_up(TUNED(qr_overlap_elements), m), reflectors / PANELS);

    return min(qr_panel_width(m, reflectors),
               is_tall(m, reflectors) ? round_up(least, 2 * TUNED(qr_tall_leaf)) : reflectors);
}

Qr carve_qr(Call *call, QrShape s)
{
    return carve_qr_in(call, carve_padded(call, s.type, s.m, s.n), s);
}

Qr carve_qr_in(Call *call, Matrix a, QrShape s)
{
    return (Qr){
        .a = a,
        .tau = scratch(call, s.type, s.reflectors, 1),
        .t = scratch(call, s.type, s.width, s.reflectors),
        .saved = scratch(call, s.type, s.width, s.reflectors),
        .messages = scratch(call, INT64, INTEGERS_PER_MESSAGE * qr_leaf_messages(s.m), 1),
        .foreground = carve_reflector_work(call, s.type, s.width, s.m, s.width),
        .background = carve_reflector_work(call, s.type, s.width, s.m, s.widest),
    };
}

bool has_graded_rows(Call *call, Matrix a, Matrix work)
{
    return grading_of(call, a, true, work) > MOST_ROW_GRADING;
}

void narrow_panels(Qr *qr)
{
    qr->t.rows = qr->saved.rows = min(qr->t.rows, TUNED(qr_leaf));
}

/* Some columns of one panel. */
typedef struct {
    int64_t first, count;
} Span;

static int64_t end_of(Span span)
{
    return span.first + span.count;
}

static Span panel_at(const Qr *qr, int64_t j)
{
    return (Span){j, min(qr->t.rows, qr->tau.rows - j)};
}

static Matrix vectors(const Qr *qr, Span span)
{
    return block(qr->a, span.first, span.first, qr->a.rows - span.first, span.count);
}

/* The span's square of qr->t or qr->saved. */
static Matrix square(Matrix of_panels, Span span)
{
    assert(of_panels.rows > 0);
    return block(of_panels, span.first % of_panels.rows, span.first, span.count, span.count);
}

static Matrix diagonal_block(const Qr *qr, Span span)
{
    return rows(vectors(qr, span), 0, span.count);
}

static bool fits_registers(const Qr *qr, Span span)
{
    return qr->a.rows - span.first <= qr_register_leaf_rows(qr->a.type);
}

/* The width of the parts that a span is factored in; at least its own if it is a leaf. */
static int64_t part_width(const Qr *qr, Span span)
{
    const int64_t leaf = min(TUNED(qr_leaf), QR_LEAF_COLUMNS);

    if (span.count > TUNED(qr_block) && span.count > TUNED(qr_inner_block))
        return TUNED(qr_inner_block);
    if (span.count > leaf || fits_registers(qr, span))
        return leaf;
    return min(TUNED(qr_tall_leaf), QR_TALL_LEAF_COLUMNS);
}

static void factor_leaf(Call *call, const Qr *qr, Span span)
{
    const QrLeaf leaf = {.a = vectors(qr, span),
                         .saved = square(qr->saved, span),
                         .above = span.first % qr->t.rows,
                         .t = square(qr->t, span),
                         .tau = rows(qr->tau, span.first, span.count),
                         .messages = qr->messages,
                         .column = span.first};
    if (fits_registers(qr, span))
        qr_register_leaf(call, &leaf);
    else
        qr_memory_leaf(call, &leaf);
}

/* Adds a factored part to its span's T, and applies it to the rest of the span. One product serves both. */
static void absorb(Call *call, const Qr *qr, Span span, Span part)
{
    const int64_t before = part.first - span.first, after = end_of(span) - end_of(part);
    const int64_t first = before > 0 ? span.first : end_of(part), end = after > 0 ? end_of(span) : part.first;
    const Matrix v = vectors(qr, part), t = square(qr->t, span);
    const Matrix c = block(qr->a, part.first, first, v.rows, end - first);

    /* LAPACK applies so few reflectors one by one. More it takes in blocks like our leaves. */
    if (part.first == 0 && qr->tau.rows <= TUNED(qr_inner_block)) {
        apply_part_of_q(call, ADJOINT, 0, v, square(qr->t, part), c, &qr->foreground);
        return;
    }
    const Matrix weights = reflector_weights(call, ADJOINT, v, square(qr->t, part), c, &qr->foreground);

    /* C := C - V2 (T22^H V2^H C) */
    gemm(call, PLAIN, PLAIN, -1, v, corner(weights, 0, c.cols - after), 1, corner(c, 0, c.cols - after));
    /* T12 = -T11 (T22^H V2^H V1)^H */
    gemm(call, PLAIN, ADJOINT, -1, block(t, 0, 0, before, before), columns(weights, 0, before), 0,
         block(t, 0, before, before, part.count));
}

static void factor_span(Call *call, const Qr *qr, Span span) // NOLINT(misc-no-recursion): four levels at most
{
    const int64_t width = part_width(qr, span);

    if (span.count <= width) {
        factor_leaf(call, qr, span);
        return;
    }
    for (int64_t j = span.first; j < end_of(span); j += width) {
        const Span part = {j, min(width, end_of(span) - j)};
        factor_span(call, qr, part);
        absorb(call, qr, span, part);
    }
}

void prepare_qr(Call *call, const Qr *qr)
{
    clear_padding(call, qr->a);
    clear(call, qr->t);
    clear(call, qr->messages);
}

void qr_factor_columns(Call *call, const Qr *qr, int64_t j)
{
    factor_span(call, qr, panel_at(qr, j));
}

/* Applies a panel's H^H to the columns from first to end. */
static void update(Call *call, const Qr *qr, Span panel, int64_t first, int64_t end,
                   const ReflectorWork *work)
{
    const Matrix v = vectors(qr, panel);
    apply_part_of_q(call, ADJOINT, panel.first, v, square(qr->t, panel),
                    block(qr->a, panel.first, first, v.rows, end - first), work);
}

void qr_factor_panel(Call *call, const Qr *qr, Matrix a, Matrix tau)
{
    const Span panel = {0, tau.rows};
    Qr part = *qr;

    part.a = a;
    part.tau = tau;
    clear(call, square(qr->t, panel));
    clear(call, qr->messages);
    factor_span(call, &part, panel);
    apply_reflectors(call, ADJOINT, vectors(&part, panel), square(qr->t, panel), corner(a, 0, panel.count),
                     &qr->background);
    copy_upper(call, square(qr->saved, panel), diagonal_block(&part, panel));
}

static void send_block(Call *call, const Qr *qr, HostMatrix host, Range rows, Span span)
{
    const int64_t m = rows.end - rows.first;

    if (host.rows > 0)
        download(call, block(qr->a, rows.first, span.first, m, span.count),
                 host_block(host, rows.first, span.first, m, span.count), WHOLE);
}

/* Puts R back in the panels from first to end, and downloads those rows of them. */
static void send_panels(Call *call, const Qr *qr, HostMatrix host, Range rows, int64_t first, int64_t end)
{
    for (int64_t j = first; j < end; j += qr->t.rows)
        copy_upper(call, square(qr->saved, panel_at(qr, j)), diagonal_block(qr, panel_at(qr, j)));
    send_block(call, qr, host, rows, (Span){first, end - first});
}

typedef struct {
    Arrivals arrivals;
    int64_t present, end;       /* the columns that have arrived, and all that do */
    const Inspector *inspector; /* or NULL */
} Inflow;

/* On the stream that will change them first. False if the last columns have come, and the matrix is not
 * accepted. */
static bool take_columns(Call *call, const Qr *qr, Inflow *in, bool all)
{
    const Inspector *const inspector = in->inspector;
    const int64_t earlier = in->present;

    in->present = receive(call, &in->arrivals, qr->a, all);
    if (!inspector || earlier == qr->a.cols)
        return true;
    inspector->take(call, columns(qr->a, earlier, min(in->present, in->end) - earlier), inspector->data);
    return in->present < qr->a.cols || inspector->accept(call, inspector->data);
}

bool qr_factor_inspected(Call *call, const Qr *qr, HostMatrix from, HostMatrix to, const Inspector *inspector)
{
    Call *background = on_stream(call, FIRST_BACKGROUND);
    const int64_t width = qr->t.rows, reflectors = qr->tau.rows;
    Inflow in = {.end = from.cols, inspector};

    /* A tall panel is factored sooner than the next one arrives. */
    if (from.cols > 0)
        in.arrivals = upload_in_runs(call, from, qr->a, width,
                                     is_tall(qr->a.rows, reflectors) ? 1 : TUNED(qr_arrivals));
    prepare_qr(call, qr);
    if (!take_columns(call, qr, &in, false))
        return false;
    follow(background, call);

    int64_t begun = 0, sent = 0, top = 0;
    for (int64_t j = 0; j < reflectors; j += width) {
        const Span panel = panel_at(qr, j), next = panel_at(qr, end_of(panel));
        const int64_t earlier = in.present;

        factor_span(call, qr, panel);

        /* Columns that arrive now catch up with the earlier panels. */
        if (!take_columns(background, qr, &in, next.count == 0)) {
            follow(call, background);
            return false;
        }
        const int64_t present = in.present;
        for (int64_t i = 0; i < j; i += width)
            update(background, qr, panel_at(qr, i), earlier, present, &qr->background);

        /* The next panel is brought up to date before the background may fill the card again. */
        follow(call, background);
        update(call, qr, panel, next.first, end_of(next), &qr->foreground);
        follow(background, call);
        update(background, qr, panel, end_of(next), present, &qr->background);

        /* Until all columns have caught up, V's ones stay in R's place. What is below them can go. */
        if (present < qr->a.cols && !inspector) {
            send_block(background, qr, to, (Range){end_of(panel), to.rows}, panel);
            begun = end_of(panel);
        } else if (present == qr->a.cols) {
            for (; sent < begun; sent += width)
                send_panels(background, qr, to, (Range){0, sent + width}, sent, sent + width);
            send_panels(background, qr, to, (Range){top, to.rows}, sent, end_of(panel));
            sent = end_of(panel);
        }
        /* The last panels are too quick to hide their way back. So each time that half of the rest is done,
         * the finished rows of R go ahead. */
        if (sent == next.first && next.count > 0 && 2 * (next.first - top) >= reflectors - top) {
            send_block(background, qr, to, (Range){top, next.first},
                       (Span){next.first, reflectors - next.first});
            top = next.first;
        }
    }
    follow(call, background);
    send_block(call, qr, to, (Range){0, to.rows}, (Span){sent, to.cols - sent});
    return true;
}

void qr_factor(Call *call, const Qr *qr, HostMatrix host, bool must_upload)
{
    qr_factor_inspected(call, qr, must_upload ? host : (HostMatrix){0}, host, NULL);
}

void qr_multiply(Call *call, const Qr *qr, Matrix c)
{
    const int64_t width = qr->t.rows;

    await_transfers(call); /* they read R */
    for (int64_t j = (qr->tau.rows - 1) / width * width; j >= 0; j -= width) {
        const Span panel = panel_at(qr, j);
        set_upper_to_identity(call, diagonal_block(qr, panel));
        apply_reflectors(call, PLAIN, vectors(qr, panel), square(qr->t, panel), corner(c, j, 0),
                         &qr->background);
    }
}
