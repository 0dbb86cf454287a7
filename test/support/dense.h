/* Matrices for the tests and the benchmark. */
#ifndef HOIST_TEST_DENSE_H
#define HOIST_TEST_DENSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int m, n, ld;
    double *data;
} Dense;

static inline double *at(Dense a, int i, int j)
{
    return &a.data[i + (ptrdiff_t)j * a.ld];
}

static inline size_t stored_bytes(Dense a)
{
    return sizeof(double) * (size_t)a.ld * (size_t)a.n;
}

static inline int least(int a, int b)
{
    return a < b ? a : b;
}

static inline int most(int a, int b)
{
    return a > b ? a : b;
}

/* Zeroed. Ends the program if there is no memory. */
void *allocate(size_t count, size_t size);

Dense zeros(int m, int n);
Dense copy_of(Dense a);
Dense transpose_of(Dense a);
void release(Dense a);

/* Uniform in (-1, 1). */
double uniform(uint64_t *state);
Dense random_matrix(int m, int n, uint64_t seed);

/* A product of two random matrices. It is symmetric if it is square. */
Dense low_rank_matrix(int m, int n, int rank, uint64_t seed);

/* Copies the lower triangle to the upper one. */
void symmetrize(Dense a);

/* Reverses the order of the rows and of the columns. */
void reverse(Dense a);

/* Turns sytrf's pivots for one triangle into those for the other triangle of the reversed matrix. */
void reverse_pivots(int *ipiv, int n);

void multiply_by(Dense a, double factor);

/* Including the rows between m and ld. */
bool same_bits(Dense a, Dense b);

/* Safe at any scale. NaN if an element is. */
double frobenius_norm(Dense a);

/* |a - b| / |b| in that norm; 0 if they are equal. */
double relative_distance(Dense a, Dense b);

#endif
