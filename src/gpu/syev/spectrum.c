/* Eigenvalues alone come from bisection, and with vectors from divide and conquer. Bisection also runs beside
 * that if the caller gives an ABSTOL, because it meets any. */
#include "spectrum.h"

#include <math.h>

#include "gpu/runtime/driver.h"

Spectrum carve_spectrum(Call *call, Matrix d, Matrix e, bool with_vectors)
{
    return (Spectrum){
        .d = d,
        .e = e,
        .weighted = scratch(call, REAL64, WEIGHTED_ROW * d.rows, 1),
        .counts = scratch(call, INT64, 2, 1),
        .bisected = scratch(call, REAL64, d.rows, 1),
        .w = scratch(call, d.type, d.rows, 1),
        .division = carve_tridiagonal_division(call, d, e, with_vectors),
    };
}

/* The numbers of the wanted eigenvalues. An interval is counted in the same way with and without vectors, and
 * its values are then held within it. */
static Range select_eigenvalues(Call *call, const Spectrum *s, const Problem *p, ValueRange *range)
{
    const Type type = s->d.type;
    int64_t counts[2];

    if (option(p, "range") == 'I')
        return (Range){option(p, "il") - 1, option(p, "iu")};
    if (option(p, "range") != 'V')
        return (Range){0, p->n};

    const double low = real_scalar(p, "vl"), high = real_scalar(p, "vu");
    count_eigenvalues(call, s->weighted, low / range->factor, high / range->factor, s->counts);
    fetch(call, s->counts, counts);
    range->least = type == REAL32 ? nextafterf((float)low, INFINITY) : nextafter(low, INFINITY);
    range->most = high;
    return (Range){counts[0], max(counts[0], counts[1])};
}

/* A positive ABSTOL may ask for more than the norm's digits. */
Selection find_eigenvalues(Call *call, const Spectrum *s, const Problem *p, double unit)
{
    const bool bisects = !wants_vectors(p) || real_scalar(p, "abstol") > 0;
    Selection found = {.call = bisects && wants_vectors(p) ? on_stream(call, FIRST_BACKGROUND) : call,
                       .range = {unit, -INFINITY, INFINITY}};

    if (bisects || option(p, "range") == 'V')
        weigh_rows(call, s->d, s->e, s->weighted);
    found.wanted = select_eigenvalues(call, s, p, &found.range);
    found.values = rows(bisects ? s->bisected : s->division.sorted, found.wanted.first,
                        found.wanted.end - found.wanted.first);
    if (is_empty(found.values))
        return found;
    if (found.call != call)
        follow(found.call, call);
    if (bisects)
        bisect(found.call, s->weighted, s->w.type, found.wanted.first, found.values);
    if (wants_vectors(p))
        divide_and_conquer(call, &s->division);
    return found;
}

int64_t send_eigenvalues(const Spectrum *s, const Problem *p, Selection selection)
{
    const Matrix w = rows(s->w, 0, selection.values.rows);

    if (!is_empty(w))
        store_eigenvalues(selection.call, selection.values, selection.range, w);
    download(selection.call, w, host_block(eigenvalues_of(p), 0, 0, w.rows, 1), WHOLE);
    report_found(selection.call, w.rows);
    return w.rows;
}
