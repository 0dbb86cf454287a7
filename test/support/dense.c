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

static inline Number read_element(Dense a, const char *place)
{
    const float *narrow = (const float *)place;
    const double *wide = (const double *)place;
    const bool single = real_precision(a.precision) == SINGLE;
    const double im = !is_complex(a.precision) ? 0 : single ? narrow[1] : wide[1];
    return complex_number(single ? narrow[0] : wide[0], a.conjugated ? -im : im);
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

/* The benchmark spends most of its time in these loops, so each precision gets its own. */
static inline __attribute__((always_inline)) void move_column(Dense a, Precision precision, int j, Rows rows,
                                                              Number *out, const Number *in)
{
    a.precision = precision;
    for (int i = rows.first; i < rows.end; i++)
        if (out)
            out[i] = read_element(a, place_of(a, i, j));
        else
            write_element(a, place_of(a, i, j), in[i]);
}

static inline __attribute__((always_inline)) void move_any_column(Dense a, int j, Rows rows, Number *out,
                                                                  const Number *in)
{
    if (a.precision == SINGLE)
        move_column(a, SINGLE, j, rows, out, in);
    else if (a.precision == DOUBLE)
        move_column(a, DOUBLE, j, rows, out, in);
    else if (a.precision == SINGLE_COMPLEX)
        move_column(a, SINGLE_COMPLEX, j, rows, out, in);
    else
        move_column(a, DOUBLE_COMPLEX, j, rows, out, in);
}

void get_column(Dense a, int j, Rows rows, Number *x)
{
    move_any_column(a, j, rows, x, x);
}

void set_column(Dense a, int j, Rows rows, const Number *x)
{
    move_any_column(a, j, rows, NULL, x);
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

/* Of a - b. The range of a long double holds the square of every double. */
static double norm_of_difference(Dense a, const Dense *b, Region region)
{
    Number *x = allocate(2 * (size_t)region.m, sizeof *x), *y = x + region.m;
    long double squares = 0;

    for (int j = 0; j < region.n; j++) {
        const Rows rows = rows_in(region, j);
        get_column(a, j, rows, x);
        if (b)
            get_column(*b, j, rows, y);
        for (int i = rows.first; i < rows.end; i++) {
            const long double re = creal(x[i] - y[i]), im = cimag(x[i] - y[i]);
            squares += re * re + im * im;
        }
    }
    free(x);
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
