/* Views of the caller's arrays. Their steps have signs, so that a transfer can transpose or reverse a matrix
 * on its way, and each algorithm is written for one layout only. */
#ifndef HOIST_HOST_MATRIX_H
#define HOIST_HOST_MATRIX_H

#include "matrix.h"

typedef struct {
    Type type;
    int64_t rows, cols;
    int64_t row_step, col_step; /* in elements */
    char *data;
} HostMatrix;

static inline HostMatrix host_matrix(Type type, void *data, int64_t m, int64_t n, int64_t ld)
{
    return (HostMatrix){type, m, n, 1, ld, data};
}

static inline HostMatrix host_vector(Type type, void *data, int64_t n)
{
    return host_matrix(type, data, n, 1, n);
}

static inline HostMatrix host_block(HostMatrix a, int64_t i, int64_t j, int64_t m, int64_t n)
{
    if (m > 0 && n > 0)
        a.data += (i * a.row_step + j * a.col_step) * element_size(a.type);
    a.rows = m;
    a.cols = n;
    return a;
}

static inline HostMatrix transposed(HostMatrix a)
{
    return (HostMatrix){a.type, a.cols, a.rows, a.col_step, a.row_step, a.data};
}

/* With the order of the rows and of the columns reversed, an upper triangle is a lower one. */
static inline HostMatrix reversed_if(bool reverse, HostMatrix a)
{
    if (reverse && a.rows > 0) {
        a.data = host_block(a, a.rows - 1, a.cols - 1, 1, 1).data;
        a.row_step = -a.row_step;
        a.col_step = -a.col_step;
    }
    return a;
}

#endif
