/* They are the upper half of the eigenvalues of Golub and Kahan's tridiagonal matrix, which has a zero
 * diagonal, and d and e in turn beside it. Bisection finds each to a few units in its last place, however
 * small it is. */
#include "singular_values.h"

#include <math.h>

#include "gpu/runtime/arena.h"
#include "gpu/runtime/copies.h"
#include "gpu/syev/kernels.h"

SingularValues carve_singular_values(Call *call, Matrix d, Matrix e)
{
    const int64_t n = d.rows;

    return (SingularValues){d,
                            e,
                            .zeros = scratch(call, d.type, 2 * n, 1),
                            .interleaved = scratch(call, d.type, 2 * n, 1),
                            .weighted = scratch(call, REAL64, WEIGHTED_ROW * 2 * n, 1),
                            .counts = scratch(call, INT64, 2, 1),
                            .bisected = scratch(call, REAL64, n, 1),
                            .s = scratch(call, d.type, n, 1)};
}

Range select_singular_values(Call *call, const SingularValues *w, const Problem *p, double unit)
{
    const int64_t n = w->d.rows;
    const Matrix pairs = {w->d.type, 2, n, 2, w->interleaved.data};
    int64_t counts[2];

    clear(call, w->zeros);
    copy(call, as_row(w->d), rows(pairs, 0, 1));
    copy(call, as_row(w->e), rows(pairs, 1, 1));
    weigh_rows(call, w->zeros, w->interleaved, w->weighted);
    if (option(p, "range") == 'I')
        return (Range){option(p, "il") - 1, option(p, "iu")};
    if (option(p, "range") != 'V')
        return (Range){0, n};

    count_eigenvalues(call, w->weighted, real_scalar(p, "vl") / unit, real_scalar(p, "vu") / unit, w->counts);
    fetch(call, w->counts, counts);
    const int64_t first = min(2 * n - counts[1], n);
    return (Range){first, max(min(2 * n - counts[0], n), first)};
}

Matrix find_singular_values(Call *call, const SingularValues *w, const Problem *p, Range wanted, double unit)
{
    const Matrix s = rows(w->s, 0, wanted.end - wanted.first), values = rows(w->bisected, 0, s.rows);
    const double low = real_scalar(p, "vl");
    const double above_low = s.type == REAL32 ? nextafterf((float)low, INFINITY) : nextafter(low, INFINITY);

    if (is_empty(s))
        return s;
    bisect(call, w->weighted, s.type, w->zeros.rows - wanted.end, values);
    store_eigenvalues(call, values,
                      option(p, "range") == 'V' ? (ValueRange){unit, above_low, real_scalar(p, "vu")}
                                                : (ValueRange){unit, 0, INFINITY},
                      s);
    reverse_rows(call, s);
    return s;
}
