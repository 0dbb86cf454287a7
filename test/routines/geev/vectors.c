#include "vectors.h"

#include <math.h>
#include <stdlib.h>

#include "schur.h"
#include "support/products.h"
#include "support/residual.h"

/* Above this order, one random combination stands in for the vectors. */
enum { MOST_EXACT_ORDER = 150 };

typedef struct {
    Dense z;
    const Number *values;
    bool left;
} Vectors;

/* The columns of a vector. In a real matrix, a complex one has its real and its imaginary part side by side.
 */
static int width_at(Vectors v, int j)
{
    return !is_complex(v.z.precision) && cimag(v.values[j]) > 0 ? 2 : 1;
}

static double normalization_error(Vectors v, int j, bool is_drivers)
{
    const int width = width_at(v, j);
    double largest = 0, largest_real = 0, largest_sum = 0;

    for (int i = 0; i < v.z.m; i++) {
        const Number x =
            width == 1 ? get(v.z, i, j) : complex_number(creal(get(v.z, i, j)), creal(get(v.z, i, j + 1)));

        largest = worse(largest, cabs(x));
        largest_real = worse(largest_real, cimag(x) == 0 ? cabs(x) : 0);
        largest_sum = worse(largest_sum, fabs(creal(x)) + fabs(cimag(x)));
    }
    if (!is_drivers)
        return fabs(largest_sum - 1);
    return worse(fabs(norm_in(part(v.z, 0, j, v.z.m, width), whole(v.z.m, width)) - 1),
                 1 - largest_real / largest);
}

/* |M Z x - Z W x| / (|M| |Z x|), with random weights x for the vectors in columns first to end - 1. Left
 * vectors are those of M^H, with conjugate eigenvalues. */
static double combination_error(const Call *before, Vectors v, int first, int end)
{
    const int n = v.z.m, count = end - first;
    const Dense z = part(v.z, 0, first, n, count);
    Number *const x = uniform_vector(count), *const weighted = new_vector(count), *const zx = new_vector(n);

    for (int j = 0; j < count; j += width_at(v, first + j)) {
        const Number value = v.left ? conj(v.values[first + j]) : v.values[first + j];

        x[j] /= sqrt(count);
        weighted[j] = -value * x[j];
        if (width_at(v, first + j) == 2) {
            x[j + 1] = I * x[j];
            weighted[j + 1] = I * weighted[j];
        }
    }
    add_product(zx, z, whole(n, count), x);
    Number *const r = times_input(before, v.left, zx);
    add_product(r, z, whole(n, count), weighted);
    const double error = vector_norm(r, n) / input_norm(before) / vector_norm(zx, n);

    free(x);
    free(weighted);
    free(zx);
    free(r);
    return error;
}

double eigenvector_error(const Call *before, const Call *after, const Number *values, int count)
{
    const bool is_exact = before->shape.n <= MOST_EXACT_ORDER;
    double error = 0;

    for (Slot slot = B; slot <= V; slot++) {
        const Vectors v = {view(after, slot), values, slot == B};

        for (int j = 0; j < count && v.z.n > 0; j += width_at(v, j)) {
            error = worse(error, normalization_error(v, j, before->shape.routine != TREVC3));
            if (is_exact || j == 0)
                error = worse(error, combination_error(before, v, j, is_exact ? j + width_at(v, j) : count));
        }
    }
    return error;
}
