#include "dense.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static char *place_of(Dense a, int i, int j)
{
    return a.data + (i * a.row_step + j * a.col_step) * (ptrdiff_t)element_bytes(a.precision);
}

Dense part(Dense a, int i, int j, int m, int n)
{
    if (m > 0 && n > 0)
        a.data = place_of(a, i, j);
    a.m = m;
    a.n = n;
    return a;
}

Dense adjoint_if(bool adjoint, Dense a)
{
    return adjoint ? (Dense){a.precision, a.n, a.m, a.col_step, a.row_step, !a.conjugated, a.data} : a;
}

Dense reversed_if(bool reversed, Dense a)
{
    if (!reversed || a.m == 0 || a.n == 0)
        return a;
    return (Dense){
        a.precision, a.m, a.n, -a.row_step, -a.col_step, a.conjugated, place_of(a, a.m - 1, a.n - 1)};
}

/* ISO C lays a complex number out as an array of its two parts. */
typedef union {
    Number number;
    double parts[2];
} Parts;

static inline Number read_element(Dense a, const char *place)
{
    const float *narrow = (const float *)place;
    const double *wide = (const double *)place;
    const bool single = real_precision(a.precision) == SINGLE;
    const double im = !is_complex(a.precision) ? 0 : single ? narrow[1] : wide[1];
    return (Parts){.parts = {single ? narrow[0] : wide[0], a.conjugated ? -im : im}}.number;
}

static inline void write_element(Dense a, char *place, Number value)
{
    const double parts[] = {creal(value), a.conjugated ? -cimag(value) : cimag(value)};
    for (int k = 0; k <= is_complex(a.precision); k++)
        if (real_precision(a.precision) == SINGLE)
            ((float *)place)[k] = (float)parts[k];
        else
            ((double *)place)[k] = parts[k];
}

Number get(Dense a, int i, int j)
{
    return read_element(a, place_of(a, i, j));
}

void set(Dense a, int i, int j, Number value)
{
    write_element(a, place_of(a, i, j), value);
}

Rows rows_in(Region region, int j)
{
    const int diagonal = region.period ? j % region.period : j;
    const int first = least(most(diagonal + region.lowest, 0), region.m);
    return (Rows){first, j < region.n ? most(least(diagonal + region.highest + 1, region.m), first) : first};
}

void get_column(Dense a, int j, Rows rows, Number *x)
{
    for (int i = rows.first; i < rows.end; i++)
        x[i] = read_element(a, place_of(a, i, j));
}

void set_column(Dense a, int j, Rows rows, const Number *x)
{
    for (int i = rows.first; i < rows.end; i++)
        write_element(a, place_of(a, i, j), x[i]);
}

void multiply_by(Dense a, double factor)
{
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            set(a, i, j, get(a, i, j) * factor);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        fprintf(stderr, "no memory for %zu elements of %zu bytes\n", count, size);
        exit(EXIT_FAILURE);
    }
    return memory;
}

/* Steele, Lea and Flood's SplitMix64. */
double uniform(uint64_t *state)
{
    uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return ((double)(int64_t)((z ^ z >> 31) >> 12) + 0.5) * 0x1p-51 - 1;
}

/* Of a - b. The range of a long double holds the square of every double. */
static double norm_of_difference(Dense a, const Dense *b, Region region)
{
    long double squares = 0;
    for (int j = 0; j < region.n; j++) {
        const Rows rows = rows_in(region, j);
        for (int i = rows.first; i < rows.end; i++) {
            const Number x = read_element(a, place_of(a, i, j)) - (b ? get(*b, i, j) : 0);
            squares += (long double)creal(x) * creal(x) + (long double)cimag(x) * cimag(x);
        }
    }
    return (double)sqrtl(squares);
}

double norm_in(Dense a, Region region)
{
    return norm_of_difference(a, NULL, region);
}

double distance_in(Dense a, Dense b, Region region)
{
    const double distance = norm_of_difference(a, &b, region);
    return distance == 0 ? 0 : distance / norm_in(b, region);
}

Dense as_dense(Number *x, int m)
{
    return (Dense){DOUBLE_COMPLEX, m, 1, 1, m, false, (char *)x};
}
