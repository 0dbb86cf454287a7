#include "uneven.h"

#include <math.h>

enum { PADDING = 4 };

const char *unevenness_name(Unevenness kind)
{
    static const char *const names[UNEVEN_KINDS] = {
        "falling",     "rising",        "gently rising", "scattered", "first held", "last held",
        "middle held", "padded before", "padded after",  "blocks",    "overlaps",   "reversed overlaps",
        "valley"};
    return names[kind];
}

/* Row or column i of n spans the square root of 1 / eps, so a matrix that is scaled on both sides spans 1 /
 * eps. */
static double scale_of(Unevenness kind, Precision precision, int i, int n)
{
    const int third = 3 * i / n;
    const double place = kind == FALLING     ? (double)i / n
                         : kind == RISING    ? 1 - (double)i / n
                         : kind == VALLEY    ? 1 - fabs(2.0 * i / n - 1)
                         : kind == SCATTERED ? (i * 7 % 11) / 11.0
                         : kind == BLOCKS    ? (third + 1) % 3 / 2.0
                                             : 0;
    return kind == GENTLY_RISING ? pow(2, 5.0 * i / n) : pow(epsilon(precision), place / 2);
}

void make_uneven(Dense a, Region region, Unevenness kind, bool rows)
{
    for (int j = 0; j < region.n; j++)
        for (int i = rows_in(region, j).first; i < rows_in(region, j).end; i++) {
            const double scale = scale_of(kind, a.precision, rows ? i : j, rows ? a.m : a.n);
            set(a, i, j, kind == BLOCKS && 3 * i / a.m != 3 * j / a.n ? 0 : get(a, i, j) * scale * scale);
        }
}

void set_gaussians(Call *call, double least_exponent, double ratio, bool rising)
{
    const Dense a = view(call, A), b = view(call, B);

    for (int j = 0; j < a.n; j++)
        for (int i = j; i < a.n; i++) {
            const double x = least_exponent * pow(ratio, rising ? i : a.n - 1 - i),
                         y = least_exponent * pow(ratio, rising ? j : a.n - 1 - j);
            const double overlap = pow(2 * sqrt(x * y) / (x + y), 1.5);
            set(b, i, j, overlap);
            set(a, i, j, overlap * (3 * x * y / (x + y) - 2 * sqrt((x + y) / M_PI)));
        }
}

/* Penalties are as large as programs make them: a few digits beyond the precision, or near the end of its
 * range. */
static double penalty_at(Unevenness kind, Precision precision, int i, int n, int bandwidth)
{
    const bool has_one = (kind == FIRST_HELD && i == 0) || (kind == LAST_HELD && i == n - 1) ||
                         (kind == MIDDLE_HELD && i == n / 2) || (kind == PADDED_BEFORE && i < PADDING) ||
                         (kind == PADDED_AFTER && i >= n - PADDING);
    const double extreme = real_precision(precision) == SINGLE ? 1e30 : 1e290;

    return !has_one ? 0 : (1 + i) * (bandwidth == 1 ? extreme : 1e3 / epsilon(precision));
}

/* Without its scales, the matrix is well conditioned, so its elements determine all its eigenvalues. */
void make_hermitian_uneven(Call *call, Unevenness kind, int bandwidth)
{
    const bool is_tridiagonal = call->shape.routine == STEDC,
               is_padded = kind == PADDED_BEFORE || kind == PADDED_AFTER;
    const Precision precision = call->shape.precision;
    const int n = call->shape.n;

    if (kind == OVERLAPS || kind == REVERSED_OVERLAPS) {
        const double jitter = creal(get(view(call, A), 0, 0)) / 100;
        set_gaussians(call, 0.02, (real_precision(precision) == SINGLE ? 2.2 : 1.4) + jitter,
                      kind == REVERSED_OVERLAPS);
        return;
    }
    for (int j = 0; j < n; j++)
        for (int i = j; i < (is_tridiagonal ? least(j + 2, n) : n); i++) {
            const Dense place = is_tridiagonal ? part(view(call, i == j ? D : E), j, 0, 1, 1)
                                               : part(view(call, A), i, j, 1, 1);
            const double penalty = penalty_at(kind, precision, i, n, bandwidth);
            const bool is_zero =
                i - j > bandwidth || (kind == BLOCKS && 3 * i / n != 3 * j / n) ||
                (is_padded && i > j && penalty + penalty_at(kind, precision, j, n, bandwidth) > 0);
            const Number x =
                i == j ? 3 + creal(get(place, 0, 0)) + penalty : get(place, 0, 0) / sqrt(2 * bandwidth);

            set(place, 0, 0,
                is_zero ? 0 : x * scale_of(kind, precision, i, n) * scale_of(kind, precision, j, n));
            if (has(call->shape.routine, EIGEN) && takes(call->shape, ARG_B) && i > j &&
                (is_zero || bandwidth == 1))
                set(view(call, B), i, j, 0);
        }
}
