#include "normalize.h"

#include <math.h>

#include "contract/safe_range.h"
#include "gpu/runtime/copies.h"
#include "kernels.h"

void rescale(Call *call, Matrix a, double factor)
{
    if (factor != 1)
        scale(call, a, factor);
}

void rescale_by_ratio(Call *call, Matrix a, double unit, double divisor)
{
    const int exponent = ilogb(unit) - ilogb(divisor);

    rescale(call, a, ldexp(1, exponent / 2));
    rescale(call, a, ldexp(1, exponent - exponent / 2));
}

int32_t largest_exponent(Call *call, const Matrix *matrices, int count, Matrix work)
{
    int32_t biased;

    clear(call, work);
    for (int i = 0; i < count; i++)
        raise_to_exponent(call, matrices[i], work);
    fetch(call, work, &biased);
    return biased;
}

double unit_for(Call *call, Type type, int64_t biased)
{
    const int bias = exponent_bias(type);

    if (biased > 2 * bias)
        fail(call, NOT_FINITE, NULL);
    return ldexp(1, (int)min(biased - bias + 1, bias - 1));
}

double unit_above(Call *call, Type type, double largest)
{
    return unit_for(call, type, max(min(ilogb(largest), exponent_bias(type)) + exponent_bias(type), 0));
}

double normalize(Call *call, const Matrix *matrices, int count, Matrix work)
{
    const double unit = unit_for(call, matrices->type, largest_exponent(call, matrices, count, work));

    for (int i = 0; i < count; i++)
        rescale(call, matrices[i], 1 / unit);
    return unit;
}

int fetch_grading(Call *call, Matrix line_exponents)
{
    int32_t exponents[2];

    fetch(call, line_exponents, exponents);
    return exponents[1] ? exponents[0] - ~exponents[1] : 0;
}

int grading_of(Call *call, Matrix a, bool of_rows, Matrix work)
{
    clear(call, work);
    if (of_rows)
        raise_to_row_exponents(call, a, (Matrix){0}, work);
    else
        raise_to_column_exponents(call, a, work);
    return fetch_grading(call, work);
}
