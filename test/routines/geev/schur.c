#include "schur.h"

#include <math.h>
#include <stdlib.h>

#include "support/input.h"
#include "support/products.h"
#include "support/residual.h"

void lay_out_eigenvalues(Call *call)
{
    lay_out_results(call, W, call->shape.n, call->shape.n);
    if (takes(call->shape, ARG_WI))
        lay_out_results(call, WI, call->shape.n, call->shape.n);
}

Number eigenvalue_at(const Call *call, int j)
{
    const Number w = get(view(call, W), j, 0);
    return is_complex(call->shape.precision) ? w : complex_number(creal(w), creal(get(view(call, WI), j, 0)));
}

bool begins_pair(Dense t, int j)
{
    return !is_complex(t.precision) && j >= 0 && j + 1 < t.n && get(t, j + 1, j) != 0;
}

Number diagonal_eigenvalue(Dense t, int j)
{
    const int first = begins_pair(t, j - 1) ? j - 1 : j;

    if (!begins_pair(t, first))
        return get(t, j, j);
    const double im = sqrt(cabs(get(t, first + 1, first))) * sqrt(cabs(get(t, first, first + 1)));
    return complex_number(creal(get(t, j, j)), j == first ? im : -im);
}

static bool is_standard_block(Dense t, int j)
{
    const double above = creal(get(t, j, j + 1)), below = creal(get(t, j + 1, j));
    return get(t, j, j) == get(t, j + 1, j + 1) && (below > 0 ? above < 0 : above > 0) &&
           !begins_pair(t, j + 1);
}

bool is_schur_form(Dense t)
{
    for (int j = 0; j < t.n; j++)
        if (begins_pair(t, j) && !is_standard_block(t, j))
            return false;
    return norm_in(t, band(t.n, t.n, is_complex(t.precision) ? 1 : 2, FAR)) == 0;
}

double input_norm(const Call *before)
{
    const double norm = norm_in(view(before, A), before->arrays[A].read);
    return norm == 0 ? 1 : norm;
}

/* op(a) x in a new vector */
static Number *times(Dense a, Region region, bool adjoint, const Number *x)
{
    Number *const y = new_vector(a.n);

    (adjoint ? add_adjoint_product : add_product)(y, a, region, x);
    return y;
}

/* Z op(a) Z^H x in a new vector */
static Number *times_similar(Dense z, Dense a, Region region, bool adjoint, const Number *x)
{
    Number *const inner = times(z, whole(z.n, z.n), true, x), *const image = times(a, region, adjoint, inner),
                  *const y = times(z, whole(z.n, z.n), false, image);

    free(inner);
    free(image);
    return y;
}

Number *times_input(const Call *before, bool adjoint, const Number *x)
{
    const Slot z = before->arrays[V].read.n > 0 ? V : B;
    const Dense a = view(before, A);
    const Region region = before->arrays[A].read;

    return before->arrays[z].read.n > 0 ? times_similar(view(before, z), a, region, adjoint, x)
                                        : times(a, region, adjoint, x);
}

double trace_error(const Call *before, const Call *after)
{
    const int n = before->shape.n;
    const double norm = input_norm(before);
    Number sum = 0;

    for (int j = 0; j < n && !is_complex(before->shape.precision); j++) {
        const Number w = eigenvalue_at(after, j);
        const int other = j + (cimag(w) > 0) - (cimag(w) < 0);

        if (other < 0 || other == n || eigenvalue_at(after, other) != conj(w))
            return INFINITY;
    }
    for (int j = 0; j < n; j++)
        sum += eigenvalue_at(after, j) / norm - get(view(before, A), j, j) / norm;
    return cabs(sum) / sqrt(n);
}

/* Only the imaginary part of a pair is computed from T, and may be rounded. */
static bool has_its_eigenvalues(const Call *after)
{
    const Dense t = view(after, A);
    const double underflow = t.precision == SINGLE ? 0x1p-148 : 0x1p-1073;
    bool holds = true;

    for (int j = 0; j < t.n; j++) {
        const Number w = eigenvalue_at(after, j), expected = diagonal_eigenvalue(t, j);
        const double slack =
            is_complex(t.precision) ? 0 : 8 * epsilon(t.precision) * fabs(cimag(w)) + underflow;

        holds &= creal(w) == creal(expected) && fabs(cimag(w) - cimag(expected)) <= slack;
    }
    return holds;
}

static Number *random_direction(int n)
{
    Number *const x = uniform_vector(n);

    multiply_by(as_dense(x, n), 1 / vector_norm(x, n));
    return x;
}

double skew_of(Dense z)
{
    Number *const x = random_direction(z.n), *const zx = times(z, whole(z.n, z.n), false, x);
    const double skew = distance_between(times(z, whole(z.n, z.n), true, zx), x, z.n);

    free(zx);
    return skew;
}

/* M x = Z T Z^H x for a random direction x, which M stretches by about its norm over the root of n. */
static double similarity_error(const Call *before, const Call *after)
{
    const int n = before->shape.n;
    const Dense z = view(after, V);
    Number *const x = random_direction(n);
    const double distance = distance_between(times_input(before, false, x),
                                             times_similar(z, view(after, A), whole(n, n), false, x), n);

    free(x);
    return worse(distance / input_norm(before) * sqrt(n), skew_of(z));
}

double schur_error(const Call *before, const Call *after)
{
    const Dense t = view(after, A);
    const double growth = norm_in(t, whole(t.n, t.n)) - norm_in(view(before, A), before->arrays[A].read);

    if (!is_schur_form(t) || !has_its_eigenvalues(after))
        return INFINITY;
    const double error = worse(trace_error(before, after), fabs(growth) / input_norm(before));
    return view(after, V).n > 0 ? worse(error, similarity_error(before, after)) : error;
}

double distance_from(const Call *call, Number *expected, int count)
{
    double distance = 0;

    for (int j = 0; j < count; j++) {
        const Number w = eigenvalue_at(call, j);
        int nearest = j;

        for (int k = j + 1; k < count; k++)
            nearest = cabs(expected[k] - w) < cabs(expected[nearest] - w) ? k : nearest;
        distance = worse(distance, cabs(expected[nearest] - w));
        expected[nearest] = expected[j];
    }
    return distance;
}

double eigenvalue_distance(const Call *before, const Call *after, const Call *reference)
{
    const int n = before->shape.n;
    Number *const expected = new_vector(n);

    for (int j = 0; j < n; j++)
        expected[j] = eigenvalue_at(reference, j);
    const double distance = distance_from(after, expected, n);
    free(expected);
    return after->found == reference->found ? distance / input_norm(before) : INFINITY;
}

double balancing_distance(const Call *after, const Call *reference)
{
    const Shape s = after->shape, expected = reference->shape;

    if (s.ilo != expected.ilo || s.ihi != expected.ihi ||
        distance_in(view(after, SCALE), view(reference, SCALE), whole(s.n, 1)) != 0)
        return INFINITY;
    return distance_in(view(after, ABNRM), view(reference, ABNRM), whole(1, 1));
}
