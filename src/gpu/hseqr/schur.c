#include "schur.h"

#include "contract/safe_range.h"
#include "gpu/kernels/normalize.h"
#include "gpu/runtime/arena.h"
#include "gpu/runtime/copies.h"

static Matrix carve_status(Call *call, size_t bytes)
{
    return scratch(call, INT32, (int64_t)(bytes / sizeof(int32_t)), 1);
}

static int64_t most_bulges(int64_t rows)
{
    enum { ROWS_PER_BULGE = 4 };
    return min(TUNED(sweep_bulges), rows / ROWS_PER_BULGE);
}

static int64_t windows_on_diagonal(int64_t n, int64_t width)
{
    return n / width + 2;
}

Schur carve_schur(Call *call, Matrix h, Matrix z)
{
    const int64_t width = window_width(call, h.type);
    const int64_t squares = 2 * windows_on_diagonal(h.rows, width) +
                            (is_empty(z) ? 0 : windows_in_sweep(h.rows, width, most_bulges(h.rows)));

    if (h.rows > INT32_MAX / 2)
        refuse_for_size(call);
    return (Schur){{h,
                    z,
                    {0, h.rows},
                    scratch(call, h.type, width, width * squares),
                    scratch(call, INT32, 2 * squares, 1),
                    0},
                   .shifts = scratch(call, real_type(h.type) == REAL32 ? COMPLEX64 : COMPLEX128, width, 1),
                   .status = carve_status(call, sizeof(Deflation)),
                   .w = scratch(call, h.type, h.rows, 1),
                   .wi = scratch(call, real_type(h.type), is_complex(h.type) ? 0 : h.rows, 1)};
}

int scale_into_range(Call *call, Matrix a, Matrix work)
{
    const int exponent = exponent_into_range(a.type, largest_exponent(call, &a, 1, rows(work, 0, 1)));

    scale_by_power(call, a, exponent);
    return exponent;
}

/* The background stream has then left all squares. */
static void await_lagging(Call *call, Windows *w)
{
    if (w->used > 0)
        follow(call, on_stream(call, FIRST_BACKGROUND));
    w->used = 0;
}

static void update_around_windows(Call *call, Windows *w, int64_t count)
{
    Call *const background = on_stream(call, FIRST_BACKGROUND);

    update_kept(call, w, count);
    if (is_empty(w->z))
        return;
    follow(background, call);
    update_lagging(background, w, count);
    w->used += count;
    if (2 * (w->used + windows_on_diagonal(w->h.rows, w->factors.rows)) > w->places.rows)
        await_lagging(call, w);
}

/* The rest is updated afterwards, beside the early deflations, which take one multiprocessor. */
static void run_sweep(Call *call, Windows *w, Sweep sweep)
{
    Call *const background = on_stream(call, FIRST_BACKGROUND);
    const int64_t width = w->factors.rows, launches = sweep_launches(sweep, width);

    await_lagging(call, w);
    Windows lagging = *w;
    for (int64_t k = 0; k < launches; k++) {
        const int64_t count = windows_in_launch(sweep, width, k);
        if (count > 0) {
            move_chains(call, w, sweep, k);
            update_kept(call, w, count);
            w->used += is_empty(w->z) ? 0 : count;
        }
    }
    if (is_empty(w->z))
        return;
    follow(background, call);
    for (int64_t k = 0; k < launches; k++) {
        const int64_t count = windows_in_launch(sweep, width, k);
        if (count > 0)
            update_lagging(background, &lagging, count);
        lagging.used += count;
    }
}

/* None if the block fits the next window, or if that is likely to deflate without them. A window that was cut
 * short shows a graded matrix, which each further bulge costs digits. */
static int64_t bulges_for(Deflation d, int64_t deflated, int64_t width)
{
    enum { GRADED_SWEEPLESS_PERCENT = 14 };
    const bool is_graded = d.window < width;
    const int64_t rows = d.bottom - d.top;
    const int64_t percent = is_graded                         ? GRADED_SWEEPLESS_PERCENT
                            : rows <= TUNED(short_sweep_rows) ? TUNED(short_sweepless_percent)
                                                              : TUNED(sweepless_percent);

    if (rows <= d.window || d.shifts == 0 || 100 * deflated > percent * d.window)
        return 0;
    return is_graded ? min((d.shifts + 1) / 2, most_bulges(rows)) : most_bulges(rows);
}

static void iterate(Call *call, const Schur *s, Windows w, Range active, bool wants_t)
{
    enum { EXCEPTIONAL_EVERY = 6 };

    for (int64_t stalled = 1; active.end > active.first && !failed(call); stalled++) {
        Deflation d;

        w.kept = (Range){wants_t ? 0 : active.first, wants_t && is_empty(w.z) ? w.h.cols : active.end};
        deflate_early(call, &w, active, stalled % EXCEPTIONAL_EVERY ? 0 : stalled, s->shifts, s->status);
        update_around_windows(call, &w, 1);
        fetch(call, s->status, &d);
        if (d.has_failed || stalled > TUNED(qr_iterations_per_row))
            fail(call, NOT_CONVERGED, NULL);
        const int64_t bulges = bulges_for(d, active.end - d.bottom, w.factors.rows);
        if (bulges > 0)
            run_sweep(call, &w, (Sweep){{d.top, d.bottom}, rows(s->shifts, 0, d.shifts), bulges});
        stalled = d.bottom < active.end ? 0 : stalled;
        active.end = d.bottom;
    }
    await_lagging(call, &w);
}

/* Of the diagonal and the subdiagonal, in some columns. */
static int32_t exponent_along(Call *call, const Schur *s, int64_t j, int64_t count)
{
    const Matrix h = s->windows.h, band = {h.type, 2, count, h.ld + 1, corner(h, j, j).data};
    return largest_exponent(call, &band, 1, rows(s->status, 0, 1));
}

static bool is_rising(Call *call, const Schur *s, Range active)
{
    enum { END_FRACTION = 8, OCTAVES = 3 };
    const int64_t count = divide_up(active.end - active.first, END_FRACTION);

    return active.end - active.first > 2 && exponent_along(call, s, active.end - 1 - count, count) >
                                                exponent_along(call, s, active.first, count) + OCTAVES;
}

static void turn_around(Call *call, const Windows *w)
{
    flip(call, w->h);
    reverse_columns(call, w->z);
}

/* The iteration moves large eigenvalues up, and small ones lose their digits as those pass. So the large end
 * of a graded matrix is put on top. */
void run_qr_iteration(Call *call, const Schur *s, Range active, bool wants_t)
{
    const int64_t n = s->windows.h.rows;
    Windows w = s->windows;

    if (!is_empty(w.z))
        w.z = rows(w.z, active.first, active.end - active.first);
    if (!is_rising(call, s, active)) {
        iterate(call, s, w, active, wants_t);
        return;
    }
    turn_around(call, &w);
    iterate(call, s, w, (Range){n - active.end, n - active.first}, wants_t);
    turn_around(call, &w);
}

/* Successive rounds overlap by half a window. */
bool reorder_schur_form(Call *call, const Schur *s, Matrix marks)
{
    Windows w = s->windows;
    const Matrix flags = rows(s->status, 0, sizeof(Reordering) / sizeof(int32_t));
    Reordering rounds;

    do {
        clear(call, flags);
        update_around_windows(call, &w, reorder_windows(call, &w, 0, marks, flags));
        update_around_windows(call, &w, reorder_windows(call, &w, w.factors.rows / 2, marks, flags));
        fetch(call, flags, &rounds);
    } while (rounds.has_moved && !rounds.was_rejected);
    await_lagging(call, &w);
    return !rounds.was_rejected;
}

void return_eigenvalues(Call *call, const Problem *p, const Schur *s, Range active, int exponent)
{
    extract_eigenvalues(call, s->windows.h, active, s->w, s->wi);
    scale_by_power(call, s->w, -exponent);
    scale_by_power(call, s->wi, -exponent);
    download(call, s->w, host_operand(p, "w"), WHOLE);
    download(call, s->wi, host_operand(p, "wi"), WHOLE);
}

GivenSchur carve_given_schur(Call *call, const Problem *p)
{
    const Operand select = operand(p, "select");

    return (GivenSchur){scratch(call, p->type, p->n, p->n), scratch(call, select.type, select.rows, 1),
                        scratch(call, INT32, p->n, 1), carve_status(call, sizeof(Selection))};
}

int64_t upload_and_select(Call *call, const Problem *p, const GivenSchur *given)
{
    Selection selection;

    upload(call, host_operand(p, "select"), given->select, WHOLE);
    upload(call, host_operand(p, "t"), given->t, operand(p, "t").part);
    await_transfers(call);
    mark_selected(call, given->t, given->select, given->marks, given->status);
    fetch(call, given->status, &selection);
    if (selection.is_malformed)
        fail(call, MALFORMED, NULL);
    report_found(call, selection.count);
    return selection.count;
}
