/* Matrices in any precision, for the tests and the benchmark. Arithmetic on them is in double complex. */
#ifndef HOIST_TEST_DENSE_H
#define HOIST_TEST_DENSE_H

#include <complex.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef double complex Number;

/* Unlike re + I * im, it keeps a NaN in one part out of the other. */
static inline Number complex_number(double re, double im)
{
    return (union {
               double parts[2];
               Number number;
           }){{re, im}}
        .number;
}

typedef enum { SINGLE, DOUBLE, SINGLE_COMPLEX, DOUBLE_COMPLEX, PRECISIONS } Precision;

#define PRECISION_LETTERS "sdcz"

static inline bool is_complex(Precision precision)
{
    return precision >= SINGLE_COMPLEX;
}

static inline Precision real_precision(Precision precision)
{
    return precision % 2;
}

static inline size_t element_bytes(Precision precision)
{
    return (size_t)4 << (real_precision(precision) + is_complex(precision));
}

/* The unit roundoff. */
static inline double epsilon(Precision precision)
{
    return real_precision(precision) == SINGLE ? 0x1p-24 : 0x1p-53;
}

static inline int least(int a, int b)
{
    return a < b ? a : b;
}

static inline int most(int a, int b)
{
    return a > b ? a : b;
}

/* A view. Its steps are in elements. */
typedef struct {
    Precision precision;
    int m, n;
    ptrdiff_t row_step, col_step;
    bool conjugated;
    char *data;
} Dense;

Dense part(Dense a, int i, int j, int m, int n);
Dense adjoint_if(bool adjoint, Dense a);
Dense reversed_if(bool reversed, Dense a); /* both the rows and the columns */

Number get(Dense a, int i, int j);
void set(Dense a, int i, int j, Number value);

/* The elements (i, j) of a matrix with i < m, j < n and lowest <= i - j <= highest. With a period, j counts
 * from the start of each block of that many columns. */
typedef struct {
    int m, n, lowest, highest, period;
} Region;

enum { FAR = INT32_MAX / 2 };

static inline Region band(int m, int n, int lowest, int highest)
{
    return (Region){m, n, lowest, highest, 0};
}

static inline Region whole(int m, int n)
{
    return band(m, n, -FAR, FAR);
}

typedef struct {
    int first, end;
} Rows;

Rows rows_in(Region region, int j);

/* Element i of column j is x[i]. */
void get_column(Dense a, int j, Rows rows, Number *x);
void set_column(Dense a, int j, Rows rows, const Number *x);

void multiply_by(Dense a, double factor);

/* Zeroed. Ends the program if there is no memory. */
void *allocate(size_t count, size_t size);

/* Uniform in (-1, 1), by Steele, Lea and Flood's SplitMix64. */
static inline double uniform(uint64_t *state)
{
    uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return ((double)(int64_t)((z ^ z >> 31) >> 12) + 0.5) * 0x1p-51 - 1;
}

/* Safe at any scale. NaN if an element is. */
double norm_in(Dense a, Region region);

/* |a - b| / |b| in the Frobenius norm; 0 if they are equal. */
double distance_in(Dense a, Dense b, Region region);

Dense as_dense(Number *x, int m);

#endif
