#include "host_scaling.h"

#include "contract/safe_range.h"
#include "shim/process/environment.h"

typedef struct {
    HostMatrix a;
    int exponent;
} Scaling;

static int64_t reals_in_column(HostMatrix a, int64_t j)
{
    return min(j + 2, a.rows) * (is_complex(a.type) ? 2 : 1);
}

static int largest_biased_exponent(HostMatrix a)
{
    const int64_t size = element_size(real_type(a.type));
    int largest = 0;

    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < reals_in_column(a, j); i++) {
            uint16_t top;
            memcpy(&top, element_at(a, 0, j) + (i + 1) * size - sizeof top, sizeof top);
            largest = (int)max(largest, (top & INT16_MAX) >> (size == sizeof(float) ? 7 : 4));
        }
    return largest;
}

/* The shim has no libm. A long double holds the product exactly. */
static void multiply(void *argument)
{
    const Scaling *const s = argument;
    const Type real = real_type(s->a.type);
    const long double least = real == REAL32 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    long double factor = 1;

    for (int e = 0; e < __builtin_abs(s->exponent); e++)
        factor *= s->exponent > 0 ? 2 : 0.5L;
    for (int64_t j = 0; j < s->a.cols; j++)
        for (int64_t i = 0; i < reals_in_column(s->a, j); i++) {
            char *const place = element_at(s->a, 0, j) + i * element_size(real);
            const long double x = real_at(real, place) * factor;
            const double wide =
                (double)(x != 0 && __builtin_fabsl(x) < least ? __builtin_copysignl(least, x) : x);

            memcpy(place, real == REAL32 ? (const void *)&(float){(float)wide} : &wide,
                   (size_t)element_size(real));
        }
}

void undo_scaling(HostMatrix a, int exponent)
{
    if (exponent != 0)
        in_default_environment(multiply, &(Scaling){a, -exponent});
}

int scale_schur_form(HostMatrix t)
{
    const int exponent = exponent_into_range(t.type, largest_biased_exponent(t));

    undo_scaling(t, -exponent);
    return exponent;
}
