#include "normalize.h"

#include <float.h>
#include <math.h>

#include "gpu/runtime/copies.h"
#include "kernels.h"

void rescale(Call *call, Matrix a, double factor)
{
    if (factor != 1)
        scale(call, a, factor);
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
    const int bias = (real_type(type) == REAL32 ? FLT_MAX_EXP : DBL_MAX_EXP) - 1;

    if (biased > 2 * bias)
        fail(call, NOT_FINITE, NULL);
    return ldexp(1, (int)min(biased - bias + 1, bias - 1));
}

double normalize(Call *call, const Matrix *matrices, int count, Matrix work)
{
    const double unit = unit_for(call, matrices->type, largest_exponent(call, matrices, count, work));

    for (int i = 0; i < count; i++)
        rescale(call, matrices[i], 1 / unit);
    return unit;
}

int grading_of(Call *call, Matrix a, bool of_rows, Matrix work)
{
    int32_t exponents[2];

    clear(call, work);
    raise_to_line_exponents(call, a, of_rows, work);
    fetch(call, work, exponents);
    return exponents[1] ? exponents[0] - ~exponents[1] : 0;
}
