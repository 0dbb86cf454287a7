#include "qr_first.h"

#include <math.h>

#include "contract/safe_range.h"
#include "gpu/kernels/general_panel.h"
#include "gpu/kernels/kernels.h"
#include "gpu/kernels/normalize.h"
#include "gpu/runtime/copies.h"

/* The place of so many of B's rows, from the device's row top on. */
static Matrix beside_a(const QrFirst *w, int64_t top, int64_t count)
{
    return block(w->qr.a, top, w->a.cols, count, w->qr.a.cols - w->a.cols);
}

static Matrix rows_of_b(const QrFirst *w, Matrix b, int64_t first, int64_t count)
{
    return block(b, first, 0, count, w->qr.a.cols - w->a.cols);
}

static void copy_r(Call *call, const QrFirst *w)
{
    const int64_t n = w->a.cols;

    clear(call, w->r);
    copy_upper(call, block(w->qr.a, 0, 0, n, n), w->r);
}

/* Each further block of rows is factored below the R of those before it. */
static double factor_in_blocks(Call *call, const QrFirst *w, Matrix b)
{
    const HostMatrix host = w->a;
    const int64_t n = host.cols;
    const Matrix a = columns(w->qr.a, 0, n);
    const double unit = unit_above(call, host.type, scan(call, host, WHOLE, true));

    for (int64_t first = 0, top = 0; first < host.rows && !failed(call); first += a.rows - top, top = n) {
        const int64_t count = min(a.rows - top, host.rows - first);

        copy(call, rows(w->r, 0, top), rows(a, 0, top));
        clear(call, corner(w->qr.a, top + count, 0));
        await(call, reload(call, host_block(host, first, 0, count, n), rows(a, top, count), WHOLE));
        rescale(call, rows(a, top, count), 1 / unit);
        copy(call, rows_of_b(w, b, first, count), beside_a(w, top, count));
        qr_factor(call, &w->qr, (HostMatrix){0}, false);
        copy(call, beside_a(w, top, count), rows_of_b(w, b, first, count));
        copy_r(call, w);
    }
    copy(call, beside_a(w, 0, n), rows_of_b(w, b, 0, n));
    return unit;
}

/* A is factored as it arrives, so its unit is guessed from the first columns. Results still depend on A's
 * scale only in their own. */
typedef struct {
    const QrFirst *w;
    double guess; /* 0 before those */
    Sizes sizes;
} Survey;

static double fetch_unit(Call *call, const QrFirst *w)
{
    int32_t biased;

    fetch(call, rows(w->exponents, 0, 1), &biased);
    return unit_for(call, w->qr.a.type, biased);
}

static void survey_and_scale(Call *call, Matrix run, void *survey)
{
    Survey *const s = survey;
    const Matrix of_all_rows = rows(s->w->row_exponents, 0, 2);

    raise_to_column_exponents(call, run, s->w->exponents);
    clear(call, of_all_rows);
    raise_to_row_exponents(call, run, corner(s->w->row_exponents, 2, 0), of_all_rows);
    if (s->guess == 0)
        s->guess = fetch_unit(call, s->w);
    rescale(call, run, 1 / s->guess);
}

static bool is_declined(const Survey *s)
{
    return s->w->stops_if_graded && s->sizes.is_graded;
}

/* The guess is never too large. If it is not much too small, sums of squares are far from overflow. */
static bool accept_guess(Call *call, void *survey)
{
    Survey *const s = survey;
    const QrFirst *const w = s->w;

    s->sizes =
        (Sizes){fetch_unit(call, w), max(fetch_grading(call, w->exponents),
                                         fetch_grading(call, rows(w->row_exponents, 0, 2))) > MOST_GRADING};
    return !is_declined(s) && ilogb(s->sizes.unit) - ilogb(s->guess) <= exponent_bias(w->qr.a.type) / 4;
}

static bool factor_arriving(Call *call, Survey *s)
{
    clear(call, s->w->exponents);
    clear(call, s->w->row_exponents);
    return qr_factor_inspected(call, &s->w->qr, s->w->a, (HostMatrix){0},
                               &(Inspector){survey_and_scale, accept_guess, s});
}

Sizes load_r(Call *call, const QrFirst *w, Matrix b)
{
    const int64_t m = w->a.rows;
    Survey s = {.w = w};

    /* Blocks of rows cannot tell that it is not graded. */
    if (w->qr.a.rows < m)
        return (Sizes){factor_in_blocks(call, w, b), true};

    /* B is multiplied only once all of A has been accepted. */
    copy(call, rows_of_b(w, b, 0, m), beside_a(w, 0, m));
    if (!factor_arriving(call, &s)) {
        if (is_declined(&s))
            return s.sizes;
        s.guess = s.sizes.unit;
        factor_arriving(call, &s);
    }
    copy(call, beside_a(w, 0, m), rows_of_b(w, b, 0, m));
    copy_r(call, w);
    rescale(call, w->r, s.guess / s.sizes.unit);
    copy_upper(call, w->r, block(w->qr.a, 0, 0, w->r.rows, w->r.cols));
    return s.sizes;
}
