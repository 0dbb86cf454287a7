/* Typed views of column-major matrices in device memory or in a slot. A view owns nothing. */
#ifndef HOIST_MATRIX_H
#define HOIST_MATRIX_H

#include "types.h"

typedef struct {
    Type type;
    int64_t rows, cols, ld;
    char *data;
} Matrix;

typedef enum { PLAIN, TRANSPOSE, ADJOINT } Op;

static inline int64_t divide_up(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

static inline int64_t round_up(int64_t a, int64_t multiple)
{
    return divide_up(a, multiple) * multiple;
}

static inline bool is_empty(Matrix a)
{
    return a.rows <= 0 || a.cols <= 0;
}

/* The m by n block whose first element is a(i, j). */
static inline Matrix block(Matrix a, int64_t i, int64_t j, int64_t m, int64_t n)
{
    a.data += (i + j * a.ld) * element_size(a.type);
    a.rows = m;
    a.cols = n;
    return a;
}

static inline Matrix rows(Matrix a, int64_t i, int64_t count)
{
    return block(a, i, 0, count, a.cols);
}

static inline Matrix columns(Matrix a, int64_t j, int64_t count)
{
    return block(a, 0, j, a.rows, count);
}

/* Everything from a(i, j) down and to the right. */
static inline Matrix corner(Matrix a, int64_t i, int64_t j)
{
    return block(a, i, j, a.rows - i, a.cols - j);
}

/* The start of a's memory as an m by n matrix. */
static inline Matrix reshaped(Matrix a, int64_t m, int64_t n)
{
    a.ld = round_up(m, 4); /* columns stay aligned for 16-byte loads */
    return block(a, 0, 0, m, n);
}

static inline Matrix as_row(Matrix vector)
{
    vector.ld = 1;
    return block(vector, 0, 0, 1, vector.rows);
}

#endif
