#include "svd.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "support/products.h"
#include "support/residual.h"

Dense singular_values_of(const Call *call)
{
    return part(view(call, D), 0, 0,
                call->shape.routine == GESVDX ? call->found : least(call->shape.m, call->shape.n), 1);
}

Dense singular_vectors_of(const Call *call, bool right)
{
    const Shape s = call->shape;
    const int job = job_for_side(s, right), length = right ? s.n : s.m;
    const int count = job == 'N' ? 0 : job == 'A' ? length : singular_values_of(call).m;

    return part(adjoint_if(right, view(call, job == 'O' ? A : right ? V : B)), 0, 0, length, count);
}

/* op(A) x, also for bdsdc's A, and divided by a size. x is freed. */
static Number *times_a(const Call *call, bool adjoint, Number *x, double size)
{
    const Shape s = call->shape;
    const int lower = (toupper(s.uplo) == 'U') == adjoint;
    Number *const y = new_vector(most(s.m, s.n));

    if (s.routine != BDSDC)
        (adjoint ? add_adjoint_product : add_product)(y, view(call, A), whole(s.m, s.n), x);
    for (int i = 0; i < s.n && s.routine == BDSDC; i++) {
        y[i] += get(view(call, D), i, 0) * x[i];
        if (i + 1 < s.n)
            y[i + lower] += get(view(call, E), i, 0) * x[i + !lower];
    }
    for (int i = 0; i < most(s.m, s.n); i++)
        y[i] /= size;
    free(x);
    return y;
}

static Number *times(Dense z, bool adjoint, const Number *x)
{
    Number *const y = new_vector(most(z.m, z.n));
    const bool by_rows = z.row_step > z.col_step;
    const Dense stored = adjoint_if(by_rows, z);

    (adjoint != by_rows ? add_adjoint_product : add_product)(y, stored, whole(stored.m, stored.n), x);
    return y;
}

/* Z^H Z x = x, and A Z x = Y S x with the other side's Y, or else A^H A Z x = Z S^2 x. For U, A^H takes the
 * place of A. */
static double error_of_side(const Call *before, const Call *after, bool right, double size)
{
    const Dense s = singular_values_of(after), z = singular_vectors_of(after, right),
                y = singular_vectors_of(after, !right);
    const Dense known = part(y.n > 0 ? y : z, 0, 0, y.n > 0 ? y.m : z.m, s.m);
    Number *const x = uniform_vector(z.n), *const weighted = uniform_vector(z.n),
                  *const zx = times(z, false, x);
    const double length = vector_norm(x, z.n), skew = distance_between(times(z, true, zx), x, z.n);
    Number *image = times_a(before, !right, zx, size);

    if (y.n == 0)
        image = times_a(before, right, image, size);
    for (int i = 0; i < s.m; i++)
        weighted[i] *= pow(creal(get(s, i, 0)) / size, y.n > 0 ? 1 : 2);
    const double error = distance_between(image, times(known, false, weighted), known.m);
    free(weighted);
    return worse(skew, error) / length;
}

static bool is_in_format(const Call *after)
{
    const Shape s = after->shape;
    const int range = takes(s, ARG_RANGE) ? toupper(s.range) : 'A';
    const Dense values = singular_values_of(after);
    bool holds = range == 'V' ? values.m >= 0 && values.m <= least(s.m, s.n)
                              : values.m == (range == 'I' ? s.iu - s.il + 1 : least(s.m, s.n));

    for (int i = 0; i < values.m && holds; i++) {
        const double value = creal(get(values, i, 0));
        holds = value >= (i + 1 < values.m ? creal(get(values, i + 1, 0)) : 0) &&
                (range != 'V' || (value > s.vl && value <= s.vu));
    }
    return holds;
}

/* The errors of vectors are relative to the largest singular value, or to a bound of that if it may not have
 * been asked for. */
double svd_residual(const Call *before, const Call *after)
{
    const Shape s = before->shape;
    const double norm = s.routine == BDSDC ? hypot(norm_in(view(before, D), whole(s.n, 1)),
                                                   norm_in(view(before, E), whole(s.n - 1, 1)))
                                           : norm_in(view(before, A), whole(s.m, s.n));

    if (!is_in_format(after))
        return INFINITY;

    const Dense values = singular_values_of(after);
    const bool has_all = values.m == least(s.m, s.n);
    const double size = norm == 0 ? 1 : has_all ? creal(get(values, 0, 0)) : norm;
    double error = has_all ? fabs(norm_in(values, whole(values.m, 1)) - norm) / fmax(norm, size) : 0;

    for (int right = 0; right < 2; right++)
        if (singular_vectors_of(after, right).n > 0)
            error = worse(error, error_of_side(before, after, right, size));
    return error;
}

/* At full column rank, the further rows of B have the residual's norm. */
double least_squares_error(const Call *before, const Call *after)
{
    const Shape s = before->shape;
    const double norm = norm_in(view(before, A), whole(s.m, s.n)), a_size = norm > 0 ? norm : 1;
    Number *const weights = uniform_vector(s.nrhs), *const b = new_vector(s.m),
                  *const x = new_vector(most(s.m, s.n));

    add_product(b, view(before, B), whole(s.m, s.nrhs), weights);
    add_product(x, view(after, B), whole(most(s.m, s.n), s.nrhs), weights);
    const double size = norm * vector_norm(x, s.n) + vector_norm(b, s.m),
                 rest = vector_norm(x + s.n, most(s.m - s.n, 0));
    Number *const r = times_a(before, false, x, size);
    for (int i = 0; i < s.m; i++)
        r[i] -= b[i] / size;
    const double mismatch = after->found == s.n ? fabs(vector_norm(r, s.m) - rest / size) : 0;

    free(weights);
    free(b);
    return worse(mismatch, distance_between(times_a(before, true, r, a_size), new_vector(s.n), s.n));
}
