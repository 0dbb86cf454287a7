/* Views of the caller's arrays. A transfer can transpose, conjugate or reverse a matrix on its way, so each
 * algorithm is written for one layout only. */
#ifndef HOIST_HOST_MATRIX_H
#define HOIST_HOST_MATRIX_H

#include <string.h>

#include "gpu/platform/matrix.h"

typedef struct {
    Type type;
    int64_t rows, cols;
    int64_t row_step, col_step; /* in elements */
    char *data;
    bool conjugated;
} HostMatrix;

static inline HostMatrix host_matrix(Type type, Array a, int64_t m, int64_t n)
{
    return (HostMatrix){type, m, n, 1, a.ld, a.data, false};
}

static inline HostMatrix host_vector(Type type, void *data, int64_t n)
{
    return host_matrix(type, (Array){data, n}, n, 1);
}

static inline HostMatrix host_block(HostMatrix a, int64_t i, int64_t j, int64_t m, int64_t n)
{
    if (m > 0 && n > 0)
        a.data += (i * a.row_step + j * a.col_step) * element_size(a.type);
    a.rows = m;
    a.cols = n;
    return a;
}

/* The caller's numbers may be aligned to less than their size. */
static inline double real_at(Type type, const void *place)
{
    float narrow = 0;
    double wide = 0;

    memcpy(type == REAL32 ? (void *)&narrow : &wide, place, type == REAL32 ? sizeof narrow : sizeof wide);
    return type == REAL32 ? narrow : wide;
}

static inline HostMatrix transposed(HostMatrix a)
{
    return (HostMatrix){a.type, a.cols, a.rows, a.col_step, a.row_step, a.data, a.conjugated};
}

static inline HostMatrix adjoint_if(bool adjoint, HostMatrix a)
{
    a.conjugated ^= adjoint;
    return adjoint ? transposed(a) : a;
}

static inline HostMatrix upside_down_if(bool reverse, HostMatrix a)
{
    if (reverse && a.rows > 0 && a.cols > 0) {
        a.data = host_block(a, a.rows - 1, 0, 1, 1).data;
        a.row_step = -a.row_step;
    }
    return a;
}

/* With the order of the rows and of the columns reversed, an upper triangle is a lower one. */
static inline HostMatrix reversed_if(bool reverse, HostMatrix a)
{
    return transposed(upside_down_if(reverse, transposed(upside_down_if(reverse, a))));
}

/* The diagonal that begins in row i, as a column. */
static inline HostMatrix host_diagonal(HostMatrix a, int64_t i)
{
    a = host_block(a, i, 0, a.rows - i, 1);
    a.row_step += a.col_step;
    return a;
}

/* The elements (i, j) that a transfer moves: those with lowest <= i - j <= highest. With a period, j counts
 * from the start of each block of that many columns. */
typedef struct {
    int64_t lowest, highest, period;
    bool real_diagonal; /* its imaginary parts arrive as zeros */
} Part;

#define UNBOUNDED (INT64_MAX / 4)

static inline Part band(int64_t lowest, int64_t highest)
{
    return (Part){lowest, highest, 0, false};
}

static inline Part upper_blocks(int64_t width)
{
    return (Part){-UNBOUNDED, 0, width, false};
}

#define WHOLE band(-UNBOUNDED, UNBOUNDED)
#define UPPER band(-UNBOUNDED, 0)
#define STRICTLY_LOWER band(1, UNBOUNDED)
#define REAL_DIAGONAL ((Part){0, 0, 0, true})

typedef struct {
    int64_t first, end;
} Range;

/* Of column j, in a matrix of m rows. */
static inline Range part_rows(Part part, int64_t j, int64_t m)
{
    const int64_t diagonal = part.period ? j % part.period : j;
    return (Range){min(max(diagonal + part.lowest, 0), m), min(diagonal + part.highest + 1, m)};
}

/* A symmetric or Hermitian A as a lower triangle, and that part of it. */

static inline HostMatrix host_triangle(const Problem *p)
{
    return reversed_if(p->upper, host_matrix(p->type, p->a, p->n, p->n));
}

static inline Part triangle_part(const Problem *p)
{
    return (Part){0, UNBOUNDED, 0, p->hermitian};
}

#endif
